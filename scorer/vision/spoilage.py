"""Says where a lamp, a hand, a shadow or a neighbour hides a card, and what to do about it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from scorer.problems import N_, Problem
from scorer.vision.boxes import areas, padded, shared_areas, sides
from scorer.vision.detections import FoundCard
from scorer.vision.doubts import GLARE, UNREAD, warning_at
from scorer.vision.finder import Pyramid
from scorer.vision.rims import slivers
from scorer.vision.spacing import CARD_LENGTH, distances_to
from scorer.vision.surroundings import PrintedPatch, Surroundings

FindCards = Callable[[np.ndarray], np.ndarray]  # from RGB pixels to the corners of the cards in them

_TEMPLATES = {
    "glare": GLARE,
    "covered": N_("A hand or a thing covers the cards here. Move it away, and take the photo again."),
    "shadow": N_("A deep shadow hides cards here. Light them, or move so that the shadow falls elsewhere."),
    "sliver": N_("Only a sliver of a card shows here. Add it, or move the cards apart."),
    "unread-card": UNREAD,
}
_MISSED_IN = {"dark": "shadow", "pale": "glare", "plain": "unread-card"}
_MOST_OF_A_KIND = 4
_WINDOW, _WINDOW_CARD = 128, 36  # pixels across a second look, and across a card in it


@dataclass(frozen=True)
class SpoiledPlace:
    """`corners` are in the pixels that were read."""

    code: str
    corners: np.ndarray

    def warning(self, scale: np.ndarray) -> Problem:
        return warning_at(self.code, _TEMPLATES[self.code], self.corners * scale)


def spoiled_places(
    picture: Pyramid, cards: Sequence[FoundCard], boxes: np.ndarray, unread: np.ndarray, find: FindCards
) -> list[SpoiledPlace]:
    """Each place is given once, under its likeliest cause. `boxes` are those of `cards` in the picture."""
    if not cards:
        return [SpoiledPlace("unread-card", corners) for corners in unread]
    around = Surroundings(picture, boxes)
    unsure = np.array([not card.sure for card in cards])
    red_art = np.array([card.card.endswith(("tti", "ssangpi")) for card in cards])
    missed = [
        corners
        for patch in around.printed_patches()
        for corners in _missed_card(picture, patch, boxes, around.card_width, find)
    ]
    suspects = [
        *(SpoiledPlace("glare", corners) for corners in around.lamps()),
        *(
            SpoiledPlace("covered", corners)
            for corners in around.covers(np.concatenate([unread, boxes[unsure]]))
        ),
        *(SpoiledPlace("sliver", corners) for corners in slivers(picture, boxes, red_art)),
        *(SpoiledPlace(_MISSED_IN[around.light_on(corners)], corners) for corners in (*unread, *missed)),
    ]
    places: list[SpoiledPlace] = []
    for suspect in suspects:
        reported = [place.corners for place in places]
        reach = padded(np.array(reported).reshape(-1, 4, 2), around.card_width / 2)
        explained = shared_areas(suspect.corners[None], reach).sum() > 0.2 * areas(suspect.corners)
        if not explained and sum(place.code == suspect.code for place in places) < _MOST_OF_A_KIND:
            places.append(suspect)
    return places


def _missed_card(
    picture: Pyramid, patch: PrintedPatch, known: np.ndarray, width: float, find: FindCards
) -> Iterator[np.ndarray]:
    """A card that appears when the patch's levels are stretched from black to white."""
    scale = _WINDOW_CARD / width
    pixels, shrink = picture.level(scale)
    origin = patch.centre - _WINDOW / 2 / scale
    warp = np.column_stack([np.eye(2) * scale * shrink, -origin * scale])
    window = cv2.warpAffine(pixels, warp, (_WINDOW, _WINDOW), borderValue=(patch.low,) * 3)
    stretched = (window - np.float32(patch.low)) * (215 / (patch.high - patch.low)) + 15
    boxes = find(stretched.clip(0, 255).astype(np.uint8)) / scale + origin
    short, long = sides(boxes)
    sized = (short > 0.55 * width) & (long > 0.6 * CARD_LENGTH * width) & (long < 1.4 * CARD_LENGTH * width)
    new = shared_areas(boxes, known).sum(axis=1) < 0.15 * areas(boxes)
    at_patch = distances_to(boxes, patch.centre[None])[:, 0] < width
    yield from boxes[new & at_patch & sized][:1]
