"""The pages of a game's entries: adding one, reading it, correcting it and undoing it."""

from dataclasses import replace

from flask import Blueprint, abort, redirect, render_template, request
from werkzeug import Response

from scorer.ledger import Game
from scorer.ledger.entries import KINDS
from scorer.ledger.evening import Row
from scorer.ledger.rounds import may_pay_dokbak
from scorer.ledger.wording import SAVED_UNSURE, stopped_short
from scorer.problems import Refusal
from scorer.web.game import forms, game_url, ledger, taught_deck
from scorer.web.game.scoring_link import correction_url
from scorer.web.language import gettext, page_language
from scorer.web.receipts import ReceiptView, receipt_view
from scorer.web.rules_form import rules_form, rules_summary
from scorer.web.statuses import status_of

blueprint = Blueprint("game_entries", __name__, url_prefix="/g/<game_id>")

Answer = Response | str | tuple[str, int]


@blueprint.route("/add/<kind>", methods=["GET", "POST"])
def add(game_id: str, kind: str) -> Answer:
    if kind not in KINDS or kind == "round":
        abort(404)
    return _form(ledger().game(game_id), kind)


@blueprint.route("/entries/<int:number>/correct", methods=["GET", "POST"])
def correct(game_id: str, number: int) -> Answer:
    game = ledger().game(game_id)
    kind = game.row(number).booking.entry.kind
    return redirect(correction_url(game, number), 303) if kind == "round" else _form(game, kind, number)


@blueprint.get("/entries/<int:number>")
def show(game_id: str, number: int) -> str:
    return _entry_page(ledger().game(game_id), number)


@blueprint.post("/entries/<int:number>/<any(undo, redo):action>")
def set_undone(game_id: str, number: int, action: str) -> Answer:
    try:
        ledger().set_undone(game_id, number, action == "undo", forms.seen_version(), forms.request_key())
    except Refusal as refusal:
        return _entry_page(ledger().game(game_id), number, forms.messages(refusal)), status_of(refusal)
    return redirect(game_url(game_id), 303)


def _form(game: Game, kind: str, number: int | None = None) -> Answer:
    if request.method != "POST":
        return _form_page(game, kind, number)
    try:
        _save(game, kind, number)
    except Refusal as refusal:
        return _form_page(ledger().game(game.id), kind, number, refusal), status_of(refusal)
    return redirect(game_url(game.id), 303)


def _save(game: Game, kind: str, number: int | None) -> None:
    entry, seen, key = forms.read_entry_form(kind, game.setup.mode), forms.seen_version(), forms.request_key()
    deck = taught_deck(request.form.get("deck"))
    try:
        if number:
            ledger().correct(game.id, number, entry, seen, key)
        else:
            ledger().add(game.id, entry, key, seen)
    except Refusal as refusal:
        if refusal.problems[0].code != "no-change" or number:
            raise
    if request.form.get("deck-shown", deck or "") != (deck or ""):
        ledger().set_deck(game.id, deck)


def _form_page(game: Game, kind: str, number: int | None, refusal: Refusal | None = None) -> str:
    clerk = game.clerk(number)
    # After a stale edit the form starts again from what the other phone saved.
    as_sent = refusal and refusal.problems[0].code != "stale-edit"
    values = forms.posted() if as_sent else forms.entry_values(game, clerk, kind, page_language())
    shown = {"game": game, "kind": kind, "clerk": clerk, "values": values}
    shown["seen"] = forms.seen_version() if as_sent else game.version
    if kind == "terms":
        rules = forms.shown_terms(clerk).rules
        shown["rules"] = forms.posted_rules(rules) if as_sent else rules_form(rules)
    if kind == "dokbak":
        shown["round_entry"], shown["losers"] = forms.dokbak_choices(game, values)
    return render_template("game/form.html", errors=refusal and forms.messages(refusal), **shown)


def _entry_page(game: Game, number: int, errors: list[str] | None = None) -> str:
    row = game.row(number)
    booking = row.booking
    changes = ledger().history(game.id, until=game.version)
    return render_template(
        "game/entry.html",
        game=game,
        row=row,
        view=booking.scoring and _receipt(row),
        rules=booking.pricing and rules_summary(booking.pricing.rules),
        offers_dokbak=booking.scoring and not booking.scoring.dokbak and may_pay_dokbak(booking),
        changes=[each for each in changes[::-1] if any(effect.number == number for effect in each.effects)],
        errors=errors,
    )


def _receipt(row: Row) -> ReceiptView:
    """What is shared says, as the page does, where the game paid otherwise than the round alone would."""
    assert row.booking.scoring
    view = receipt_view(row.booking.scoring.itemised(), [gettext(SAVED_UNSURE)] if row.unsure else [])
    notes = [gettext("Undone")] if row.booking.undone else stopped_short(row, gettext)
    if not notes:
        return view
    paid = zip(view.shares, row.paid, strict=True) if row.paid else ()
    return replace(
        view,
        payout={**view.payout, "notes": [*view.payout["notes"], *({"message": note} for note in notes)]},
        shares=[replace(share, amount=transfer.chips) for share, transfer in paid] or view.shares,
        text="\n".join([view.text, "", *notes]),
    )
