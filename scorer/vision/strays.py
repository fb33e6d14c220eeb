"""Leaves out what only looks like a card: the print on the deck's box, or a patch of a patterned cloth.

Such a thing lies apart from the cards, has no clear name, and is often of another size.
"""

import numpy as np

from scorer.cards import CODES, JOKERS
from scorer.vision.boxes import sides
from scorer.vision.spacing import Spacing, card_width

_IS_JOKER = np.array([code in JOKERS for code in CODES])
_CLEAR, _VAGUE = 0.9, 0.5  # the chance of a name
_LEAST_CLEAR_CARDS = 3
_APART, _FAR = 0.3, 2.0  # card widths
_LENGTHS = (0.45, 1.4)  # over that of the nearest clear cards
_FAMILIAR = 0.6  # the share of cards that are clear


def without_strays(
    boxes: np.ndarray, chances: np.ndarray, unread: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The indices of the `boxes` that are cards, and the boxes that remain `unread`.

    A stray of a card's size becomes an unread box, so that a spoiled card is never dropped without a word.
    """
    is_joker = np.pad(_IS_JOKER[chances.argmax(axis=1)], (0, len(unread)))
    best = np.maximum(chances.max(axis=1), chances[:, _IS_JOKER].sum(axis=1))
    named = np.pad(best, (0, len(unread)))
    # Any strange print passes for a joker, so a joker vouches for nothing near it.
    clear = (named > _CLEAR) & ~is_joker
    if clear.sum() < _LEAST_CLEAR_CARDS:
        return np.arange(len(boxes)), unread
    everything = np.concatenate([boxes, unread]).astype(np.float32)
    gaps = Spacing.of(everything, card_width(everything[clear])).gaps[:, clear]
    apart, far = gaps.min(axis=1) > _APART, gaps.min(axis=1) > _FAR
    long = sides(everything)[1]
    length = long / long[clear][np.argsort(gaps, axis=1)[:, :_LEAST_CLEAR_CARDS]].max(axis=1)
    dropped = (apart & (length < _LENGTHS[0])) | (far & (length > _LENGTHS[1]))
    doubtful = np.where(is_joker, far | (apart & (named < _CLEAR)), apart & (named < _VAGUE))
    # In a deck with its own art every name is vague, and then vagueness says nothing.
    nameless = doubtful & (clear[: len(boxes)].mean() > _FAMILIAR)
    is_card = (np.arange(len(everything)) < len(boxes)) & ~nameless
    return np.flatnonzero(is_card & ~dropped), everything[~is_card & ~dropped]
