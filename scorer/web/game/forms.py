"""Translates between the game's forms and the ledger's JSON. The ledger does the checking."""

import json
from hashlib import sha256
from typing import Annotated, Any

from flask import request

from scorer.inputs.fields import Record, validate, whole
from scorer.ledger import Game
from scorer.ledger.booking import Clerk
from scorer.ledger.entries import KINDS, MOST_ENTRIES, Chips, Entry, NewTerms, Setup, Terms
from scorer.ledger.rounds import may_pay_dokbak
from scorer.ledger.stakes import NewStake
from scorer.problems import N_, Problem, Refusal
from scorer.rules import PRESETS, for_people
from scorer.rules.money import Wager, read_money
from scorer.web import wagers
from scorer.web.language import gettext
from scorer.web.rules_form import CAP, read_rules_form, rules_form

Values = dict[str, Any]


_LABELS = {
    **wagers.LABELS,
    "players": N_("Names"),
    "player": N_("Name"),
    "to": N_("Who is paid?"),
    "chips": N_("Amount"),
    "gwang": N_("Gwang in the hand"),
    "extras": N_("Ssangpi and jokers"),
    "note": N_("Note"),
    "buy_in": N_("Each starts with"),
    "rounds": N_("Number of rounds"),
    "total": N_("Total to reach"),
}
# Each form asks for its person in words of its own.
_LABELS_BY_KIND: dict[str, dict[str, str]] = {
    **{kind: {"player": N_("Who made it?")} for kind in ("opening-ppeok", "opening-ttadak", "ttadak")},
    **{kind: {"player": N_("Who pays?")} for kind in ("transfer", "paid")},
    "gwang-sale": {"player": N_("Who sells?")},
    "dokbak": {"player": N_("Who pays both shares?")},
    "buy-in": {"player": N_("Who buys chips?")},
    "leave": {"player": N_("Who leaves?")},
    "rename": {"player": N_("Who?"), "to": N_("New name")},
}
_USUAL_ROUNDS = 12
_UNEVEN = N_("{field} must be a multiple of {chip}, which is what one chip is worth.")


class _Target(Record):
    """The ledger has one field for these two, where 0 means that there is none."""

    rounds: Annotated[int, whole(1, MOST_ENTRIES)] | None = None
    total: Chips | None = None


def messages(refusal: Refusal, kind: str = "") -> list[str]:
    """Word the problems, with each field called what the form calls it."""
    problems = wagers.with_labels(refusal, {**_LABELS, **_LABELS_BY_KIND.get(kind, {})}).problems
    return [for_people(problem, gettext).message(gettext) for problem in problems]


def request_key() -> str | None:
    """Sending a form twice is a repeat. Going back and sending it with other values is a new request."""
    if not request.form.get("key"):
        return None
    return sha256(json.dumps(list(request.form.items(multi=True))).encode()).hexdigest()


def seen_version() -> int:
    return request.form.get("seen", 0, type=int)


def posted() -> Values:
    """Return the form as it was sent, to show it again."""
    return {**request.form.to_dict(), "players": request.form.getlist("players")}


def amount_value(chips: int | None, wager: Wager, in_money: bool) -> str:
    """Return what a field shows for this amount."""
    if chips is None:
        return ""
    return f"{wager.worth(chips).normalize():f}" if in_money else str(chips)


def _read_amount(text: str, field: str, wager: Wager, in_money: bool) -> int | str:
    """Money becomes chips here. A count of chips is left for the ledger to read."""
    if not in_money:
        return text
    chips = wager.chips_for(read_money(text, wager.currency, field))
    if chips is None:
        chip = wagers.amount_text(1, wager)
        raise Refusal(Problem("uneven-amount", _UNEVEN, {"field": field, "chip": chip}))
    return chips


# Terms


def terms_values(terms: Terms, wager: Wager, in_money: bool) -> Values:
    total = terms.ends_at if terms.ends == "total" else None
    return {
        **wagers.wager_values(wager, in_money),
        "ends": terms.ends,
        "rounds": terms.ends_at if terms.ends == "rounds" else _USUAL_ROUNDS,
        "total": amount_value(total, wager, in_money),
    }


def setup_values(setup: Setup) -> Values:
    wager = setup.wager(setup.mode)
    in_money = wager.has_money and (wager.plays_for == "money" or not setup.buy_in)
    buy_in = amount_value(setup.buy_in or None, wager, in_money)
    return {
        **terms_values(setup, wager, in_money),
        "players": setup.players,
        "buy_in": buy_in,
        "deck": setup.deck,
    }


