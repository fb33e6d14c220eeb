"""The plant of each month. A stamp is drawn upright, around its own centre or from its stalk."""

from tools.deck.pen import (
    BLACK,
    BLUE,
    PINK,
    RED,
    WHITE,
    YELLOW,
    Spot,
    Stamp,
    blade,
    disc,
    fringe,
    line,
    shape,
    spot,
    spots,
    uninked,
)

leaf = Stamp("leaf", uninked("M0 0C-9 -8 -8 -19 0 -29C8 -19 9 -8 0 0Z"))
bud = Stamp("bud", line("M0 0V-10"), uninked("M0 -7C-11 -14 -9 -28 0 -28C9 -28 11 -14 0 -7Z"))


def pine(x: int, top: int, spread: int) -> str:
    """A young pine: a black hill of needles with a yellow shoot."""
    left, right = (
        f"M{x + side * spread} {top + 210}C{x + side * spread} {top + 110} "
        f"{x + side * spread * 6 // 10} {top + 16} {x} {top}"
        for side in (-1, 1)
    )
    return "\n".join(
        [
            fringe(left, 30, 15, -48),
            fringe(right, 30, 15, 48),
            shape(f"{left}V480H{x - spread}Z{right}V480H{x + spread}Z"),
            bud(x, top + 14, 1.1, 0, YELLOW),
        ]
    )


_plum_petal = Stamp("plum-petal", disc(0, -17, 14, RED))
_stamen = Stamp("stamen", line("M0 -8V-16", 2, YELLOW))
plum = Stamp("plum", _plum_petal.ring(5), _stamen.ring(10), disc(0, 0, 8, YELLOW))
plum_bud = Stamp("plum-bud", disc(0, 0, 12, RED), line("M-9 -7Q3 -3 4 11M9 -7Q3 -6 -1 -2", 1.6))

_cherry_petal = Stamp(
    "cherry-petal",
    uninked("M0 0C-17 -10 -16 -25 -6 -32L0 -27L6 -32C16 -25 17 -10 0 0Z"),
    line("M0 -9V-17", 1.5),
)
_cherry = Stamp("cherry", _cherry_petal.ring(5), disc(0, 0, 6, YELLOW))
_cherry_leaves = Stamp(
    "cherry-leaves", leaf(-12, -18, 1, -38, BLACK), leaf(6, -21, 1, 14, BLACK), leaf(16, 14, 0.9, 130, BLACK)
)


def cherries(*places: tuple[int, int]) -> str:
    """A mass of blossom, red and pale by turns, with young leaves behind."""
    leaves = [_cherry_leaves(x, y, 1, n * 137 % 360) for n, (x, y) in enumerate(places)]
    flowers = [_cherry(x, y, 0.95, n * 29 % 72, (RED, PINK)[n % 2]) for n, (x, y) in enumerate(places)]
    return "\n".join(leaves + flowers)


def spray(
    curve: str, pairs: int, stamp: Stamp, size: float, angle: int, red: int = 0, start: float = 0.25
) -> str:
    """A stem with leaves in pairs and one at its tip. The last `red` pairs are in flower."""
    parts = [line(curve, 2.5)]
    for n, at in enumerate(spots(curve, pairs, start, 0.95)):
        ink = RED if n >= pairs - red else BLACK
        sway = n * 7 % 15 - 7  # so that no two pairs are quite alike
        parts += [stamp(at.x, at.y, size, at.turn + side * angle + sway, ink) for side in (-1, 1)]
    tip = spot(curve, 1)
    return "\n".join([*parts, stamp(tip.x, tip.y, size, tip.turn, RED if red else BLACK)])


def wisteria(curve: str, pairs: int) -> str:
    return spray(curve, pairs, bud, 1, 76)


_clover_leaf = Stamp(
    "clover-leaf",
    line("M0 0V-6", 1.5),
    '<path d="M0 -3C-9 -10 -8 -20 0 -30C8 -20 9 -10 0 -3Z" stroke="none"/>',
)


def clover(curve: str, pairs: int, red: int) -> str:
    return spray(curve, pairs, _clover_leaf, 1.08, 46, red)


iris = Stamp(
    "iris",
    shape("M0 -4C-16 -18 -10 -38 0 -52C10 -38 16 -18 0 -4Z", BLUE),
    shape(
        "M-2 0C-22 -4 -28 -20 -24 -36C-12 -30 -4 -16 -2 0ZM2 0C22 -4 28 -20 24 -36C12 -30 4 -16 2 0Z", BLUE
    ),
    shape("M0 0C-26 -22 -62 -8 -58 36C-44 22 -14 32 0 0ZM0 0C26 -22 62 -8 58 36C44 22 14 32 0 0Z", BLUE),
    shape("M0 -2C-30 14 -26 42 0 62C26 42 30 14 0 -2Z", BLUE),
    *(leaf(0, 0, 0.95, turn, YELLOW) for turn in (-98, 98, 180)),
)


def iris_leaves(*curves: str) -> str:
    return "\n".join(blade(curve, 27) for curve in curves)


