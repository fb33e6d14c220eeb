"""The camera pages of a round, and the frames and photos that they send."""

import base64
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug.wrappers import Response

from scorer import limits
from scorer.app.draft import fingerprint
from scorer.app.pictures import small_copy
from scorer.problems import N_, Problem, Refusal
from scorer.vision.areas import cut_out, split_table
from scorer.vision.feed import Camera, Feed
from scorer.vision.photo import open_photo
from scorer.web.context import services
from scorer.web.live import sources, views
from scorer.web.live.fields import posted_areas, posted_time
from scorer.web.live.sources import Source
from scorer.web.photos import read_upload, upload_name, uploaded_photo
from scorer.web.round.opening import add_picture, begin_round, round_url, viewing

blueprint = Blueprint("live", __name__, url_prefix="/round")

FRAME_SIDE = 1920
_NO_PILES = Problem("no-cards", N_("No area holds a card. Draw an area round each player's pile."))
_NOT_A_FEED = Problem("bad-frame", N_("A photo takes no frames. Load the page again."))


@blueprint.get("/<draft_id>/<int:seat>/live")
def pile(draft_id: str, seat: int) -> str:
    sitting = viewing(draft_id, seat)
    return render_template("live/pile.html", sitting=sitting, pile=views.pile_view(sitting, seat, ()))


@blueprint.get("/<draft_id>/areas")
def table(draft_id: str) -> str:
    sitting = viewing(draft_id)
    piles = [views.pile_view(sitting, seat, None) for seat in sitting.draft.playing]
    seats = [(pile.seat, pile.name) for pile in piles]
    return render_template("live/table.html", sitting=sitting, piles=piles, seats=seats)


@blueprint.post("/areas")
def begin_with_table() -> Response:
    return redirect(url_for(".table", draft_id=begin_round()), 303)


@blueprint.post("/<draft_id>/<int:seat>/live")
@blueprint.post("/<draft_id>/areas")
def open_feed(draft_id: str, seat: int | None = None) -> dict[str, Any]:
    """A feed that knows nothing yet, of one seat's pile or of the whole table."""
    sitting = viewing(draft_id, seat)
    deck = services().decks.open_if_present(sitting.draft.deck)
    if seat is None:
        feed = Feed(services().photos.vision.reader, Camera.FIXED, deck)
    else:
        others = [code for owner, held in sitting.holdings.items() if owner != seat for code in held.codes]
        feed = Feed(services().photos.vision.reader, Camera.HANDHELD, deck, others)
    return _opened(Source(draft_id, seat, feed))


@blueprint.post("/<draft_id>/areas/photo")
def open_table_photo(draft_id: str) -> dict[str, Any]:
    """Read one photo of the table. The answer has a copy that any browser can show."""
    photo, detection = read_upload(uploaded_photo(), viewing(draft_id).draft.deck)
    picture = (
        "data:image/jpeg;base64,"
        + base64.b64encode(small_copy(services().photos.vision, photo.pixels)).decode()
    )
    return {**_opened(Source(draft_id, None, (detection, photo.pixels))), "picture": picture}


def _opened(source: Source) -> dict[str, Any]:
    source_id = sources.keep(source, replacing=request.form.get("replacing", ""))
    return {"id": source_id, "url": url_for(".piles", draft_id=source.draft_id, source_id=source_id)}


@blueprint.post("/<draft_id>/live/<source_id>")
def piles(draft_id: str, source_id: str) -> dict[str, Any]:
    """The table as it was last seen, split by these areas."""
    sitting = viewing(draft_id)
    with sources.using(draft_id, source_id) as source:
        return views.whole_table(sitting, source.reading()[0], posted_areas(sitting))


@blueprint.post("/<draft_id>/live/<source_id>/frame")
def frame(draft_id: str, source_id: str) -> dict[str, Any]:
    request.max_content_length = limits.FRAME_BYTES
    sitting = viewing(draft_id)
    file, at, areas = uploaded_photo(), posted_time(), posted_areas(sitting)
    with sources.using(draft_id, source_id) as source, services().photos.turn():
        if not isinstance(source.pictures, Feed):
            raise Refusal(_NOT_A_FEED)
        pixels = open_photo(file.stream, upload_name(file), FRAME_SIDE).pixels
        source.frames, source.latest = source.frames + 1, max(source.latest, at)
        glance = source.pictures.see(pixels, source.latest)
        if source.seat is None:
            return views.whole_table(sitting, source.reading()[0], areas)
        return views.one_pile(sitting, source.seat, glance, (pixels.shape[1], pixels.shape[0]))


@blueprint.post("/<draft_id>/live/<source_id>/finish")
def finish(draft_id: str, source_id: str) -> dict[str, Any]:
    """Hand what was read to the check screen. Sent twice, it changes nothing more."""
    sitting = viewing(draft_id)
    with sources.using(draft_id, source_id) as source:
        detection, pixels = source.reading()
        if source.seat is not None:
            return {
                "url": add_picture(
                    draft_id, {source.seat: None}, detection, pixels, key=source_id, as_taken=False
                )
            }
        areas = posted_areas(sitting)
        # An area with no cards may be badly drawn, so it never makes a pile empty.
        read = {seat: pile for seat, pile in split_table(detection, areas).items() if pile.cards}
        if not read:
            raise Refusal(_NO_PILES)
        for seat, pile in read.items():
            key = fingerprint(source_id, source.frames, areas, seat)
            add_picture(draft_id, {seat: None}, *cut_out(pile, pixels), key=key, replace=True, as_taken=False)
        return {"url": round_url(draft_id)}