def rules_shown(rules: Any, as_posted: bool = False) -> dict[str, Any]:
    """Return the house-rules form. One that was refused shows what was typed, and not `rules`."""
    if not as_posted:
        return rules_form(rules, leave_out=(CAP,))
    try:
        return rules_form(read_rules_form(request.form), leave_out=(CAP,))
    except Refusal:
        shown = rules_form(PRESETS.get(request.form.get("preset", ""), rules), leave_out=(CAP,))
    for rule in (*shown["apart"].values(), *(rule for *_, group in shown["groups"] for rule in group)):
        typed = request.form.get(rule["name"], rule["value"])
        rule.update(changed=typed != rule["value"], value=typed)
    return shown


def _read_ending(wager: Wager, in_money: bool) -> Values:
    ends = request.form.get("ends", "table")
    if ends not in ("rounds", "total"):
        return {"ends": ends, "ends_at": 0}
    typed = request.form.get(ends, "").strip()
    target = _read_amount(typed, ends, wager, in_money and ends == "total")
    return {"ends": ends, "ends_at": getattr(validate(_Target, {ends: target}), ends)}


def _is_in_money(wager: Wager) -> bool:
    return wager.has_money and wagers.chosen_play(request.form) == "money"


def read_setup_form() -> Values:
    form, wager = request.form, wagers.read_wager(request.form)
    buy_in = form.get("buy_in", "").strip() if wager.mode == "chips" else ""
    return {
        "players": [name for name in form.getlist("players") if name.strip()],
        "rules": read_rules_form(request.form),
        **wager.model_dump(),
        **_read_ending(wager, _is_in_money(wager)),
        "buy_in": _read_amount(buy_in or "0", "buy_in", wager, _is_in_money(wager)),
    }


def read_terms_form(game: Game) -> tuple[Values, NewStake]:
    """Return the stake, and before it the other terms."""
    wager = wagers.read_wager(request.form) if game.setup.mode == "chips" else game.wager
    stake = NewStake(wager, _is_in_money(wager), whole_game=request.form.get("applies") == "whole-game")
    return {"rules": read_rules_form(request.form), **_read_ending(wager, stake.in_money)}, stake


def _is_for_whole_game(entry: Entry) -> bool:
    return isinstance(entry, NewTerms) and bool(entry.whole_game or entry.chip_value)


def shown_terms(clerk: Clerk) -> Terms:
    old = clerk.old and clerk.old.entry
    return clerk.table.terms.model_copy(update=old.changes() if isinstance(old, NewTerms) else {})


# Other entries


def takes_money(game: Game, kind: str) -> bool:
    """A debt is paid in money even at a table that plays with chips."""
    return game.in_money or (kind == "paid" and game.wager.has_money)


def read_entry_form(game: Game, kind: str) -> Values:
    sent = posted()
    entry = {key: sent[key] for key in KINDS[kind].model_fields if sent.get(key)}
    if sent.get("money", "").strip() and game.wager.has_money:
        entry["chips"] = _read_amount(sent["money"], "chips", game.wager, in_money=True)
    return {**entry, "kind": kind}


def entry_values(game: Game, clerk: Clerk, kind: str) -> Values:
    """Return what a form starts with: the entry that it corrects, or the likeliest answers."""
    table = clerk.table
    if kind == "terms":
        terms = shown_terms(clerk)
        applies = "whole-game" if clerk.old and _is_for_whole_game(clerk.old.entry) else "from-now"
        return {**terms_values(terms, terms.wager(table.mode), game.in_money), "applies": applies}
    values: Values = {"players": table.playing(), "dealer": table.dealer, "turn": 1, "gwang": 1, "extras": 0}
    values |= {key: request.args[key] for key in ("player", "to") if key in request.args}
    if kind == "gwang-sale":
        values["dealer"] = table.dealer_of_sale()
    if kind == "buy-in":
        values |= {"player": next(iter(table.out_of_chips()), None), "chips": table.buy_in or None}
    if kind == "starting-chips":
        values["chips"] = table.buy_in
    if clerk.old:
        values |= clerk.old.entry.model_dump(exclude_none=True)
    if kind == "seats":
        values["players"] = getattr(clerk.old and clerk.old.entry, "players", ()) or table.seated
    return {**values, "money": amount_value(values.get("chips"), game.wager, in_money=True)}


def dokbak_choices(game: Game, values: Values) -> tuple[int | None, tuple[str, ...]]:
    """Return the entry of the round that a dokbak is for, and who could pay it."""
    asked = values.get("entry") or request.args.get("entry")
    chosen = [row for row in game.evening.rows if str(row.booking.number) == str(asked)]
    for row in chosen or game.evening.played_rounds()[-1:]:
        return row.booking.number, may_pay_dokbak(row.booking, game.setup.mode)
    return None, ()
