"""Splits the detection of a whole table into piles, by an area that people drew for each player."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from scorer.problems import N_, Problem
from scorer.vision.boxes import areas as areas_of
from scorer.vision.boxes import shared_areas, sides
from scorer.vision.detections import Detection
from scorer.vision.doubts import warning_at
from scorer.vision.feed.advice import cut_off
from scorer.vision.feed.tracks import wholly_inside

Area = tuple[float, float, float, float]  # left, top, right, bottom, as fractions of the picture

_NEIGHBOUR = 1.2  # card lengths between the middles of two cards that may lie in one pile
_ON_THE_LINE = N_("A card lies on the edge of this area, or just outside it. Check whose it is.")


def split_by_areas(table: Detection, areas: Mapping[int, Area]) -> dict[int, Detection]:
    """Gives each seat's cards and warnings. A card goes to the area that holds most of it, or to nobody."""
    size = np.array([table.width, table.height])
    outlines = np.array([_outline(area) * size for area in areas.values()]).reshape(-1, 4, 2)
    boxes = np.array([card.corners for card in table.cards]).reshape(-1, 4, 2)
    shares = shared_areas(boxes, outlines) / np.maximum(areas_of(boxes), 1)[:, None]
    owners = np.column_stack([shares, np.full(len(boxes), 0.5)]).argmax(axis=1)
    piles = {}
    for column, seat in enumerate(areas):
        mine = owners == column
        warnings = [each for each in table.warnings if _concerns(each, outlines[column])]
        warnings += _on_the_line(boxes, shares, column, mine, nobodys=owners == len(areas))
        # A photo names only one cut card on each side, which may be another player's.
        if not any(warning.code == "cut-off" for warning in warnings):
            warnings += [cut_off(box) for box in boxes[mine] if not wholly_inside(box, size)][:1]
        cards = tuple(card for card, kept in zip(table.cards, mine, strict=True) if kept)
        piles[seat] = Detection(table.photo, table.width, table.height, cards, tuple(warnings))
    return piles


def cut_out(pile: Detection, pixels: np.ndarray) -> tuple[Detection, np.ndarray]:
    """Cuts a pile that has cards, and the table's picture, down to where the pile lies."""
    places = [card.corners for card in pile.cards]
    places += [warning.details["corners"] for warning in pile.warnings if "corners" in warning.details]
    scale = np.array(pixels.shape[1::-1]) / (pile.width, pile.height)
    boxes = np.array(places) * scale
    border = 0.3 * np.median(sides(boxes)[1]) + 1
    low = np.maximum(boxes.min(axis=(0, 1)) - border, 0).astype(int)
    high = (boxes.max(axis=(0, 1)) + border).astype(int)
    picture = np.ascontiguousarray(pixels[low[1] : high[1], low[0] : high[0]])
    moved = iter((boxes - low).round().astype(int).tolist())
    cards = tuple(replace(card, corners=tuple(map(tuple, next(moved)))) for card in pile.cards)
    warnings = tuple(
        replace(each, details={**each.details, "corners": next(moved)}) if "corners" in each.details else each
        for each in pile.warnings
    )
    return Detection(pile.photo, picture.shape[1], picture.shape[0], cards, warnings), picture


def _outline(area: Area) -> np.ndarray:
    left, top, right, bottom = area
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]])


def _concerns(warning: Problem, outline: np.ndarray) -> bool:
    if warning.code == "several-piles":  # the areas have answered that
        return False
    if "corners" not in warning.details:
        return True
    return bool(shared_areas(np.array([warning.details["corners"]]), outline[None])[0, 0] > 0)


def _on_the_line(
    boxes: np.ndarray, shares: np.ndarray, column: int, mine: np.ndarray, nobodys: np.ndarray
) -> Iterator[Problem]:
    """Warns of the first card that the area takes in part, shares with another, or leaves out of its rows."""
    centres, share = boxes.mean(axis=1), shares[:, column]
    apart = np.linalg.norm(centres[:, None] - centres[mine], axis=2) / sides(boxes[mine])[1]
    taken_in_doubt = mine & ((share < 0.7) | (shares.sum(axis=1) - share > 0.3))
    left_in_doubt = ~mine & ((share > 0.3) | (nobodys & (apart < _NEIGHBOUR).any(axis=1)))
    for box in boxes[taken_in_doubt | left_in_doubt][:1]:
        yield warning_at("on-the-line", _ON_THE_LINE, box)
