"""Decides which of the finder's boxes are cards, with the namer's help."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from scorer.cards import CODES, COPIES, month_of
from scorer.vision.boxes import areas, corners_of, enlarged, overlaps, shared_areas, sides
from scorer.vision.finder import Boxes
from scorer.vision.namer import CLASSES
from scorer.vision.sorting import weighed_by_neighbours

Name = Callable[[np.ndarray], np.ndarray]  # from corners to the chances of CLASSES

_FIRM_BOX, _PLAIN_BOX, _LIKELY_BOX, _POSSIBLE_BOX = 0.75, 0.62, 0.45, 0.2  # the finder's scores
_PLAIN_NAME = 0.9
_LARGEST_CARD = 0.8  # in squares of the usual length of a card
_MOST_UNREAD = 4


@dataclass(frozen=True)
class Judgement:
    corners: np.ndarray
    chances: np.ndarray
    plain: np.ndarray  # false where the box itself is in doubt
    unread: np.ndarray  # corners of what looks like a card, but has no name


def with_second_opinion(close: Boxes, survey: Boxes) -> Boxes:
    """The close look's boxes, and as possible cards those of the survey that it did not see."""
    unseen = overlaps(survey.corners, close.corners).max(axis=1, initial=0) < 0.4
    return _with_possible(close, survey.corners[(survey.scores > _LIKELY_BOX) & unseen])


def _with_possible(boxes: Boxes, corners: np.ndarray) -> Boxes:
    scores = np.concatenate([boxes.scores, np.full(len(corners), _POSSIBLE_BOX + 0.01)])
    return Boxes(np.concatenate([boxes.corners, corners]), scores)


def _gaps(boxes: Boxes) -> np.ndarray:
    """The spaces between neighbours in a row that a card could fill, and that no box explains."""
    seen = boxes.corners[boxes.scores > _LIKELY_BOX]
    centres, (widths, lengths) = seen.mean(axis=1), sides(seen)
    gaps = []
    for box, centre, width, length in zip(seen, centres, widths, lengths, strict=True):
        across, down = (box[1] - box[0]) / width, (box[2] - box[1]) / length
        across *= 1 if across.sum() > 0 else -1  # all look the same way, whichever end a box starts at
        along, beside = (centres - centre) @ across, (centres - centre) @ down
        spaces = (along - (width + widths) / 2)[(along > 0.01 * length) & (np.abs(beside) < 0.3 * length)]
        if len(spaces) and 0.17 * length < spaces.min() < 0.85 * length:
            x, y = centre + across * (width + spaces.min()) / 2
            gaps.append(corners_of(x, y, spaces.min(), length, np.arctan2(across[1], across[0])))
    corners = np.array(gaps, np.float32).reshape(-1, 4, 2)
    return corners[shared_areas(corners, seen).sum(axis=1) < 0.3 * areas(corners)]


def judge(boxes: Boxes, name: Name) -> Judgement:
    if not len(boxes):
        return Judgement(boxes.corners, np.zeros((0, len(CLASSES))), np.zeros(0, bool), boxes.corners)
    boxes = _with_possible(boxes, _gaps(boxes))
    chances = name(boxes.corners)
    kept, plain, unread = _choose(boxes, chances)
    cards = _join_pieces(boxes[kept], chances[kept], plain[kept], boxes.corners[unread], name)
    cards.chances[:, :-1] = weighed_by_neighbours(cards.corners, cards.chances[:, :-1])
    return cards


