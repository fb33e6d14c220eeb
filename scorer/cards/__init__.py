"""The deck and its codes. Months are in Korean order: 11 is paulownia, 12 is rain."""

from collections import Counter
from collections.abc import Callable, Iterable

_KINDS_BY_MONTH = (
    "gwang tti pi pi",
    "yul tti pi pi",
    "gwang tti pi pi",
    "yul tti pi pi",
    "yul tti pi pi",
    "yul tti pi pi",
    "yul tti pi pi",
    "gwang yul pi pi",
    "yul tti pi pi",
    "yul tti pi pi",
    "gwang ssangpi pi pi",
    "gwang yul tti ssangpi",
)

# All 48 cards, each month's best card first.
DECK: tuple[str, ...] = tuple(
    f"{month}-{kind}" for month, kinds in enumerate(_KINDS_BY_MONTH, 1) for kind in kinds.split()
)
JOKERS = ("joker-2", "joker-3")

# How many of each code one round may hold.
COPIES: dict[str, int] = {**Counter(DECK), **dict.fromkeys(JOKERS, 3)}
CODES: tuple[str, ...] = tuple(COPIES)

KINDS = ("gwang", "yul", "tti", "pi")
RAIN_GWANG = "12-gwang"
CUP = "9-yul"
BRIDGE = "5-yul"

_PI_VALUES = {"pi": 1, "ssangpi": 2, "2": 2, "3": 3}
_PI_VALUE = {code: _PI_VALUES.get(code.partition("-")[2], 0) for code in CODES}
_KIND = {code: "pi" if _PI_VALUE[code] else code.partition("-")[2] for code in CODES}
_PLACE = {code: place for place, code in enumerate(sorted(CODES, key=lambda code: KINDS.index(_KIND[code])))}

# Bare look-ups, since scoring calls them for every card. Ssangpi and jokers are of the kind pi.
kind_of: Callable[[str], str] = _KIND.__getitem__
pi_value: Callable[[str], int] = _PI_VALUE.__getitem__


def month_of(code: str) -> int | None:
    return None if code in JOKERS else int(code.partition("-")[0])


def sort_cards(codes: Iterable[str]) -> tuple[str, ...]:
    """As players lay a pile out: by kind, then by month."""
    return tuple(sorted(codes, key=_PLACE.__getitem__))
