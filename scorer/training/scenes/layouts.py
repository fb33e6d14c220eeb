"""Where players put their cards. A place is (x, y, angle) in card widths; later cards lie on top."""

import numpy as np
from numpy.random import Generator

LAYOUTS = ("spread", "overlapped", "tight", "fans", "stacks", "heap", "scan", "mixed")
_ROW_STEPS = {"spread": (1.02, 1.35), "overlapped": (0.55, 0.9), "tight": (0.3, 0.56)}


def lay_out(rng: Generator, layout: str, count: int, height: float) -> np.ndarray:
    """Places for `count` cards that are `height` widths tall, centred on the origin."""
    if count == 0:
        return np.zeros((0, 3))
    if layout == "scan":
        columns, index = max(1, round(np.sqrt(count * height))), np.arange(count)
        gap = rng.choice([0, rng.uniform(0, 0.15)])
        places = np.column_stack(
            [index % columns * (1 + gap), index // columns * (height + gap), np.zeros(count)]
        )
    elif layout == "heap":
        places = _heap(rng, count)
    else:
        places = _groups(rng, layout, count, height)
    places[:, :2] -= (places[:, :2].min(axis=0) + places[:, :2].max(axis=0)) / 2
    return places


def outlines(places: np.ndarray, height: float) -> np.ndarray:
    """Each card's four corners, clockwise from its top left."""
    unit = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]]) * (1, height)
    cos, sin = np.cos(places[:, 2:]), np.sin(places[:, 2:])
    turned = np.stack([unit[:, 0] * cos - unit[:, 1] * sin, unit[:, 0] * sin + unit[:, 1] * cos], axis=-1)
    return turned + places[:, None, :2]


def _heap(rng: Generator, count: int) -> np.ndarray:
    apart, turn = rng.uniform(0.8, 1.7), rng.choice([0.3, 3.0])
    reach = np.sqrt(count) * apart * 0.6
    spots = [rng.uniform(-reach, reach, 2)]
    while len(spots) < count:
        spot = rng.uniform(-reach, reach, 2)
        if np.linalg.norm(np.array(spots) - spot, axis=1).min() > apart:
            spots.append(spot)
        reach *= 1.002
    return np.column_stack([np.array(spots), rng.normal(0, turn, count)])


def _groups(rng: Generator, layout: str, count: int, height: float) -> np.ndarray:
    """Groups of cards in lines, as gwang, yul, tti and pi are kept."""
    line_width = np.sqrt(count) * rng.uniform(1.0, 1.9)
    untidy = rng.choice([0.2, 0.6, 1.0, 1.8])
    shingled = (
        layout in ("overlapped", "mixed") and rng.random() < 0.2
    )  # each line covers the foot of the last
    groups, x, top, bottom = [], 0.0, 0.0, 0.0
    while count:
        size = min(count, int(rng.choice([1, 2, 3, 4, 5, 5, 5, 6, 7, 10])))
        kind = str(rng.choice(LAYOUTS[:5])) if layout == "mixed" else layout
        group = _group(rng, kind, size, height)
        group += rng.normal(0, untidy, group.shape) * (0.015, 0.045, 0.03)
        corners = outlines(group, height).reshape(-1, 2)
        low, extent = corners.min(axis=0), np.ptp(corners, axis=0)
        if x and x + extent[0] > line_width:
            x, top = (
                rng.uniform(0, 0.4),
                bottom + (-rng.uniform(0.2, 0.7) if shingled else rng.uniform(-0.05, 0.35)),
            )
        group[:, :2] += (x, top) - low
        x, bottom = x + extent[0] + rng.uniform(0, 0.6), max(bottom, top + extent[1])
        groups.append(group)
        count -= size
    return np.concatenate(groups)


def _group(rng: Generator, kind: str, size: int, height: float) -> np.ndarray:
    zeros, side = np.zeros(size), 1 if rng.random() < 0.7 else -1
    if kind == "fans":
        radius = rng.uniform(1.3, 4)
        turns = (np.arange(size) - (size - 1) / 2) * side * min(rng.uniform(0.42, 0.75) / radius, 3.0 / size)
        return np.column_stack([np.sin(turns) * radius, -np.cos(turns) * radius, turns])
    if kind == "stacks":
        down = np.cumsum(rng.uniform(0.3, 0.7) + rng.normal(0, 0.025, size)) * height
        return np.column_stack(
            [np.arange(size) * rng.choice([0, 0, rng.normal(0, 0.15)]), down * side, zeros]
        )
    low, high = _ROW_STEPS[kind]
    steps = rng.uniform(low, high, size if rng.random() < 0.6 else 1) + zeros
    slope = rng.choice([0, 0, rng.normal(0, 0.1)])
    return np.column_stack([np.cumsum(steps) * side, np.arange(size) * slope, zeros])
