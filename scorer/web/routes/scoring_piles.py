"""The three ways to give a pile on the scoring screen, and changing one card of it."""

from typing import Any

from flask import Blueprint, abort, redirect, render_template, request
from werkzeug.wrappers import Response

from scorer.cards import COPIES
from scorer.cards.names import KIND_TITLES
from scorer.inputs.fields import validate
from scorer.rules import count_pile
from scorer.rules.hands import HANDS, SETS
from scorer.rules.round import Counts
from scorer.web.language import gettext
from scorer.web.photos import read_upload, uploaded_photo
from scorer.web.scoring import pictures
from scorer.web.scoring.hooks import add_reading
from scorer.web.scoring.picker import choosing_rows, likeliest, picker_rows
from scorer.web.scoring.pile_edits import PileEditor
from scorer.web.scoring.posts import apply_post, post_key, remember_round
from scorer.web.scoring.seats import groups_of
from scorer.web.scoring.sitting import viewing

blueprint = Blueprint("scoring_piles", __name__, url_prefix="/round/<draft_id>")

_MOST_COUNTED = {kind: Counts.model_json_schema()["properties"][kind]["maximum"] for kind in KIND_TITLES}


@blueprint.post("/<int:seat>/photos")
def add_photo(draft_id: str, seat: int) -> dict[str, str]:
    sitting = viewing(draft_id, seat)
    photo, detection = read_upload(uploaded_photo(), sitting.draft.deck)
    remember_round(sitting)
    return {"url": add_reading(draft_id, seat, detection, photo.pixels, post_key())}


@blueprint.get("/photos/<shot_id>.jpg")
def picture(draft_id: str, shot_id: str) -> Response:
    shots = [shot.id for seat in viewing(draft_id).draft.seats for shot in seat.pile.shots]
    kept = pictures.picture_of(shot_id) if shot_id in shots else None
    if kept is None:
        abort(404)
    return Response(
        kept.jpeg, mimetype="image/jpeg", headers={"Cache-Control": "private, max-age=86400, immutable"}
    )


@blueprint.route("/<int:seat>/picker", methods=["GET", "POST"])
@blueprint.route("/<int:seat>/picker/<any(month, kind):by>", methods=["GET", "POST"])
def picker(draft_id: str, seat: int, by: str = "month") -> str | Response:
    if request.method == "POST":
        form = request.form
        # A box that is not ticked sends nothing, so a post speaks of every card unless it says otherwise.
        ticked = {
            code: [copy for copy in range(copies) if str(copy) in form.getlist(code)]
            for code, copies in COPIES.items()
            if code in form.getlist("only") or "only" not in form
        }
        return apply_post(draft_id, lambda sitting: PileEditor(sitting, seat).pick(ticked))
    sitting = viewing(draft_id, seat)
    rows, groups = picker_rows(sitting, seat, by), groups_of(sitting, seat)
    return render_template("round/picker.html", sitting=sitting, seat=seat, by=by, rows=rows, groups=groups)


@blueprint.get("/<int:seat>/counts")
def counts(draft_id: str, seat: int) -> str:
    sitting = viewing(draft_id, seat)
    codes = sitting.holdings[seat].codes
    return render_template(
        "round/counts.html",
        sitting=sitting,
        seat=seat,
        counts=sitting.draft.seats[seat].pile.counts or count_pile(codes)._asdict(),
        replaces_cards=bool(codes),
        kinds={kind: gettext(title) for kind, title in KIND_TITLES.items()},
        most=_MOST_COUNTED,
        sets=[
            {"hand": hand, "kind": HANDS[hand].kind, "name": gettext(HANDS[hand].name), "cards": cards}
            for hand, cards in SETS.items()
        ],
    )


@blueprint.post("/<int:seat>/counts")
def change_counts(draft_id: str, seat: int) -> Response:
    typed: dict[str, Any] = {key: request.form.get(key, "").strip() or None for key in (*KIND_TITLES, "rain")}
    counted = validate(Counts, {**typed, "sets": list(dict.fromkeys(request.form.getlist("sets")))})
    return apply_post(draft_id, lambda sitting: PileEditor(sitting, seat).count(counted))


@blueprint.get("/<int:seat>/add")
@blueprint.get("/<int:seat>/cards/<key>")
def card(draft_id: str, seat: int, key: str | None = None) -> str | Response:
    sitting = viewing(draft_id, seat)
    held = sitting.holdings[seat].find(key) if key else None
    if key and not held:
        return redirect(sitting.url, 303)
    options, rows = likeliest(held) if held else [], choosing_rows(sitting, seat)
    return render_template(
        "round/card.html", sitting=sitting, seat=seat, held=held, options=options, rows=rows
    )
