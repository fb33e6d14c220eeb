"""Reads a photo: finds boxes, names them, fits the names to one deck, and says what is in doubt."""

import threading
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np

from scorer.assets import asset_folder
from scorer.cards import CODES
from scorer.vision import doubts
from scorer.vision.boxes import CROP_HEIGHT, CROP_WIDTH, areas, overlaps, shared_areas, sides, straighten
from scorer.vision.detections import Detection, FoundCard
from scorer.vision.finder import Boxes, Finder, Pyramid
from scorer.vision.fitting import doubted, fit_to_deck, found_card
from scorer.vision.namer import Namer, Naming
from scorer.vision.photo import Photo

_PLAIN_BOX, _LIKELY_BOX, _POSSIBLE_BOX = 0.6, 0.45, 0.25  # the finder's scores
_PLAIN_NAME = 0.9


class Deck(Protocol):
    """A taught deck."""

    def chances(self, crops: np.ndarray, naming: Naming) -> np.ndarray:
        """Its own reading of the crops, shaped as `naming.chances`."""


@dataclass(frozen=True)
class Sightings:
    """The cards of a photo before they are fitted to a deck. Corners are in the pixels that were read."""

    corners: np.ndarray
    crops: np.ndarray
    chances: np.ndarray  # of each of CODES
    plain: np.ndarray  # false where the box itself is in doubt
    unread: np.ndarray  # corners of what looks like a card, but has no name


class Reader:
    def __init__(self, models: Path) -> None:
        self.finder = Finder(models / "finder.onnx")
        self.namer = Namer(models / "namer.onnx")

    def read(self, photo: Photo, deck: Deck | None = None) -> Detection:
        seen = self.sight(photo.pixels, deck)
        scale = np.array([photo.width, photo.height]) / photo.pixels.shape[1::-1]
        cards = [
            _card(chances, corners * scale, plain)
            for chances, corners, plain in zip(seen.chances, seen.corners, seen.plain, strict=True)
        ]
        fit = fit_to_deck(cards)
        warnings = (
            *doubts.photo_doubts(fit.cards, seen.crops, (photo.width, photo.height), taught=deck is not None),
            *(
                doubts.seen_twice(code, seen.corners[indices[-1]] * scale)
                for code, indices in fit.clashes.items()
            ),
            *(doubts.unread(corners * scale) for corners in seen.unread),
        )
        return Detection(photo.name, photo.width, photo.height, fit.cards, warnings)

    def sight(self, pixels: np.ndarray, deck: Deck | None = None) -> Sightings:
        picture = Pyramid(pixels)
        boxes = _with_second_opinion(*self.finder.find(picture))
        if not len(boxes):
            crops = np.zeros((0, CROP_HEIGHT, CROP_WIDTH, 3), np.uint8)
            return Sightings(
                boxes.corners, crops, np.zeros((0, len(CODES))), np.zeros(0, bool), boxes.corners
            )
        crops = _crops(picture, boxes.corners)
        chances = self._chances(crops, deck)
        vague = chances.max(axis=1) < _PLAIN_NAME
        if vague.any():
            chances[vague] = (chances[vague] + self._chances(crops[vague, ::-1, ::-1], deck)) / 2
        kept, plain, unread = _judge(boxes, chances)
        kept = kept[_reading_order(boxes.corners[kept])]
        return Sightings(
            boxes.corners[kept], crops[kept], chances[kept, :-1], plain[kept], boxes.corners[unread]
        )

    def _chances(self, crops: np.ndarray, deck: Deck | None) -> np.ndarray:
        naming = self.namer.name(crops)
        return deck.chances(crops, naming) if deck else naming.chances


_loading = threading.Lock()
_load = cache(Reader)


def shipped_reader() -> Reader:
    """The reader with the shipped models, loaded once. Threads may share it."""
    with _loading:
        return _load(asset_folder("models"))


def _card(chances: np.ndarray, corners: np.ndarray, plain: bool) -> FoundCard:
    card = found_card(dict(zip(CODES, chances.tolist(), strict=True)), tuple(map(tuple, corners.tolist())))
    return card if plain else doubted(card)


def _crops(picture: Pyramid, boxes: np.ndarray) -> np.ndarray:
    crops = []
    for box, width, length in zip(boxes, *sides(boxes), strict=True):
        pixels, shrink = picture.level(max(CROP_HEIGHT / length, 0.7 * CROP_WIDTH / width))
        crops.append(straighten(pixels, box / shrink))
    return np.array(crops)


def _with_second_opinion(close: Boxes, survey: Boxes) -> Boxes:
    """The close look's boxes, and as possible cards those of the survey that it did not see."""
    missed = survey[
        (survey.scores > _LIKELY_BOX) & (overlaps(survey.corners, close.corners).max(axis=1, initial=0) < 0.4)
    ]
    scores = np.concatenate([close.scores, np.full(len(missed), _POSSIBLE_BOX + 0.01)])
    return Boxes(np.concatenate([close.corners, missed.corners]), scores)


def _judge(boxes: Boxes, chances: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The boxes that are cards, a mask of those that plainly are, and the boxes that may be unread cards."""
    card_chance, name_chance = 1 - chances[:, -1], chances[:, :-1].max(axis=1)
    shared, area = shared_areas(boxes.corners, boxes.corners), areas(boxes.corners)
    plain = (boxes.scores > _PLAIN_BOX) | ((boxes.scores > _LIKELY_BOX) & (name_chance > _PLAIN_NAME))
    kept: list[int] = []
    rejected = []
    for index in np.argsort(-boxes.scores * (0.3 + card_chance) * (1 + name_chance)):
        score = boxes.scores[index]
        covered = shared[index, kept].sum() / area[index]
        swallowed = (shared[index, kept] / area[kept]).max(initial=0)
        if max(covered, swallowed) > (0.8 if plain[index] else 0.5):
            continue
        likely = score > _LIKELY_BOX and card_chance[index] > 0.3
        if likely or (score > _POSSIBLE_BOX and name_chance[index] > 0.7):
            kept.append(index)
        elif (
            score > _PLAIN_BOX
            or name_chance[index] > _PLAIN_NAME
            or (score > _POSSIBLE_BOX and card_chance[index] > 0.7)
        ):
            rejected.append(index)
    unread = [index for index in rejected if shared[index, kept].sum() < 0.5 * area[index]]
    return np.array(kept, int), plain, np.array(unread, int)


def _reading_order(boxes: np.ndarray) -> np.ndarray:
    """Row by row from the top, each from the left."""
    if not len(boxes):
        return np.zeros(0, int)
    x, y = boxes.mean(axis=1).T
    by_height = np.argsort(y)
    rows = np.empty(len(boxes), int)
    rows[by_height] = np.cumsum(np.diff(y[by_height], prepend=y.min()) > 0.3 * np.median(sides(boxes)[1]))
    return np.lexsort((x, rows))
