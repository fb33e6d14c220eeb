"""Joins the pieces of a card that the finder cut in two, as it may along a long line in strange art."""

from collections.abc import Callable

import numpy as np

from scorer.vision.finder import Boxes
from scorer.vision.judging import neighbours
from scorer.vision.taught.matching import Matcher

Cut = Callable[[np.ndarray], np.ndarray]

_GOOD_FIT = 1.2
# Two cards side by side have a rim between them, so that one face fits both worse than it fits its own.
_MOST_LOSS = 0.35


def joined(boxes: Boxes, cut: Cut, matcher: Matcher) -> Boxes:
    """Two neighbours become one box where one face explains both together."""
    pairs, unions = neighbours(boxes)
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
