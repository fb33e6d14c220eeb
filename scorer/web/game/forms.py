"""Between the game's forms and the ledger's JSON. The ledger does all the checking."""

import json
from dataclasses import replace
from hashlib import sha256
from typing import Any

from flask import request

from scorer.ledger import Game
from scorer.ledger.booking import Clerk
from scorer.ledger.entries import KINDS, NewTerms, Terms
from scorer.ledger.rounds import may_pay_dokbak
from scorer.problems import N_, Refusal
from scorer.web.language import gettext
from scorer.web.rules_form import read_rules_form, rules_form

Values = dict[str, Any]

_LABELS = {
    "players": N_("Names"),
    "player": N_("Name"),
    "to": N_("Who is paid?"),
    "chips": N_("Chips"),
    "note": N_("Note"),
    "buy_in": N_("Chips each at the start"),
    "chips_per_point": N_("Chips for each point"),
    "chip_value": N_("Value of one chip"),
    "currency": N_("Currency"),
    "ends_at": N_("When does the game end?"),
}
_USUAL_ENDS = {"rounds": 12, "total": 100}


def messages(refusal: Refusal) -> list[str]:
    """With each field called what the form calls it."""
    worded = []
    for problem in refusal.problems:
        if label := _LABELS.get(str(problem.values.get("field")).partition("[")[0]):
            problem = replace(problem, values={**problem.values, "field": f"“{gettext(label)}”"})
        worded.append(problem.message(gettext))
    return worded


def request_key() -> str | None:
    """Sending a form twice is a repeat. Going back and sending it with other values is a new request."""
    if not request.form.get("key"):
        return None
    return sha256(json.dumps(list(request.form.items(multi=True))).encode()).hexdigest()


def seen_version() -> int:
    return request.form.get("seen", 0, type=int)


def posted() -> Values:
    """The form as it was sent, to show again."""
    return {**request.form.to_dict(), "players": request.form.getlist("players")}


def posted_rules(otherwise: Any) -> dict[str, Any]:
    try:
        return rules_form(read_rules_form(request.form))
    except Refusal:
        return rules_form(otherwise)


def terms_values(terms: Terms, language: str) -> Values:
    ends = {**_USUAL_ENDS, terms.ends: terms.ends_at}
    has_value = terms.chip_value != "0"
    return {
        "chips_per_point": terms.chips_per_point,
        "chip_value": terms.chip_value if has_value else "",
        "currency": terms.currency if has_value else "KRW" if language == "ko" else "USD",
        "ends": terms.ends,
        "rounds": ends["rounds"],
        "total": ends["total"],
    }


def read_terms_form(mode: str) -> Values:
    form = request.form
    ends = form.get("ends", "table")
    terms = {
        "rules": read_rules_form(form),
        "ends": ends,
        "ends_at": form.get(ends) if ends in _USUAL_ENDS else 0,
    }
    if mode == "points":
        return terms
    value = form.get("chip_value", "").strip()
    money = {"chip_value": value or "0", "currency": form.get("currency", "") if value else ""}
    return {**terms, **money, "chips_per_point": form.get("chips_per_point")}


def read_setup_form() -> Values:
    form, mode = request.form, request.form.get("mode", "chips")
    return {
        **read_terms_form(mode),
        "players": [name for name in form.getlist("players") if name.strip()],
        "mode": mode,
        "buy_in": (form.get("buy_in") or 0) if mode == "chips" else 0,
        "deck": form.get("deck") or None,
    }


def read_entry_form(kind: str, mode: str) -> Values:
    if kind == "terms":
        return {"kind": kind, **read_terms_form(mode)}
    sent = posted()
    return {**{key: sent[key] for key in KINDS[kind].model_fields if sent.get(key)}, "kind": kind}


def entry_values(game: Game, clerk: Clerk, kind: str, language: str) -> Values:
    """What a form starts with: the entry that it corrects, or the likeliest answers."""
    table, old = clerk.table, clerk.old and clerk.old.entry
    if kind == "terms":
        return terms_values(shown_terms(clerk), language)
    if old:
        return old.model_dump()
    values: Values = {
        "players": table.likely_playing(),
        "dealer": table.dealer,
        "turn": 1,
        "gwang": 1,
        "extras": 0,
    }
    if kind == "buy-in":
        values |= {"player": next(iter(table.out_of_chips()), None), "chips": game.setup.buy_in or None}
    return values


def shown_terms(clerk: Clerk) -> Terms:
    old = clerk.old and clerk.old.entry
    return clerk.table.terms.model_copy(update=old.changes() if isinstance(old, NewTerms) else {})


def dokbak_choices(game: Game, values: Values) -> tuple[int | None, list[str]]:
    """The entry of the round that a dokbak is for, and who could pay it."""
    played = game.evening.played_rounds()
    asked = values.get("entry") or request.args.get("entry")
    chosen = [row for row in game.evening.rows if str(row.booking.number) == str(asked)] or played[-1:]
    return (chosen[0].booking.number, may_pay_dokbak(chosen[0].booking)) if chosen else (None, [])