def _choose(boxes: Boxes, chances: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The boxes that are cards, a mask of those that plainly are, and the boxes that may be unread cards."""
    card_chance, name_chance = 1 - chances[:, -1], chances[:, :-1].max(axis=1)
    shared, area = shared_areas(boxes.corners, boxes.corners), areas(boxes.corners)
    plain = boxes.scores > _PLAIN_BOX
    in_pile = (_touching(boxes) & plain & (card_chance > 0.5)).any(axis=1)
    kept: list[int] = []
    rejected = []
    for index in np.argsort(-boxes.scores * (0.3 + card_chance) * (1 + name_chance)):
        score = boxes.scores[index]
        covered = shared[index, kept].sum() / area[index]
        swallowed = (shared[index, kept] / area[kept]).max(initial=0)
        if max(covered, swallowed) > (0.8 if score > _FIRM_BOX else 0.6):
            continue
        # Among cards, a bare sky or hill is a part of one. Alone on the table, it needs a name.
        if score > _FIRM_BOX:
            is_card = card_chance[index] > (0.05 if in_pile[index] else 0.6)
        elif score > _LIKELY_BOX:
            least = 0.3 if plain[index] else 0.6
            is_card = card_chance[index] > least if in_pile[index] else name_chance[index] > 0.45
            # A faint, nameless box that lies half on a card is the rim of that card.
            is_card &= plain[index] or covered < 0.4 or name_chance[index] > 0.45
        else:
            is_card = score > _POSSIBLE_BOX and name_chance[index] > _PLAIN_NAME and covered < 0.4
        if is_card:
            kept.append(index)
        elif (
            score > (_LIKELY_BOX if in_pile[index] else _FIRM_BOX)
            or name_chance[index] > _PLAIN_NAME
            or (score > _POSSIBLE_BOX and in_pile[index] and card_chance[index] > 0.35)
        ):
            rejected.append(index)
    unread = [index for index in rejected if shared[index, kept].sum() < 0.5 * area[index]]
    return np.array(kept, int), plain, np.array(unread[:_MOST_UNREAD], int)


def _touching(boxes: Boxes) -> np.ndarray:
    grown = enlarged(boxes.corners, 1.15)
    return (shared_areas(grown, grown) > 0) & ~np.eye(len(boxes), dtype=bool)


def neighbours(boxes: Boxes) -> tuple[np.ndarray, np.ndarray]:
    """The pairs of boxes that fill a rectangle no larger than a card, and those rectangles."""
    area, seen = areas(boxes.corners), boxes.scores > _POSSIBLE_BOX
    largest = _LARGEST_CARD * boxes.card_length() ** 2
    pairs, unions = [], []
    for pair in np.argwhere(np.triu(_touching(boxes)) & seen & seen[:, None]):
        (x, y), (width, height), degrees = cv2.minAreaRect(boxes.corners[pair].reshape(-1, 2))
        if width * height < min(largest, 1.35 * area[pair].sum()):
            pairs.append(pair)
            unions.append(corners_of(x, y, width, height, np.radians(degrees)))
    return np.array(pairs, int).reshape(-1, 2), np.array(unions)


def _join_pieces(
    cards: Boxes, chances: np.ndarray, plain: np.ndarray, unread: np.ndarray, name: Name
) -> Judgement:
    """The finder may cut a card along a ribbon or a post. Two pieces of one month are named again as one."""
    if len(cards) < 2:
        return Judgement(cards.corners, chances, plain, unread)
    codes = [CODES[best] for best in chances[:, :-1].argmax(axis=1)]
    pairs, unions = neighbours(cards)
    suspect = np.array([month_of(codes[a]) == month_of(codes[b]) for a, b in pairs], bool)
    suspect |= cards.scores[pairs].min(axis=1, initial=1) < _PLAIN_BOX
    corners, whole = cards.corners.copy(), np.ones(len(cards), bool)
    if suspect.any():
        for pair, union, together in zip(pairs[suspect], unions[suspect], name(unions[suspect]), strict=True):
            firmer, weaker = pair[np.argsort(-cards.scores[pair], kind="stable")]
            code = CODES[together[:-1].argmax()]
            if together[:-1].max() < _PLAIN_NAME or not whole[pair].all():
                continue
            one_of_a_kind = codes[firmer] == codes[weaker] == code and COPIES[code] == 1
            if one_of_a_kind or (
                cards.scores[weaker] < _FIRM_BOX and month_of(code) == month_of(codes[weaker])
            ):
                corners[firmer], chances[firmer], plain[firmer], whole[weaker] = (
                    union,
                    together,
                    one_of_a_kind,
                    False,
                )
            else:
                plain[weaker] = False
    return Judgement(corners[whole], chances[whole], plain[whole], unread)
