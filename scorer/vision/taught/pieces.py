"""Joins the pieces of a card that the finder cut in two, as it may along a long line in strange art."""

from collections.abc import Callable

import cv2
import numpy as np

from scorer.vision.boxes import areas, corners_of, shared_areas
from scorer.vision.finder import Boxes
from scorer.vision.taught.matching import Matcher

Cut = Callable[[np.ndarray], np.ndarray]

_FAINT = 0.2  # the finder's score
_LARGEST_CARD = 0.8  # in squares of the usual length of a card
_GOOD_FIT = 1.2
# Two cards side by side have a rim between them, so that one face fits both worse than it fits its own.
_MOST_LOSS = 0.35


def joined(boxes: Boxes, cut: Cut, matcher: Matcher) -> Boxes:
    """Two neighbours become one box where one face explains both together."""
    pairs, unions = _neighbours(boxes)
    if not len(pairs):
        return boxes
    together = matcher.misfits(cut(unions), thorough=False).min(axis=1)
    corners, scores, used = boxes.corners.copy(), boxes.scores.copy(), set[int]()
    kept = np.ones(len(boxes), bool)
    for index in np.argsort(together)[: (together < _GOOD_FIT).sum()]:
        first, second = pair = pairs[index].tolist()
        if used.intersection(pair):
            continue
        if together[index] - matcher.misfits(cut(corners[pair])).min() < _MOST_LOSS:
            corners[first], scores[first], kept[second] = unions[index], scores[pair].max(), False
            used.update(pair)
    return boxes if kept.all() else joined(Boxes(corners, scores)[kept], cut, matcher)


def _neighbours(boxes: Boxes) -> tuple[np.ndarray, np.ndarray]:
    """The pairs that fill a rectangle no larger than a card, and those rectangles."""
    centres, area = boxes.corners.mean(axis=1, keepdims=True), areas(boxes.corners)
    grown = centres + (boxes.corners - centres) * 1.15
    seen = boxes.scores > _FAINT
    largest = _LARGEST_CARD * boxes.card_length() ** 2
    pairs, unions = [], []
    for pair in np.argwhere(np.triu(shared_areas(grown, grown) > 0, 1) & seen & seen[:, None]):
        (x, y), (width, height), degrees = cv2.minAreaRect(boxes.corners[pair].reshape(-1, 2))
        if width * height < min(largest, 1.35 * area[pair].sum()):
            pairs.append(pair)
            unions.append(corners_of(x, y, width, height, np.radians(degrees)))
    return np.array(pairs), np.array(unions)
