"""Turns a run of frames into the few moments that are worth telling."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from scorer.vision.detections import Detection
from scorer.vision.feed.steadying import Feed, Glance


def changes(
    feed: Feed, frames: Iterable[tuple[np.ndarray, float]], name: str
) -> Iterator[tuple[float, Detection]]:
    """The pile and its time, whenever it settles on other cards than were last told, or on more unread.

    Where the frames end on something new, that is told too, with its doubts.
    """
    told: Counter[str] = Counter()
    glance, at, told_unread, silent = None, 0.0, 0, True
    for pixels, at in frames:
        glance = feed.see(pixels, at)
        unread = sum(mark.card is None for mark in glance.marks)
        if glance.settled and (_codes(glance) != told or unread > told_unread):
            told, told_unread, silent = _codes(glance), unread, False
            yield at, feed.reading(name)[0]
    if glance and (silent or (glance.cards and _codes(glance) != told)):
        yield at, feed.reading(name)[0]


def _codes(glance: Glance) -> Counter[str]:
    return Counter(card.card for card in glance.cards)
