"""Intersects convex polygons. A photo needs hundreds, and each is quicker here than through OpenCV.js."""

from collections.abc import Sequence

Polygon = Sequence[Sequence[float]]


def intersection(first: Polygon, second: Polygon) -> tuple[float, Polygon]:
    """Gives the area and the corners of what both cover. Each may run either way round."""
    if not (turn := _signed_area(second)):
        return 0.0, []
    for (x, y), (next_x, next_y) in zip(second, [*second[1:], second[0]], strict=True):
        across, down = (next_x - x) * turn, (next_y - y) * turn
        first = _inner_part(first, [across * (py - y) - down * (px - x) for px, py in first])
    return abs(_signed_area(first)), first


def _inner_part(corners: Polygon, depths: list[float]) -> Polygon:
    """Keeps what lies inside a line, given how far inside it each corner is."""
    kept: list[Sequence[float]] = []
    for index, depth in enumerate(depths):
        if (depth < 0) != (depths[index - 1] < 0):
            (x, y), (last_x, last_y) = corners[index], corners[index - 1]
            share = depth / (depth - depths[index - 1])
            kept.append((x + share * (last_x - x), y + share * (last_y - y)))
        if depth >= 0:
            kept.append(corners[index])
    return kept


def _signed_area(corners: Polygon) -> float:
    return sum(corners[at - 1][0] * y - x * corners[at - 1][1] for at, (x, y) in enumerate(corners)) / 2