_peony_petal = Stamp(
    "peony-petal",
    shape("M0 0L-34 -26C-48 -40 -38 -58 -22 -55C-16 -70 8 -70 16 -58C36 -64 48 -42 34 -26Z", RED),
)
peony = Stamp(
    "peony",
    *(
        _peony_petal(0, 0, size, turn)
        for size, turn in ((0.95, -34), (1, 32), (1.12, -98), (1.1, 100), (1, 208), (1.06, 156))
    ),
    *(_peony_petal(0, -4, size, turn) for size, turn in ((0.66, 0), (0.76, -70), (0.74, 74), (0.72, 180))),
    shape("M-22 -8C-28 -30 -10 -36 -2 -29C10 -38 28 -28 22 -8Z", RED),
    disc(0, -10, 11, YELLOW),
    shape("M2 22C-24 24 -36 2 -28 -14C-14 -16 0 -4 2 22Z", RED),
    shape("M-8 22C18 28 36 6 28 -14C10 -14 -6 0 -8 22Z", RED),
)
peony_leaf = Stamp(
    "peony-leaf",
    shape(
        "M0 0C-24 -4 -38 -24 -38 -52L-18 -42C-18 -58 -10 -72 0 -84"
        "C10 -72 18 -58 18 -42L38 -52C38 -24 24 -4 0 0Z"
    ),
    line("M0 -10V-60M0 -18L-22 -34M0 -18L22 -34", 1.2, WHITE),
)


def peony_in_leaf(x: int, y: int, size: float, *leaf_turns: int) -> str:
    middle = Spot(x, y, 0)
    leaves = [peony_leaf(*middle.towards(36 * size, turn), 0.9 * size, turn) for turn in leaf_turns]
    return "\n".join([*leaves, peony(x, y, size)])


def hill(top: int, tilt: int = 0) -> str:
    """Pampas grass is a black hill."""
    return shape(f"M0 {top + 30}C70 {top - 10} 170 {top - 10} 240 {top + 30 - tilt}V372H0Z")


_floret = Stamp("floret", uninked("M0 0L-9 -38C-12 -58 12 -58 9 -38Z"))
chrysanthemum = Stamp(
    "chrysanthemum",
    _floret.ring(16, 1, 0, (RED, YELLOW)),
    _floret.ring(12, 0.72, 10, (YELLOW, RED, YELLOW)),
    _floret.ring(8, 0.44, 0, (RED,)),
    disc(0, 0, 8, YELLOW),
)
chrysanthemum_side = Stamp(
    "chrysanthemum-side",
    *(_floret(0, 0, 0.9, turn, RED) for turn in (-90, 90, -54, 54, -18, 18)),
    *(_floret(0, 0, 0.76, turn, YELLOW) for turn in (-72, 72, -36, 36, 0)),
    shape("M-13 -4Q0 -14 13 -4Q0 18 -13 -4Z"),
)
chrysanthemum_leaf = Stamp(
    "chrysanthemum-leaf",
    shape(
        "M0 0C-22 6 -42 -12 -28 -26C-46 -38 -34 -60 -18 -54"
        "C-18 -78 18 -78 18 -54C34 -60 46 -38 28 -26C42 -12 22 6 0 0Z"
    ),
)

_lobe = "M0 0L-9 -16C-18 -30 -7 -44 0 -60C7 -44 18 -30 9 -16Z"
_maple_lobe = Stamp("maple-lobe", uninked(_lobe))
_maple_fill = Stamp("maple-fill", f'<path d="{_lobe}" stroke="none"/>', line("M0 0V-42", 1.5))
_LOBES = ((0.55, -146), (0.55, 146), (0.85, -100), (0.85, 100), (1, -50), (1, 50), (1.1, 0))
maple = Stamp(
    "maple",
    line("M0 0Q-2 24 6 40", 2.5),
    # Outlines first and fills over them, so that the lobes join into one leaf.
    '<g stroke-width="4">',
    *(_maple_lobe(0, 0, size, turn) for size, turn in _LOBES),
    "</g>",
    *(_maple_fill(0, 0, size, turn) for size, turn in _LOBES),
)

paulownia_leaf = Stamp(
    "paulownia-leaf",
    shape(
        "M0 -44C-20 -68 -56 -70 -74 -50C-96 -40 -98 -12 -92 8C-90 24 -94 38 -102 50C-78 62 -56 52 -42 58"
        "C-24 62 -10 70 0 86C10 70 24 62 42 58C56 52 78 62 102 50C94 38 90 24 92 8C98 -12 96 -40 74 -50"
        "C56 -70 20 -68 0 -44Z"
    ),
)
_bell = Stamp(
    "bell",
    shape(
        "M0 -27Q5 -14 10 -13Q14 -9 26 -8Q16 1 15 5Q13 10 16 22Q4 16 0 16Q-4 16 -16 22"
        "Q-13 10 -15 5Q-16 1 -26 -8Q-14 -9 -10 -13Q-5 -14 0 -27Z",
        BLUE,
    ),
    disc(0, 0, 5, WHITE),
)


def paulownia_spike(curve: str, pairs: int) -> str:
    """Black buds above one blue flower."""
    at = spot(curve, 0.25)
    return spray(curve, pairs, bud, 0.85, 58, start=0.5) + _bell(at.x, at.y, 1.1, at.turn)


_willow_leaf = Stamp("willow-leaf", shape("M0 0C-7 -20 -6 -46 0 -74C1 -46 6 -20 0 0Z"))


def willow(curve: str, width: int, side: int) -> str:
    """A hanging bough, with leaves on one side."""
    leaves = (
        _willow_leaf(at.x, at.y, 0.5 + width / 55, at.turn + side * 30) for at in spots(curve, 6, 0.1, 0.75)
    )
    return "\n".join([*leaves, blade(curve, width)])
