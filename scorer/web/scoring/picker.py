"""The deck laid out for choosing from, with who holds each card."""

from typing import NamedTuple

from babel.dates import get_month_names

from scorer.cards import CODES, COPIES, KINDS, kind_of, month_of
from scorer.cards.names import KIND_TITLES
from scorer.web.language import gettext, page_language
from scorer.web.scoring.holdings import Held
from scorer.web.scoring.sitting import Sitting

MOST_ALTERNATIVES = 5
_WORTH_OFFERING = 0.005


class Slot(NamedTuple):
    """One copy of a card. It is `locked` where a person, not the reader, gave it to another player."""

    code: str
    copy: int
    mine: bool = False
    holder: str | None = None
    locked: bool = False


Rows = list[tuple[str, list[Slot]]]


def picker_rows(sitting: Sitting, seat: int, by: str) -> Rows:
    """Every copy of every card, by "month" or by "kind"."""
    return _rows([slot for code in CODES for slot in _slots(sitting, seat, code)], by)


def choosing_rows(sitting: Sitting, seat: int) -> Rows:
    """Each card once, as the copy that is easiest to have."""
    easiest = [
        min(_slots(sitting, seat, code), key=lambda slot: (slot.mine or slot.locked, slot.holder is not None))
        for code in CODES
    ]
    return _rows(easiest, "kind")


def likeliest(held: Held) -> list[str]:
    """The card itself, then what the reader thought it might be, then the rest of its month."""
    chances: dict[str, float] = {}
    for sighting in held.sightings:
        chances |= {**sighting.card.alternatives, sighting.card.card: sighting.card.confidence}
    month = [code for code in CODES if month_of(code) == month_of(held.code)]
    ranked = sorted(chances, key=lambda code: -chances[code])
    likely = [code for code in ranked if chances[code] >= _WORTH_OFFERING]
    return list(dict.fromkeys([held.code, *likely, *month, *ranked]))[: 1 + MOST_ALTERNATIVES]


def _slots(sitting: Sitting, seat: int, code: str) -> list[Slot]:
    copies = range(COPIES[code])
    count = sitting.holdings[seat].codes.count(code)
    ticked = sitting.draft.seats[seat].pile.ticked.get(code, [])
    mine = ticked if len(ticked) == count else list(copies[:count])
    others = [
        (sitting.names[other], held.certain)
        for other, holding in sitting.holdings.items()
        for held in holding.cards
        if other != seat and held.code == code
    ]
    theirs = dict(zip((copy for copy in copies if copy not in mine), others, strict=False))
    return [Slot(code, copy, copy in mine, *theirs.get(copy, (None, False))) for copy in copies]


def _rows(slots: list[Slot], by: str) -> Rows:
    cards = [slot for slot in slots if month_of(slot.code)]
    if by == "kind":
        rows = [
            (gettext(KIND_TITLES[kind]), [slot for slot in cards if kind_of(slot.code) == kind])
            for kind in KINDS
        ]
    else:
        rows = [
            (_month_name(month), [slot for slot in cards if month_of(slot.code) == month])
            for month in range(1, 13)
        ]
    return [*rows, (gettext("Jokers"), [slot for slot in slots if not month_of(slot.code)])]


def _month_name(month: int) -> str:
    return get_month_names("abbreviated", locale=page_language())[month]
