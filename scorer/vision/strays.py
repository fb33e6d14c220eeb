"""Leaves out what only looks like a card: the print on the deck's box, or a patch of a patterned cloth.

Such a thing lies apart from the cards, has no clear name, and is seldom of a card's size and shape.
"""

import numpy as np

from scorer.cards import CODES, JOKERS
from scorer.vision.boxes import sides
from scorer.vision.spacing import Spacing, card_width

_IS_JOKER = np.array([code in JOKERS for code in CODES])
_CLEAR, _VAGUE = 0.9, 0.5  # the chance of a name
_LEAST_CLEAR_CARDS = 3
_APART, _FAR = 0.3, 2.0  # card widths
_LENGTHS = (0.7, 1.3)  # over that of the nearest clear cards
_SHAPES = (0.45, 0.9)  # width over length; a card that lies apart shows whole


def without_strays(
    boxes: np.ndarray, chances: np.ndarray, unread: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The indices of the `boxes` that are cards, and the boxes that remain `unread`.

    A stray of a card's size becomes an unread box, so that a spoiled card is never dropped without a word.
    """
    best = np.maximum(chances.max(axis=1, initial=0), chances[:, _IS_JOKER].sum(axis=1))
    named = np.concatenate([best, np.zeros(len(unread))])
    clear = named > _CLEAR
    if clear.sum() < _LEAST_CLEAR_CARDS:
        return np.arange(len(boxes)), unread
    everything = np.concatenate([boxes, unread]).astype(np.float32)
    short, long = sides(everything)
    gaps = Spacing.of(everything, card_width(everything[clear])).gaps
    np.fill_diagonal(gaps, np.inf)
    nearest = np.argsort(gaps[:, clear], axis=1)[:, :_LEAST_CLEAR_CARDS]
    length, shape = long / long[clear][nearest].max(axis=1), short / long
    card_like = (length > _LENGTHS[0]) & (length < _LENGTHS[1]) & (shape > _SHAPES[0]) & (shape < _SHAPES[1])
    # Vague cards that overlap each other are a row of the pile, however far they lie from a clear one.
    in_row = ((gaps < _APART) & (length > _LENGTHS[0]) & (length < _LENGTHS[1])).any(axis=1) & (length > 0.55)
    to_clear = gaps[:, clear].min(axis=1)
    apart = (to_clear > _APART) & ~(in_row & (to_clear < _FAR))
    dropped = apart & ~card_like & (~clear | (to_clear > _FAR))
    # In a deck with its own art every name is vague, and then vagueness says nothing.
    nameless = apart & (named < _VAGUE) & (clear[: len(boxes)].mean() > 0.6)
    is_card = (np.arange(len(everything)) < len(boxes)) & ~nameless
    return np.flatnonzero(is_card & ~dropped), everything[~is_card & ~dropped]
