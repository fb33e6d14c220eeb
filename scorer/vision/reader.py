"""Reads a photo: finds boxes, names them, fits the names to one deck, and says what is in doubt."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

import numpy as np

from scorer.cards import CODES, month_of
from scorer.vision.boxes import CROP_HEIGHT, CROP_WIDTH, sides, straighten
from scorer.vision.detections import Detection, FoundCard
from scorer.vision.doubts import photo_doubts, seen_twice
from scorer.vision.finder import Boxes, Finder, Pyramid
from scorer.vision.fitting import doubted, fit_to_deck, found_card
from scorer.vision.judging import judge, with_second_opinion
from scorer.vision.looks import looks_of
from scorer.vision.namer import Namer
from scorer.vision.photo import Photo
from scorer.vision.rims import without_bare_cloth
from scorer.vision.seams import Network
from scorer.vision.splitting import split_if_several, split_table
from scorer.vision.spoilage import spoiled_places
from scorer.vision.strays import without_strays

_PLAIN_AT_ONCE, _FAINT_NAME = 0.95, 0.001
_FIRM_BOX, _LIKELY_NAME = 0.7, 0.5
_MONTHS = np.array([month_of(code) or 0 for code in CODES])


class Deck(Protocol):
    """A taught deck."""

    def chances(self, crops: np.ndarray, named: np.ndarray) -> np.ndarray:
        """Its own reading of the crops, shaped as `named`, the chances that the namer gave."""

    def whole_cards(self, boxes: Boxes, cut: Callable[[np.ndarray], np.ndarray]) -> Boxes:
        """The boxes, with the pieces of one card joined. `cut` gives the crops of any corners."""


@dataclass(frozen=True)
class Sightings:
    """The cards of a photo before they are fitted to a deck. Corners are in the pixels that were read."""

    corners: np.ndarray
    crops: np.ndarray
    chances: np.ndarray  # of each of CODES
    plain: np.ndarray  # false where the box itself is in doubt
    unread: np.ndarray  # corners of what looks like a card, but has no name

    def cards(self, scale: np.ndarray) -> list[FoundCard]:
        """The cards, with their corners multiplied by `scale`."""
        looks = looks_of(self.crops, self.corners)
        return [
            replace(_card(chances, corners * scale, plain), look=look)
            for chances, corners, plain, look in zip(
                self.chances, self.corners, self.plain, looks, strict=True
            )
        ]


class Reader:
    def __init__(self, finder: Network, namer: Network) -> None:
        self.finder = Finder(finder)
        self.namer = Namer(namer)

    def read(self, photo: Photo, deck: Deck | None = None, table: bool = False) -> Detection:
        """Read one pile, or with `table` a whole table, which is then split into piles and a field."""
        picture = Pyramid(photo.pixels)
        seen = self._sight(picture, deck)
        scale = np.array([photo.width, photo.height]) / picture.size
        fit = fit_to_deck(seen.cards(scale))
        doubts = list(photo_doubts(fit.cards, seen.crops, (photo.width, photo.height), deck is not None))
        doubts += [seen_twice(code, seen.corners[each[-1]] * scale) for code, each in fit.clashes.items()]
        if any(doubt.code == "no-colour" for doubt in doubts):
            warnings = [doubt for doubt in doubts if doubt.code == "no-colour"]  # it causes all the others
        else:
            places = spoiled_places(picture, fit.cards, seen.corners, seen.unread, self.plain_cards)
            spoiled = [place.warning(scale) for place in places]
            # Glare on a card that was found is often the edge of a spot that is already reported.
            has_glare = any(place.code == "glare" for place in places)
            warnings = [*(doubt for doubt in doubts if not (has_glare and doubt.code == "glare")), *spoiled]
        detection = Detection(photo.name, photo.width, photo.height, fit.cards, tuple(warnings))
        return split_table(detection) if table else split_if_several(detection)

    def sight(self, pixels: np.ndarray, deck: Deck | None = None) -> Sightings:
        return self._sight(Pyramid(pixels), deck)

    def _sight(self, picture: Pyramid, deck: Deck | None) -> Sightings:
        cut = partial(_crops, picture, {})
        boxes = with_second_opinion(*self.finder.find(picture))
        if deck and len(boxes):
            boxes = deck.whole_cards(boxes, cut)
        verdict = judge(boxes, lambda corners: self._chances(cut(corners), deck))
        kept, unread = without_strays(verdict.corners, verdict.chances[:, :-1], verdict.unread)
        order = kept[_reading_order(verdict.corners[kept])]
        corners = verdict.corners[order]
        unread = without_bare_cloth(picture, unread, corners)
        return Sightings(corners, cut(corners), verdict.chances[order, :-1], verdict.plain[order], unread)

    def plain_cards(self, pixels: np.ndarray) -> np.ndarray:
        """The corners of what both networks take for a card, in one look at a small picture."""
        picture = Pyramid(pixels)
        boxes = self.finder.look_over(picture, 1)
        corners = boxes.corners[boxes.scores > _FIRM_BOX]
        if not len(corners):
            return corners
        return corners[self.namer.name(_crops(picture, {}, corners))[:, :-1].max(axis=1) > _LIKELY_NAME]

    def _chances(self, crops: np.ndarray, deck: Deck | None) -> np.ndarray:
        """A crop that is not plain at once is also read upside down."""

        def read(crops: np.ndarray) -> np.ndarray:
            named = self.namer.name(crops)
            return deck.chances(crops, named) if deck else named

        chances = read(crops)
        vague = chances.max(axis=1) < _PLAIN_AT_ONCE
        if vague.any():
            chances[vague] = (chances[vague] + read(crops[vague, ::-1, ::-1])) / 2
        return chances


def _card(chances: np.ndarray, corners: np.ndarray, plain: bool) -> FoundCard:
    # Among faint chances the namer's order is noise. A player who corrects a card wants its month first.
    other_month = np.not_equal(_MONTHS, _MONTHS[chances.argmax()])
    chances = np.where((chances < _FAINT_NAME) & other_month, chances / 20, chances)
    card = found_card(dict(zip(CODES, chances.tolist(), strict=True)), tuple(map(tuple, corners.tolist())))
    return card if plain else doubted(card)


def _crops(picture: Pyramid, known: dict[bytes, np.ndarray], boxes: np.ndarray) -> np.ndarray:
    """Each box is cut once, and then kept in `known`."""
    for box, width, length in zip(boxes, *sides(boxes), strict=True):
        if box.tobytes() not in known:
            pixels, shrink = picture.level(max(CROP_HEIGHT / length, 0.7 * CROP_WIDTH / width))
            known[box.tobytes()] = straighten(pixels, box / shrink)
    return np.array([known[box.tobytes()] for box in boxes], np.uint8).reshape(-1, CROP_HEIGHT, CROP_WIDTH, 3)


def _reading_order(boxes: np.ndarray) -> np.ndarray:
    """Row by row from the top, each from the left."""
    if not len(boxes):
        return np.zeros(0, int)
    x, y = boxes.mean(axis=1).T
    by_height = np.argsort(y)
    rows = np.empty(len(boxes), int)
    rows[by_height] = np.cumsum(np.diff(y[by_height], prepend=y.min()) > 0.3 * np.median(sides(boxes)[1]))
    return np.lexsort((x, rows))
