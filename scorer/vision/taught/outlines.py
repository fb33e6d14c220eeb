"""Finds the outline of every card of a laid-out deck.

Strange art may make the finder miss a card or see it in pieces. So its boxes only propose places, and the
deck's own rim decides among them.
"""

import itertools

import numpy as np

from scorer.vision.boxes import areas, shared_areas, sides
from scorer.vision.finder import Finder, Pyramid
from scorer.vision.taught.rims import on_their_rims, reshaped

_FAINT, _PLAIN = 0.15, 0.6  # the finder's scores
_GOOD_RIM = 0.6
_ALONE = 1.6  # lengths of a card from the nearest other


def card_outlines(pixels: np.ndarray, finder: Finder) -> np.ndarray:
    """Each card's corners, clockwise and starting along a short side. A covered card is outlined whole."""
    boxes, scores = _boxes(pixels, finder)
    if not len(boxes):
        return boxes
    plain = scores > min(_PLAIN, 0.8 * scores.max())
    sizes = areas(boxes) / areas(reshaped(boxes, boxes, plain))
    whole = plain & (np.abs(np.log(sizes)) <= max(0.15, np.abs(np.log(sizes[plain])).min()))
    usual = reshaped(boxes, boxes, whole)[whole]
    small, frame = sizes < 1.7, np.array(pixels.shape[1::-1])
    boxes, plain, whole = boxes[small], plain[small], whole[small]
    proposals = [*(_proposals(box, usual, frame) for box in boxes), *_empty_places(usual, boxes)[:, None]]
    starts = np.cumsum([0, *map(len, proposals)])
    trusted = np.isin(np.arange(starts[-1]), starts[: len(boxes)][whole])
    outlines, fits = on_their_rims(pixels, np.concatenate(proposals), trusted)
    best = [start + fits[start:end].argmax() for start, end in itertools.pairwise(starts)]
    outlines, fits, usual_fit = outlines[best], fits[best], np.median(fits[trusted])
    # A card that the finder plainly saw needs no good rim, for it may be covered, unless it lies far off.
    seen = np.pad(plain, (0, len(best) - len(plain)))
    near = _distances(outlines.mean(axis=1)).min(axis=1) < _ALONE * sides(outlines)[1]
    cards = (fits > _GOOD_RIM) | (seen & (near | (fits > 0.5 * usual_fit)))
    return outlines[_apart(outlines, fits, cards, most_shared=0.7)]


def _boxes(pixels: np.ndarray, finder: Finder) -> tuple[np.ndarray, np.ndarray]:
    """The corners and scores of two looks. Of two boxes on one card, the more card-sized stays."""
    picture = Pyramid(pixels)
    first, _ = finder.find(picture)
    if not (first.scores > _PLAIN).any():
        return first.corners[:0], first.scores[:0]
    second = finder.look_closely(picture, first, zoom=0.85)
    boxes = np.concatenate([first.corners, second.corners])
    scores = np.concatenate([first.scores, second.scores])
    oddness = np.abs(np.log(areas(boxes) / np.median(areas(first.leading()))))
    kept = _apart(boxes, scores - 0.5 * oddness, scores > _FAINT)
    return boxes[kept], scores[kept]


def _proposals(box: np.ndarray, usual: np.ndarray, frame: np.ndarray) -> np.ndarray:
    """The box itself. Where it is small or askew, also cards that lie as its neighbours do and cover it."""
    centre = box.mean(axis=0)
    near = usual[np.argsort(np.linalg.norm(usual.mean(axis=1) - centre, axis=1))[:5]]
    axes = near[:, [1, 3]] - near[:, :1]
    axes = np.median(axes * np.where(axes[:, 1] @ axes[0, 1] < 0, -1, 1)[:, None, None], axis=0)
    local = (box - centre) @ np.linalg.inv(axes)
    slack, lean = 1 - np.ptp(local, axis=0), abs(local[3, 0] - local[0, 0])
    if slack.max() < 0.12 and lean < 0.15:
        return box[None]
    shifts = np.array(list(itertools.product(*((-room, room) if room > 0.12 else (0,) for room in slack))))
    square = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
    cards = centre + (square + shifts[:, None]) / 2 @ axes
    # The rest of a card at the photo's edge lies beyond that edge, where no rim can vouch for it.
    beyond = np.maximum(-cards, cards - frame).max(axis=(1, 2))
    if beyond.max() > 0.1 * np.linalg.norm(axes[0]):
        return cards[[beyond.argmax()]]
    return np.concatenate([box[None], cards])


def _empty_places(cards: np.ndarray, taken: np.ndarray) -> np.ndarray:
    across = cards[:, 1] - cards[:, 0]
    pitch = min(1.04 * float(np.median(_distances(cards.mean(axis=1)).min(axis=1) / sides(cards)[0])), 2.0)
    places = np.concatenate([cards + side * pitch * across[:, None] for side in (1, -1)])
    free = shared_areas(places, taken).sum(axis=1) < 0.2 * areas(places)
    return places[_apart(places, np.zeros(len(places)), free)]


def _distances(points: np.ndarray) -> np.ndarray:
    return np.linalg.norm(points[:, None] - points, axis=2) + np.diag(np.full(len(points), np.inf))


def _apart(
    boxes: np.ndarray, merits: np.ndarray, allowed: np.ndarray, most_shared: float = 0.45
) -> np.ndarray:
    """The best of the allowed boxes that do not cover each other."""
    shared, area = shared_areas(boxes, boxes), areas(boxes)
    kept: list[int] = []
    for index in np.argsort(-merits, kind="stable"):
        if allowed[index] and (shared[index, kept] < most_shared * np.minimum(area[index], area[kept])).all():
            kept.append(index)
    return np.array(kept, int)
