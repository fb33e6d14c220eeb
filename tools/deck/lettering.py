"""Writing and badges. Every letter is a pen stroke, so that no font is needed."""

from tools.deck.pen import BLUE, GREEN, RED, WHITE, YELLOW, disc, group, line, patch

HONG = "M-4 -34l8 3M-15 -23l30 -2M0 -17a9 6 0 1 0 .1 0M0 -4v8M-19 7l38 -3M0 14a10 9 0 1 0 .1 0"  # 홍
CHEONG = "M-11 -33l7 3M-18 -21l20 -2Q-6 -8 -19 -1M-7 -11L1 -3M6 -14h8M15 -33V4M3 11a10 10 0 1 0 .1 0"  # 청
DAN = "M-1 -26L-16 -24V-4L2 -7M10 -33V11M10 -12h9M-10 9V25Q-10 30 -4 30L17 28"  # 단
GWANG = (
    "M0 -22V-3M-15 -16l5 7M15 -17l-6 8M-20 -1L20 -3M-6 -2Q-7 15 -20 21M6 -2V15Q6 21 13 21Q22 21 22 12"  # 光
)
LONG_LIFE = "M-15 -17h30M-12 -8h24M-21 1h42M1 -25Q-2 8 -20 22M-5 11h25M11 4V22l-6 -1M-1 17l2 2"  # 寿

# Each is 14 wide and 26 high, around its centre.
DIGITS = {
    "0": "M0 -13C-9 -13 -9 13 0 13C9 13 9 -13 0 -13Z",
    "1": "M-5 -8L2 -13V13",
    "2": "M-7 -8C-5 -16 8 -15 7 -5C6 1 -4 6 -7 13H7",
    "3": "M-6 -10C0 -17 13 -8 -1 -1C14 2 5 19 -7 10",
    "4": "M4 13V-13L-8 6H8",
    "5": "M6 -13H-5L-6 -2C12 -8 11 20 -7 11",
    "6": "M4 -13C-10 -8 -10 13 0 13C10 13 10 -8 -6 1",
    "7": "M-7 -13H7L-2 13",
    "8": "M0 -1C-9 -3 -8 -13 0 -13C8 -13 9 -3 0 -1C-10 1 -9 13 0 13C9 13 10 1 0 -1Z",
    "9": "M-4 13C10 8 10 -13 0 -13C-10 -13 -10 8 6 -1",
}

_RIBBON = "M-11 -15H2Q2 2 11 13L-2 16Q-11 2 -11 -15Z"
_CHEONGDAN_MONTHS = (6, 9, 10)

# Pictures, not words, so that one deck serves both languages. A dot is one pi.
_SIGNS = {
    "gwang": patch("M0 -16L5 -6L16 -4L8 4L10 15L0 10L-10 15L-8 4L-16 -4L-5 -6Z", RED),
    # A paw and not a bird, which would suggest godori.
    "yul": patch("M0 -1C7 -1 15 13 7 14Q0 12 -7 14C-15 13 -7 -1 0 -1Z", GREEN)
    + line("M-13 -2l1 2M-5 -11v3M5 -11v3M13 -2l-1 2", 7.5, GREEN),
    "tti": patch(_RIBBON, RED),
    "pi": disc(0, 0, 5),
    "ssangpi": disc(0, -8, 5) + disc(0, 8, 5),
}


def gwang_mark(x: int, y: int) -> str:
    return group(f'<circle r="35" fill="{RED}" stroke="{WHITE}"/>', line(GWANG, 5.5, WHITE), x=x, y=y)


def badge(month: int, kind: str) -> str:
    """The month and kind, at the lower left: the side that shows when cards overlap."""
    digits = str(month)
    sign = patch(_RIBBON, BLUE) if kind == "tti" and month in _CHEONGDAN_MONTHS else _SIGNS[kind]
    sign_width = 20 if kind.endswith("pi") else 38
    sign_left = 16 + 20 * len(digits)
    return group(
        f'<rect x="5" y="-21" width="{sign_left + sign_width}" height="42" rx="11" '
        f'fill="{YELLOW if kind == "gwang" else WHITE}" stroke-width="2.5"/>',
        *(group(line(DIGITS[digit], 5), x=23 + 19 * n) for n, digit in enumerate(digits)),
        group(sign, x=sign_left + sign_width // 2),
        x=-1,
        y=343,
        size=1.15,
    )
