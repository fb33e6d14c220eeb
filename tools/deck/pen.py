"""The inks, and the few SVG shapes that every drawing is made of. Angles are degrees, clockwise."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

BLACK = "#141112"
WHITE = "#fffdf7"
RED = "#e3201b"
DARK_RED = "#a81210"
PINK = "#fbc4b8"
YELLOW = "#fbcb14"
BLUE = "#1668c4"
GREEN = "#12854f"

# A month's four pictures by kind, where the two plain pi are `pi.a` and `pi.b`.
Pictures = dict[str, list[str]]

_STAMPS: dict[str, str] = {}


class Spot(NamedTuple):
    """A place on a curve, and how far to turn an upright shape so that it points along the curve."""

    x: float
    y: float
    turn: float

    def towards(self, distance: float, turn: float) -> tuple[float, float]:
        angle = math.radians(self.turn + turn)
        return self.x + distance * math.sin(angle), self.y - distance * math.cos(angle)

    def step(self, distance: float, turn: float = 0) -> str:
        """The same as `towards`, written for a path."""
        return " ".join(str(round(number)) for number in self.towards(distance, turn))


def shape(path: str, ink: str = BLACK) -> str:
    """A filled shape with the black outline that all of the print has."""
    return f'<path d="{path}" fill="{ink}"/>'


def patch(path: str, ink: str) -> str:
    """A filled shape with no outline."""
    return f'<path d="{path}" fill="{ink}" stroke="none"/>'


def line(path: str, width: float = 2, ink: str = BLACK) -> str:
    return f'<path d="{path}" stroke="{ink}" stroke-width="{width:g}"/>'


def cord(path: str, width: float, ink: str) -> str:
    """A coloured line with a black outline."""
    return line(path, width + 4) + line(path, width, ink)


def disc(x: float, y: float, radius: float, ink: str = BLACK) -> str:
    return f'<circle cx="{x:g}" cy="{y:g}" r="{radius:g}" fill="{ink}"/>'


def _transform(x: float, y: float, size: float, turn: float, mirror: bool) -> str:
    steps = [f"translate({round(x)} {round(y)})"] if x or y else []
    if round(turn):
        steps.append(f"rotate({round(turn)})")
    if mirror or size != 1:
        steps.append(f"scale({-size:.2f} {size:.2f})" if mirror else f"scale({size:.2f})")
    return f' transform="{" ".join(steps)}"' if steps else ""


def group(
    *parts: str, x: float = 0, y: float = 0, size: float = 1, turn: float = 0, mirror: bool = False
) -> str:
    return "\n".join([f"<g{_transform(x, y, size, turn, mirror)}>", *parts, "</g>"])


class Stamp:
    """A shape that a file holds once and uses many times. Parts with no ink take that of each use."""

    def __init__(self, name: str, *parts: str) -> None:
        self.name = name
        _STAMPS[name] = f'<g id="{name}">{"".join(parts)}</g>'

    def __call__(self, x: float = 0, y: float = 0, size: float = 1, turn: float = 0, ink: str = "") -> str:
        fill = f' fill="{ink}"' if ink else ""
        return f'<use href="#{self.name}"{_transform(x, y, size, turn, False)}{fill}/>'

    def ring(self, count: int, size: float = 1, turn: float = 0, inks: tuple[str, ...] = ("",)) -> str:
        return "".join(self(0, 0, size, turn + 360 * n / count, inks[n % len(inks)]) for n in range(count))


def uninked(path: str) -> str:
    return f'<path d="{path}"/>'


def _points(curve: str) -> list[complex]:
    return [complex(int(x), int(y)) for x, y in re.findall(r"(-?\d+) (-?\d+)", curve)]


def spot(curve: str, share: float) -> Spot:
    """The spot a share of the way along one cubic curve, written `M x y C x y x y x y`."""
    points = _points(curve)
    while len(points) > 2:
        points = [a + (b - a) * share for a, b in pairwise(points)]
    heading = points[1] - points[0]
    place = points[0] + heading * share
    return Spot(place.real, place.imag, math.degrees(math.atan2(heading.real, -heading.imag)))


def spots(curve: str, count: int, start: float = 0, end: float = 1) -> list[Spot]:
    return [spot(curve, start + (end - start) * n / (count - 1)) for n in range(count)]


def fringe(curve: str, count: int, length: float, turn: float, width: float = 2, ink: str = BLACK) -> str:
    """Short strokes that stand on a curve: needles, bristles, hatching."""
    return line("".join(f"M{at.step(0)} {at.step(length, turn)}" for at in spots(curve, count)), width, ink)


def blade(curve: str, width: float, ink: str = BLACK) -> str:
    """A brush stroke that swells and ends in a point: a long leaf, a twig, a plume."""
    root, low, high, tip = spots(curve, 4)
    pulls = [
        Spot(pull.real, pull.imag, at.turn) for pull, at in zip(_points(curve)[1:3], (low, high), strict=True)
    ]
    left, right = ([pull.step(width * 0.6, side) for pull in pulls] for side in (-90, 90))
    return shape(
        f"M{root.step(width / 4, -90)}C{left[0]} {left[1]} {tip.step(0)}"
        f"C{right[1]} {right[0]} {root.step(width / 4, 90)}Z",
        ink,
    )


def _stamps_in(drawing: str) -> Iterator[str]:
    for name in dict.fromkeys(re.findall(r'href="#([\w-]+)"', drawing)):
        yield from _stamps_in(_STAMPS[name])
        yield name


def document(width: int, height: int, *parts: str) -> str:
    body = "\n".join(parts)
    names = list(dict.fromkeys(_stamps_in(body)))
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}">',
            *(["<defs>", *(_STAMPS[name] for name in names), "</defs>"] if names else []),
            f'<g fill="none" stroke="{BLACK}" stroke-width="2" '
            'stroke-linecap="round" stroke-linejoin="round">',
            body,
            "</g>",
            "</svg>\n",
        ]
    )
