"""What is neither plant nor creature: ribbons, clouds, the curtain, the bridge, the cup and the storm."""

from tools.deck.lettering import CHEONG, DAN, HONG, LONG_LIFE
from tools.deck.pen import (
    BLACK,
    BLUE,
    DARK_RED,
    RED,
    WHITE,
    YELLOW,
    cord,
    disc,
    fringe,
    group,
    line,
    shape,
    spots,
)


def ribbon(x: int, y: int, ink: str = RED, word: tuple[str, ...] = (), mirror: bool = False) -> str:
    """A paper strip whose foot swings to the right, or to the left when mirrored."""
    side = -1 if mirror else 1
    strip = "M-44 -116L20 -120C18 -40 30 44 62 108L0 120C-32 50 -44 -36 -44 -116Z"
    letters = (
        group(
            line(letter, 5.5, WHITE if ink == BLUE else BLACK),
            x=side * across,
            y=down,
            size=1.08,
            turn=-side * lean,
        )
        for letter, (across, down, lean) in zip(word, ((-9, -54, 4), (7, 38, 14)), strict=False)
    )
    return group(group(line(strip, 7, WHITE), shape(strip, ink), mirror=mirror), *letters, x=x, y=y)


def hongdan(x: int, y: int, mirror: bool = False) -> str:
    return ribbon(x, y, RED, (HONG, DAN), mirror)


def cheongdan(x: int, y: int, mirror: bool = False) -> str:
    return ribbon(x, y, BLUE, (CHEONG, DAN), mirror)


def cloud(mirror: bool = False) -> str:
    """The red cloud that hangs in a top corner of many yul: the right, unless mirrored."""
    return group(
        shape(
            "M56 0C50 24 72 36 88 30C94 50 122 52 134 42C146 62 174 62 184 52C196 72 226 72 240 60V0Z", RED
        ),
        line(
            "M88 30q2 -10 14 -8M134 42q0 -14 16 -12q8 4 2 10"
            "M184 52q-2 -16 16 -16q10 4 4 12M164 22q14 -8 28 0",
            1.8,
        ),
        x=240 if mirror else 0,
        mirror=mirror,
    )


def curtain() -> str:
    rail = "M0 178C70 212 170 212 240 180"
    return group(
        shape(f"{rail}V372H0Z"),
        shape("M0 284C70 322 170 322 240 288V340C170 372 70 372 0 336Z", RED),
        line("M0 296C70 334 170 334 240 300", 3, YELLOW),
        cord(rail, 11, WHITE),
        fringe("M0 172C70 206 170 206 240 174", 13, 12, 90, 7, BLUE),
        *(
            group(line("M0 0v16", 3, YELLOW), shape("M-8 14H8L10 36H-10Z", RED), x=at.x, y=at.y + 8)
            for at in spots(rail, 6, 0.14, 0.86)
        ),
    )


def water(top: int) -> str:
    ripples = "".join(f"M{(y * 7) % 50} {y}h70m22 0h110" for y in range(top + 10, 360, 11))
    return shape(f"M0 {top}H240V372H0Z", BLUE) + line(ripples, 1.6)


def bridge() -> str:
    posts = ((44, 262), (178, 246), (116, 316), (196, 312))
    return group(
        shape("M0 262L30 242L190 352L140 372Z", YELLOW),
        line("M14 253L166 362"),
        shape("M20 336L176 226L214 248L52 366Z", YELLOW),
        line("M32 346L189 233M42 356L202 241"),
        *(
            group(
                shape("M-12 0V44Q0 52 12 44V0Z", YELLOW),
                shape("M-12 0a12 8 0 0 0 24 0a12 8 0 0 0 -24 0Z", RED),
                x=x,
                y=y,
            )
            for x, y in posts
        ),
    )


def cup() -> str:
    return group(
        shape("M-22 44L-26 62Q0 70 26 62L22 44Z", DARK_RED),
        shape("M-68 0C-56 70 56 70 68 0Z", DARK_RED),
        f'<ellipse rx="68" ry="42" fill="{RED}"/>',
        f'<ellipse rx="60" ry="35" stroke="{YELLOW}" stroke-width="3"/>',
        group(line(LONG_LIFE, 4.2), size=1.12),
        x=152,
        y=222,
        turn=20,
    )


def storm() -> str:
    """A black gate in red rain, with the thunder god's drum at its foot."""
    return group(
        shape("M0 0H240V372H0Z", RED),
        shape("M0 66L44 72V270L0 250ZM88 74L206 66V312L88 256Z"),
        line("M0 54L240 48M0 36L110 14M40 44L170 12M110 44L226 14M54 72V276M78 74V262M217 66V320", 3),
        line("M66 84l-6 22l12 12l-12 24l12 14l-12 24l12 14l-12 24l8 22", 3),
        line("M0 268L200 372M70 268L240 348M0 296L130 366", 4),
        fringe("M92 282C130 300 170 318 214 340", 12, 24, 70),
        disc(66, 284, 25, RED),
        line("M66 284c-8 -8 4 -18 12 -8c8 14 -10 26 -22 16c-10 -10 -4 -22 2 -24", 3),
    )
