"""The pages of a game's entries: adding one, reading it, correcting it and undoing it."""

from flask import Blueprint, abort, redirect, request, url_for
from werkzeug import Response

from scorer.ledger import Game
from scorer.ledger.entries import KINDS
from scorer.ledger.rounds import may_pay_dokbak
from scorer.ledger.side_payments import next_ppeok
from scorer.ledger.store import Unconfirmed
from scorer.ledger.summary import groups_by_entry
from scorer.problems import Refusal
from scorer.web.context import services
from scorer.web.game import forms, game_url
from scorer.web.game.showing import render_game
from scorer.web.receipts import booked_receipt
from scorer.web.round.opening import correction_url
from scorer.web.rules_form import rules_summary
from scorer.web.statuses import status_of

blueprint = Blueprint("game_entries", __name__, url_prefix="/g/<game_id>")

Answer = Response | str | tuple[str, int]

_WITHOUT_FORM = ("round", "lineup")  # these have steps of their own


@blueprint.route("/add/<kind>", methods=["GET", "POST"])
def add(game_id: str, kind: str) -> Answer:
    if kind not in KINDS or kind in _WITHOUT_FORM:
        abort(404)
    return _form(services().ledger.game(game_id), kind)


@blueprint.route("/entries/<int:number>/correct", methods=["GET", "POST"])
def correct(game_id: str, number: int) -> Answer:
    game = services().ledger.game(game_id)
    kind = game.row(number).booking.entry.kind
    if kind == "round":
        return redirect(correction_url(game, number), 303)
    if kind in ("lineup", "rename"):
        return redirect(url_for(".show", game_id=game_id, number=number), 303)
    return _form(game, kind, number)


@blueprint.get("/entries/<int:number>")
def show(game_id: str, number: int) -> str:
    return _entry_page(services().ledger.game(game_id), number)


@blueprint.post("/entries/<int:number>/<any(undo, redo):action>")
def set_undone(game_id: str, number: int, action: str) -> Answer:
    ledger = services().ledger
    try:
        ledger.set_undone(game_id, number, action == "undo", forms.seen_version(), forms.request_key())
    except Refusal as refusal:
        return _entry_page(ledger.game(game_id), number, forms.messages(refusal)), status_of(refusal)
    services().kept_photos.follow_game(ledger.game(game_id))
    return redirect(game_url(game_id), 303)


def _form(game: Game, kind: str, number: int | None = None) -> Answer:
    if request.method != "POST":
        return _form_page(game, kind, number)
    try:
        _save(game, kind, number)
    except Unconfirmed as doubts:
        return _question_page(services().ledger.game(game.id), kind, doubts), 409
    except Refusal as refusal:
        return _form_page(services().ledger.game(game.id), kind, number, refusal), status_of(refusal)
    settling = kind == "paid" and not game.evening.over
    return redirect(url_for("game_pages.settle", game_id=game.id) if settling else game_url(game.id), 303)


def _save(game: Game, kind: str, number: int | None) -> None:
    form, seen, key = request.form, forms.seen_version(), forms.request_key()
    if kind == "terms":
        services().evenings.set_terms(game.id, *forms.read_terms_form(game), seen, key, number)
        if "deck" in form and form["deck"] != form.get("deck-shown"):
            services().evenings.choose_deck(game.id, form["deck"])
    elif number:
        services().ledger.correct(game.id, number, forms.read_entry_form(game, kind), seen, key)
    else:
        services().ledger.add(game.id, forms.read_entry_form(game, kind), key, seen, ask="sure" not in form)


def _form_page(game: Game, kind: str, number: int | None, refusal: Refusal | None = None) -> str:
    clerk = game.clerk(number)
    # After a stale edit the form starts again from what the other phone saved.
    as_sent = bool(refusal and refusal.problems[0].code != "stale-edit")
    values = forms.posted() if as_sent else forms.entry_values(game, clerk, kind)
    shown = {"kind": kind, "clerk": clerk, "values": values, "takes_money": forms.takes_money(game, kind)}
    shown["seen"] = forms.seen_version() if as_sent else game.version
    if kind == "terms":
        shown["rules"] = forms.rules_shown(forms.shown_terms(clerk).rules, as_sent)
    if kind == "dokbak":
        shown["round_entry"], shown["losers"] = forms.dokbak_choices(game, values)
    template = "change_terms" if kind == "terms" else "form"
    return render_game(template, game, errors=refusal and forms.messages(refusal, kind), **shown)


def _question_page(game: Game, kind: str, doubts: Unconfirmed) -> str:
    """A second ppeok of one player is likelier to be the next in a row than the same one again."""
    fields = [(name, value) for name, value in request.form.items(multi=True) if name not in ("key", "seen")]
    turn = next_ppeok(game.evening, request.form.get("player")) if kind == "opening-ppeok" else None
    return render_game("question", game, kind=kind, errors=forms.messages(doubts), fields=fields, turn=turn)


def _entry_page(game: Game, number: int, errors: list[str] | None = None) -> str:
    row, groups = game.row(number), groups_by_entry(game.evening)
    booking = row.booking
    changes = services().ledger.history(game.id, until=game.version)
    return render_game(
        "entry",
        game,
        row=row,
        groups=groups,
        view=booking.scoring and booked_receipt(game, row),
        rules=booking.pricing and rules_summary(booking.pricing.rules),
        offers_dokbak=booking.scoring
        and not booking.scoring.dokbak
        and may_pay_dokbak(booking, game.setup.mode),
        changes=[each for each in changes[::-1] if any(effect.number == number for effect in each.effects)],
        errors=errors,
    )
