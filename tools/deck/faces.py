"""Whole cards and the app's icon, as SVG documents."""

from tools.deck import early_months, late_months
from tools.deck.lettering import DIGITS, GWANG, badge
from tools.deck.pen import (
    BLUE,
    DARK_RED,
    GREEN,
    RED,
    WHITE,
    YELLOW,
    disc,
    document,
    group,
    line,
    patch,
    shape,
)
from tools.deck.plants import hill, plum
from tools.deck.props import cloud

WIDTH, HEIGHT = 240, 372
_WINDOW = 'x="13" y="13" width="214" height="346" rx="9"'
_RIM = f'<rect x="1" y="1" width="238" height="370" rx="17" fill="{RED}" stroke="{DARK_RED}"/>'


def _card(*picture: str) -> str:
    return "\n".join(
        [
            _RIM,
            f'<clipPath id="window"><rect {_WINDOW}/></clipPath>',
            f'<rect {_WINDOW} fill="{WHITE}"/>',
            '<g clip-path="url(#window)">',
            *picture,
            "</g>",
            f'<rect {_WINDOW} stroke-width="1.5"/>',
        ]
    )


def _joker(value: int, ink: str) -> str:
    """A lucky pouch with its worth on it, above one coin for each pi."""
    coin = disc(0, 0, 22, YELLOW) + shape("M-6 -6H6V6H-6Z")
    return _card(
        cloud(),
        shape("M96 122L64 72Q84 60 100 72Q120 54 140 72Q156 60 176 72L144 122Z", ink),
        line("M108 116L100 72M132 116L140 72"),
        shape("M96 118C10 160 4 284 120 284C236 284 230 160 144 118Z", ink),
        line("M92 120H148", 14),
        line("M92 120H148", 10, YELLOW),
        plum(156, 120, 0.75),
        group(line(DIGITS[str(value)], 5, WHITE), x=120, y=208, size=3.5),
        *(group(coin, x=120 + 27 * (2 * n + 1 - value), y=322) for n in range(value)),
    )


def _back() -> str:
    """Plain red, with the fine grain that gives plastic cards their grip."""
    grain = (
        '<pattern id="grain" width="8" height="8" patternUnits="userSpaceOnUse">'
        f"{patch('M4 1L7 4L4 7L1 4Z', DARK_RED)}</pattern>"
    )
    return f'{_RIM}\n{grain}\n<rect {_WINDOW} fill="url(#grain)" stroke="{DARK_RED}"/>'


def faces() -> dict[str, str]:
    """Every card by its name in a deck folder: `1-gwang`, `1-pi.a`, `1-pi.b`, `joker-2`, `back`."""
    drawings = {
        f"{month}-{kind}": _card(*picture) + "\n" + badge(month, kind.partition(".")[0])
        for month, draw in enumerate(early_months.MONTHS + late_months.MONTHS, 1)
        for kind, picture in draw().items()
    }
    drawings |= {"joker-2": _joker(2, BLUE), "joker-3": _joker(3, GREEN), "back": _back()}
    return {name: document(WIDTH, HEIGHT, drawing) for name, drawing in drawings.items()}


def icon() -> str:
    """The full moon over the hill, which stays clear at 16 px."""
    return document(
        240,
        240,
        '<clipPath id="tile"><rect width="240" height="240" rx="48"/></clipPath>',
        '<g clip-path="url(#tile)" stroke="none">',
        patch("M0 0H240V240H0Z", RED),
        disc(120, 96, 68, WHITE),
        hill(170),
        group(line(GWANG, 6, RED), x=119, y=96, size=1.75),
        "</g>",
    )
