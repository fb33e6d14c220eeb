"""The deck and its codes. Months are in Korean order: 11 is paulownia, 12 is rain."""

from collections import Counter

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
