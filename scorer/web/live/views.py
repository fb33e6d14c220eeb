"""These views serve the camera pages of a round, and take the frames and photos that those send."""

from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from flask import Blueprint, redirect, render_template, request, url_for
from pydantic import Field, TypeAdapter, ValidationError
from werkzeug.wrappers import Response

from scorer import limits
from scorer.app import rounds
from scorer.app.draft import fingerprint
from scorer.app.pictures import small_copy
from scorer.app.rounds import OpenDraft
from scorer.problems import N_, Problem, Refusal
from scorer.web.clients import current_client
from scorer.web.context import services
from scorer.web.live import overlays
from scorer.web.photos import upload_name, uploaded_photo
from scorer.web.round.opening import add_picture, begin_round, change, onward, viewing

if TYPE_CHECKING:
    from scorer.vision.areas import Area

blueprint = Blueprint("live", __name__, url_prefix="/round")

Value = TypeVar("Value")

_Fraction = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False)]
_AREAS = TypeAdapter(dict[int, tuple[_Fraction, _Fraction, _Fraction, _Fraction]])
_SECONDS: TypeAdapter[float] = TypeAdapter(Annotated[float, Field(ge=0, allow_inf_nan=False)])
# Browsers may still hold areas under these, which were the default names in Korean.
_FORMER_NAMES = {"North": "북쪽", "South": "남쪽", "East": "동쪽", "West": "서쪽"}

_BAD_AREA = Problem("bad-area", N_("An area is not a box inside the picture. Draw it again."))
_BAD_TIME = Problem("bad-frame", N_("The frame came without its time. Load the page again."))


@blueprint.get("/<draft_id>/<int:seat>/live")
def pile(draft_id: str, seat: int) -> str:
    opened = viewing(draft_id, seat)
    return render_template("live/pile.html", opened=opened, pile=overlays.pile_panel(opened, seat, ()))


@blueprint.get("/<draft_id>/areas")
def table(draft_id: str) -> str:
    opened = viewing(draft_id)
    draft = opened.draft
    stored_under = [
        [name] if seat.name else [name, _FORMER_NAMES[name]]
        for seat, name in zip(draft.seats, draft.names(), strict=True)
    ]
    piles = [overlays.pile_panel(opened, seat, None) for seat in draft.playing]
    seats = [(pile.seat, pile.name) for pile in piles]
    return render_template(
        "live/table.html", opened=opened, piles=piles, seats=seats, stored_under=stored_under
    )


@blueprint.post("/areas")
def begin_with_table() -> Response:
    return redirect(url_for(".table", draft_id=begin_round()), 303)


@blueprint.post("/<draft_id>/<int:seat>/live")
@blueprint.post("/<draft_id>/areas")
def open_feed(draft_id: str, seat: int | None = None) -> dict[str, Any]:
    opened, cameras = viewing(draft_id, seat), services().cameras
    cameras.close(request.form.get("replacing", ""))
    return _source_json(draft_id, cameras.open_feed(opened, seat, current_client()))


@blueprint.post("/<draft_id>/areas/photo")
def open_table_photo(draft_id: str) -> dict[str, Any]:
    opened, cameras, file = viewing(draft_id), services().cameras, uploaded_photo()
    cameras.close(request.form.get("replacing", ""))
    return _source_json(
        draft_id, cameras.open_photo(opened, file.stream, upload_name(file), current_client())
    )


@blueprint.get("/<draft_id>/live/<source_id>/picture")
def picture(draft_id: str, source_id: str) -> Response:
    """Any browser can show this copy, whatever format the photo came in."""
    with services().cameras.using(draft_id, source_id) as source:
        return Response(small_copy(services().photos.vision, source.picture()[1]), mimetype="image/jpeg")


@blueprint.post("/<draft_id>/live/<source_id>")
def piles(draft_id: str, source_id: str) -> dict[str, Any]:
    """Splits the table, as it was last seen, by the posted areas."""
    opened = viewing(draft_id)
    with services().cameras.using(draft_id, source_id) as source:
        return overlays.whole_table(opened, source.picture()[0], _posted_areas(opened))


@blueprint.post("/<draft_id>/live/<source_id>/frame")
def frame(draft_id: str, source_id: str) -> dict[str, Any]:
    request.max_content_length = limits.FRAME_BYTES
    opened, cameras = viewing(draft_id), services().cameras
    file, at, areas = uploaded_photo(), _posted(_SECONDS, "at", _BAD_TIME), _posted_areas(opened)
    with cameras.using(draft_id, source_id) as source:
        glance = cameras.see(source, file.stream, upload_name(file), at)
        if source.seat is None:
            return overlays.whole_table(opened, source.picture()[0], areas)
        return overlays.one_pile(opened, source.seat, glance, source.frame_size)


@blueprint.post("/<draft_id>/live/<source_id>/finish")
def finish(draft_id: str, source_id: str) -> dict[str, Any]:
    """Hands what was read to the round, as a photo would be. Sent twice, it changes nothing more."""
    with services().cameras.using(draft_id, source_id) as source:
        if source.seat is not None:
            url = add_picture(draft_id, {source.seat: None}, *source.picture(), key=source_id, as_taken=False)
            return {"url": url}
        areas = _posted_areas(viewing(draft_id))
        pictures, key = source.pictures_of(areas), fingerprint(source_id, source.frames, areas)

    def replace_piles(opened: OpenDraft) -> None:
        for seat, cut in pictures.items():
            rounds.add_picture(services(), opened, {seat: None}, *cut, replace=True, as_taken=False)

    return {"url": onward(change(draft_id, replace_piles, key))}


def _source_json(draft_id: str, source_id: str) -> dict[str, Any]:
    return {"id": source_id, "url": url_for(".piles", draft_id=draft_id, source_id=source_id)}


def _posted_areas(opened: OpenDraft) -> "dict[int, Area]":
    """An area stays drawn while its player sits out, and is then passed over."""
    areas = _posted(_AREAS, "areas", _BAD_AREA) if "areas" in request.form else {}
    if any(left >= right or top >= bottom for left, top, right, bottom in areas.values()):
        raise Refusal(_BAD_AREA)
    return {seat: areas[seat] for seat in opened.draft.playing if seat in areas}


def _posted(shape: TypeAdapter[Value], field: str, problem: Problem) -> Value:
    try:
        return shape.validate_json(request.form.get(field, ""))
    except ValidationError:
        raise Refusal(problem) from None
