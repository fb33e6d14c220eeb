"""Reads the scoring screen's form into a draft. A field that was not sent stays as it is."""

from typing import Any

from werkzeug.datastructures import MultiDict

from scorer import limits
from scorer.inputs.fields import BadValue, Name, Record, choice, name_key, validate, whole
from scorer.problems import N_, Problem, Refusal
from scorer.rules.piles import FLEXIBLE_CARDS
from scorer.rules.round import ENDINGS, MAX_CHIPS_PER_POINT, MAX_GO, MAX_NAGARI, MAX_PI, MAX_SHAKES, MODES
from scorer.rules.round_checks import SAME_NAME
from scorer.web.language import gettext
from scorer.web.scoring.draft import Draft, Pile, Seat

MOST = {
    "go": MAX_GO,
    "shakes": MAX_SHAKES,
    "bombs": MAX_SHAKES,
    "nagari": MAX_NAGARI,
    "chips_per_point": MAX_CHIPS_PER_POINT,
}
YES_OR_NO = ("has_cards", "has_gwang", "has_yul")

_LABELS = {
    "go": N_("Go calls"),
    "shakes": N_("Shakes"),
    "bombs": N_("Bombs"),
    "nagari": N_("Nagari before this round"),
    "chips_per_point": N_("Chips for each point"),
}

Form = MultiDict[str, str]


class _Named(Record):
    name: Name


def read_facts(draft: Draft, form: Form) -> None:
    if draft.game is None:
        _read_table(draft, form)
    elif "playing" in form.getlist("only"):  # a box that is not ticked sends nothing
        for number, seat in enumerate(draft.seats):
            seat.playing = str(number) in form.getlist("playing")
    if "ending" in form:
        draft.ending = _read(choice(*ENDINGS), form, "ending")
    seats = whole(0, len(draft.seats) - 1)
    if "winner" in form:
        draft.winner = _read(seats, form, "winner")
    if "dokbak" in form:
        draft.dokbak = _read(seats, form, "dokbak") if form["dokbak"] else None
    for which in ("first", "last"):
        if f"caller-{which}" in form:
            draft.callers[which] = _read(seats, form, f"caller-{which}")
    for number, seat in enumerate(draft.seats):
        _read_seat(seat, number, form)
    if draft.winner not in draft.playing:
        draft.winner = None


def _read_table(draft: Draft, form: Form) -> None:
    if "players" in form:
        draft.seats[2].playing = _read(whole(2, 3), form, "players") == 3
    if "mode" in form:
        draft.mode = _read(choice(*MODES), form, "mode")
    for key, least in (("nagari", 0), ("chips_per_point", 1)):
        if key in form:
            setattr(draft, key, _read(whole(least, MOST[key]), form, key, gettext(_LABELS[key])))
    if "deck" in form:
        draft.deck = form["deck"][: limits.NAME_LENGTH] or None
    for number, seat in enumerate(draft.seats):
        if (name := form.get(f"name-{number}")) is not None:
            seat.name = name.strip() and validate(_Named, {"name": name}).name
    keys = [name_key(seat.name) for seat in draft.seats if seat.playing]
    for seat in draft.seats:
        if seat.name and not seat.playing and name_key(seat.name) in keys:
            seat.name = ""
        elif seat.name and keys.count(name_key(seat.name)) > 1:
            raise Refusal(Problem("duplicate-player", SAME_NAME, {"name": seat.name}))


def _read_seat(seat: Seat, number: int, form: Form) -> None:
    for call in ("go", "shakes", "bombs"):
        if form.get(field := f"{call}-{number}") is not None:
            typed = form[field].strip()
            setattr(
                seat, call, _read(whole(0, MOST[call]), form, field, gettext(_LABELS[call])) if typed else 0
            )
    for card in FLEXIBLE_CARDS:
        if (field := f"{card}-{number}") in form:
            seat.pile.readings.pop(card, None)
            if form[field]:
                seat.pile.readings[card] = _read(choice("yul", "pi"), form, field)
    _read_answers(seat.pile, number, form)


def _read_answers(pile: Pile, number: int, form: Form) -> None:
    for ask in YES_OR_NO:
        if (field := f"{ask}-{number}") in form:
            pile.answers[ask] = _read(choice("yes", "no"), form, field) == "yes"
    if (pi := form.get(f"pi-{number}")) is not None:
        pile.answers["pi"] = _read(whole(0, MAX_PI), MultiDict({"pi": pi.removesuffix("+")}), "pi")
        pile.pi_or_more = pi.endswith("+")


def _read(reader: Any, form: Form, field: str, label: str | None = None) -> Any:
    try:
        return reader.read(form[field])
    except BadValue as error:
        raise Refusal(error.at(label or field, form[field])) from None
