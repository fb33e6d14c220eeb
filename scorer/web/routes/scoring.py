"""The scoring screen: beginning a round, its facts and house rules, its receipt, and saving it to a game."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug.datastructures import FileStorage
from werkzeug.wrappers import Response

from scorer.assets import asset_folder
from scorer.problems import N_, Problem, Refusal
from scorer.rules.round import nagari_after
from scorer.web.photos import read_upload
from scorer.web.rules_form import read_rules_form, rules_form, rules_summary
from scorer.web.scoring import hooks, store
from scorer.web.scoring.corrections import keep_checked_photos
from scorer.web.scoring.draft import Draft
from scorer.web.scoring.facts import read_facts
from scorer.web.scoring.games import games
from scorer.web.scoring.marks import close_up
from scorer.web.scoring.pile_edits import UNKNOWN_ACTION, PileEditor
from scorer.web.scoring.posts import apply_post
from scorer.web.scoring.screen import receipt_of, screen_context
from scorer.web.scoring.sitting import Sitting, editing, viewing
from scorer.web.scoring.verdict import judge

blueprint = Blueprint("scoring", __name__, url_prefix="/round")
blueprint.add_app_template_filter(close_up)

SAMPLE_PHOTOS = ("north.jpg", "south.jpg")
_CHANGED = Problem(
    "round-changed", N_("The round has changed since you looked. Check the receipt, and save again.")
)


def _to_screen(draft_id: str) -> Response:
    return redirect(url_for(".screen", draft_id=draft_id), 303)


@blueprint.post("")
def begin() -> Response:
    """A blank round. The one that follows a receipt takes over its table, and its nagari."""
    before = store.load(request.form["after"]) if "after" in request.form else None
    if before is None or before.sample or before.game:
        return _to_screen(hooks.new_round())
    draft = before.at_same_table()
    draft.nagari = nagari_after(before.nagari, before.ending)
    return _to_screen(store.create(draft))


@blueprint.post("/sample")
def sample() -> Response:
    draft_id = store.create(Draft(sample=True))
    for seat, name in enumerate(SAMPLE_PHOTOS):
        with (asset_folder("static") / "sample" / name).open("rb") as file:
            photo, detection = read_upload(FileStorage(file, name))
        hooks.add_reading(draft_id, seat, detection, photo.pixels)
    return _to_screen(draft_id)


@blueprint.get("/<draft_id>")
def screen(draft_id: str) -> str:
    return render_template("round/screen.html", **screen_context(viewing(draft_id)))


@blueprint.post("/<draft_id>")
def change(draft_id: str) -> Response:
    def edit(sitting: Sitting) -> None:
        read_facts(sitting.draft, request.form)
        match request.form.get("do", "").split():
            case [button, seat, *words] if seat in map(str, range(len(sitting.draft.seats))):
                PileEditor(sitting, int(seat)).press(button, *words)
            case [_, *_]:
                raise Refusal(UNKNOWN_ACTION)

    return apply_post(draft_id, edit)


@blueprint.get("/<draft_id>/pulse")
def pulse(draft_id: str) -> Response:
    return Response(Sitting(draft_id, store.load(draft_id)).pulse, mimetype="text/plain")


@blueprint.get("/<draft_id>/rules")
def house_rules(draft_id: str) -> str | Response:
    sitting = viewing(draft_id)
    if sitting.table:
        return redirect(sitting.table.url, 303)
    return render_template("round/house_rules.html", sitting=sitting, form=rules_form(sitting.draft.rules))


@blueprint.post("/<draft_id>/rules")
def change_house_rules(draft_id: str) -> Response:
    def edit(sitting: Sitting) -> None:
        sitting.draft.rules = read_rules_form(request.form)

    return apply_post(draft_id, edit)


@blueprint.get("/<draft_id>/receipt")
def receipt(draft_id: str) -> str | Response:
    sitting = viewing(draft_id)
    verdict = judge(sitting)
    view = receipt_of(verdict)
    if view is None:
        return _to_screen(draft_id)
    keep_checked_photos(sitting)
    rules = rules_summary(sitting.draft.rules)
    return render_template("round/receipt.html", sitting=sitting, verdict=verdict, view=view, rules=rules)


@blueprint.post("/<draft_id>/save")
def save(draft_id: str) -> Response:
    with editing(draft_id) as sitting:
        draft, verdict = sitting.draft, judge(sitting)
        if draft.game is None:
            abort(404)
        if not (verdict.round and verdict.payout and request.form.get("seen") == verdict.fingerprint):
            raise Refusal(_CHANGED)
        draft.saved_url = games().save(draft.game, verdict.round.to_json(), draft_id, verdict.unsure)
    keep_checked_photos(sitting)
    return redirect(draft.saved_url, 303)
