"""Looks round the cards that were read for what may hide another: a lamp, a hand, a thing or a shadow.

A hidden card leaves no box to doubt, so these checks go by what hides it. All lengths are in card widths,
and all levels of light are compared with the cards' own white paper.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import cv2
import numpy as np

from scorer.vision.boxes import areas, enlarged
from scorer.vision.finder import Pyramid
from scorer.vision.spacing import card_width, distances_to, outline_of

_PIXELS = 16  # to a card's width
_MARGIN = 3.5

_BURNT, _NEARLY_BURNT, _BRIGHTER_THAN_PAPER = 243, 235, 1.2
_LAMP_WITHIN = 1.5
_LEAST_LAMP, _LARGEST_LAMP = 0.3, 16  # square card widths

_HAND_WITHIN = 1.1
# A colour is the cloth's by the share of the cards' border that has it.
_NONE_OF_THE_CLOTH, _LITTLE_OF_THE_CLOTH, _MOST_OF_THE_CLOTH = 0.1, 0.21, 0.45
_SMOOTH, _ROUNDED = 0.06, 0.25  # the step from one pixel to the next, as a share of its level
_EDGE = 0.14
_IN_SHADE = 0.4
_LEAST_FINGER, _LEAST_THING, _LARGEST_THING = 1.0, 1.5, 14  # square card widths
_SKIN_HUES, _SKIN_SATURATIONS = (7, 30), (0.18, 0.6)

_MISSED_WITHIN = 2.5
_DEEP_SHADOW, _PALED = 0.25, 0.35


@dataclass(frozen=True)
class PrintedPatch:
    """A place that has the detail of print, but no card. Its levels run from `low` to `high`."""

    centre: np.ndarray
    low: float
    high: float


class Surroundings:
    """A small view of the cards and the cloth round them. Places are given in the picture's pixels."""

    def __init__(self, picture: Pyramid, boxes: np.ndarray) -> None:
        self.card_width = card_width(boxes)
        pixels, shrink = picture.level(_PIXELS / self.card_width)
        margin = _MARGIN * self.card_width
        low = (np.maximum(boxes.min(axis=(0, 1)) - margin, 0) / shrink).astype(int)
        high = np.ceil((boxes.max(axis=(0, 1)) + margin) / shrink).astype(int)
        part = pixels[low[1] : high[1], low[0] : high[0]]
        self._origin, self._scale = low * shrink, _PIXELS / self.card_width
        size = np.maximum(np.round(np.array(part.shape[1::-1]) * shrink * self._scale), 1).astype(int)
        self._pixels = cv2.resize(np.ascontiguousarray(part), tuple(size.tolist()))
        self._boxes = (boxes - self._origin) * self._scale
        self._cards = self._filled(self._boxes)
        red, green, blue = self._pixels.transpose(2, 0, 1)
        self._whiteness = np.minimum(np.minimum(red, green), blue)
        self._paper = self._paper_colour()

    def lamps(self) -> Iterator[np.ndarray]:
        """The outlines of burnt-out spots on or beside the cards."""
        paper = float(self._paper.min())
        burnt = self._whiteness >= np.clip(paper * _BRIGHTER_THAN_PAPER, _NEARLY_BURNT, _BURNT)
        # White paper may burn out too, but only glare spills over a card's rim.
        spills = ~self._filled(enlarged(self._boxes, 0.95))
        near = _grown(self._cards, _LAMP_WITHIN)
        for core in _parts(_shrunk(burnt, 0.15), least=0.06, touching=near & spills):
            spot = _grown(core, 0.2) & burnt
            if _LEAST_LAMP < _area(spot) < _LARGEST_LAMP and self._is_mirrored(spot):
                yield self._outline(spot)

    def _is_mirrored(self, spot: np.ndarray) -> bool:
        """Glare lies on a card or fades into a halo. White cloth, or a white thing on it, does neither."""
        halo = self._whiteness[_grown(spot, 0.2) & ~_grown(spot, 0.07) & ~self._cards]
        beyond = self._whiteness[_grown(spot, 0.9) & ~_grown(spot, 0.5) & ~self._cards]
        if not (len(halo) and len(beyond)):
            return True
        cloth = float(np.median(beyond))
        on_a_card = _area(_grown(spot, 0.07) & self._cards) > 0.1
        return cloth < 0.88 * _BURNT and (on_a_card or np.median(halo) - cloth > 0.15 * (_BURNT - cloth))

    def covers(self, troubled: np.ndarray) -> Iterator[np.ndarray]:
        """The outlines of hands that reach to the cards, and of things that lie on them.

        `troubled` are the boxes that could not be named for sure.
        """
        steps = cv2.morphologyEx(self._pixels, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
        roughness = (np.maximum.reduce(list(steps.transpose(2, 0, 1))) - np.float32(5)) / (
            self._pixels[..., 0] + np.float32(1)
        )
        # A finger is too round to be smooth all over, so skin is also looked for by its colour.
        skin = self._is_skin(self._pixels) & ~self._cards & (roughness < _ROUNDED)
        near = _grown(self._cards, _HAND_WITHIN)
        beside = near & ~_grown(self._cards, 0.15)
        trouble = self._filled((troubled - self._origin) * self._scale)
        for stuff in (roughness < _SMOOTH, skin):
            for patch in _parts(_shrunk(stuff, 0.07), least=0.15, touching=beside):
                colour = np.median(self._pixels.reshape(-1, 3)[np.flatnonzero(patch & near)[::5]], axis=0)
                if self._is_cover(patch, colour, trouble) and self._has_edge(patch, colour):
                    yield self._outline(_grown(patch, 0.13) & near)

    def _has_edge(self, patch: np.ndarray, colour: np.ndarray) -> bool:
        """A solid thing ends at an edge, and a haze or a stain on the cloth fades out."""
        outline = _grown(patch, 0.13) & ~_grown(patch, 0.07) & ~_grown(self._cards, 0.2)
        steps = cv2.morphologyEx(cv2.blur(self._pixels, (3, 3)), cv2.MORPH_GRADIENT, _square(0.13))[outline]
        return not len(steps) or np.percentile(steps.max(axis=1), 40) > _EDGE * colour.max()

    def _is_cover(self, patch: np.ndarray, colour: np.ndarray, trouble: np.ndarray) -> bool:
        share = _alike(self._border, colour, _IN_SHADE).sum() / max(len(self._border), 1)
        if share > _MOST_OF_THE_CLOTH:
            return False
        body, foreign = _grown(patch, 0.13), share < _LITTLE_OF_THE_CLOTH
        # What is under the cards cannot reach into one, and is no reason why one cannot be named.
        intrusion = _area(body & _shrunk(self._cards, 0.13))
        on_top = intrusion > 0.04 or (foreign and _area(_grown(body, 0.15) & trouble) > 0.28)
        if self._is_skin(colour):
            suspect = on_top or (foreign and _area(patch) > _LEAST_FINGER and not self._enfolds_a_card(patch))
            if intrusion > 0.1 or (suspect and self._reaches_in(patch, colour)):
                return True
        is_thing = foreign and _area(patch) > _LEAST_THING and _is_compact(body)
        # A thing on the end of a row leaves no cloth between itself and the next card.
        abuts = share < _NONE_OF_THE_CLOTH and _area(_grown(body, 0.1) & self._cards) > 0.2
        return is_thing and (on_top or abuts or self._parts_cards(body))

    def _enfolds_a_card(self, patch: np.ndarray) -> bool:
        """Whether the patch runs round a card, as cloth does that the card lies on."""
        beside = np.argwhere(patch & _grown(self._cards, 0.5))[:, ::-1]
        if len(beside) < 3:
            return False
        return bool((distances_to(outline_of(beside)[None], self._boxes.mean(axis=1)) < -0.2 * _PIXELS).any())

    def _parts_cards(self, body: np.ndarray) -> bool:
        """Whether cards come right up to a thing from opposite sides."""
        points = np.argwhere(body & ~_shrunk(body, 0.07))[:, ::-1]
        touched = self._boxes[distances_to(self._boxes, points).min(axis=1) < 0.2 * _PIXELS]
        ways = np.angle((touched.mean(axis=1) - points.mean(axis=0)) @ (1, 1j))
        return bool((np.cos(ways[:, None] - ways) < -0.7).any())

    @cached_property
    def _border(self) -> np.ndarray:
        """A sample of the pixels just outside the cards."""
        return self._pixels[::2, ::2][(_grown(self._cards, 0.45) & ~_grown(self._cards, 0.15))[::2, ::2]]

    def _is_skin(self, colours: np.ndarray) -> np.ndarray:
        """Skin of any shade has about one hue. The lamp's own colour may or may not be on it."""
        bands = np.moveaxis(colours, -1, 0).astype(np.float32)
        found = np.zeros(colours.shape[:-1], bool)
        for gains in (np.ones(3), self._paper[0] / self._paper):
            red, green, blue = (band * float(gain) for band, gain in zip(bands, gains, strict=True))
            hue, saturation = 60 * (green - blue) / np.maximum(red - blue, 1), 1 - blue / np.maximum(red, 1)
            in_hue = (hue > _SKIN_HUES[0]) & (hue < _SKIN_HUES[1])
            found |= in_hue & (saturation > _SKIN_SATURATIONS[0]) & (saturation < _SKIN_SATURATIONS[1])
        return found & (bands[0] > 0.3 * self._paper[0])

    def _reaches_in(self, patch: np.ndarray, colour: np.ndarray) -> bool:
        """A hand comes from outside and ends in a tip. A board or a mat runs on along the cards."""
        if not (patch[:2].any() or patch[-2:].any() or patch[:, :2].any() or patch[:, -2:].any()):
            return False
        points = np.argwhere(patch)[:, ::-1]
        some = points[:: len(points) // 200 + 1]
        x, y = some[distances_to(self._boxes, some).min(axis=0).argmin()]
        down, across = np.ogrid[: patch.shape[0], : patch.shape[1]]
        around = self._pixels[(across - x) ** 2 + (down - y) ** 2 < (2.5 * _PIXELS) ** 2]
        return bool(_alike(around[::3], colour).mean() < 0.5)

    def printed_patches(self) -> Iterator[PrintedPatch]:
        """The likeliest place for a missed card: one in shadow, one under glare and one in plain light."""
        window = np.ones((_PIXELS * 3 // 4 + 1,) * 2, np.uint8)
        grey = cv2.cvtColor(self._pixels, cv2.COLOR_RGB2GRAY)
        coarse = cv2.blur(grey, (2, 2))
        low, high = (each(coarse, window).astype(np.float32) for each in (cv2.erode, cv2.dilate))
        fine = grey.astype(np.float32)
        detail = cv2.blur(np.abs(fine - cv2.blur(fine, (5, 5))), window.shape)
        # Every card has some red on it, and plain cloth is as red in one spot as in the next.
        redness = np.maximum(self._pixels[..., 0], self._pixels[..., 1]) - self._pixels[..., 1]
        red = cv2.morphologyEx(cv2.blur(redness, (2, 2)), cv2.MORPH_GRADIENT, window).astype(np.float32)
        free = _grown(self._cards, _MISSED_WITHIN) & ~_grown(self._cards, 0.55) & (red > 0.2 * (high - low))
        paper = float(self._paper.mean())
        dark = (high < _DEEP_SHADOW * paper) & (low < 0.5 * high) & (high - low > 3)
        pale = (low > _PALED * paper) & (high > 0.75 * paper) & (detail > 0.015 * paper)
        plain = (low < _PALED * paper) & (high > 0.6 * paper) & (detail > 0.08 * paper)
        for places in (dark, pale, plain):
            if (places & free).any():
                strength = np.where(places & free, detail / (high + 5), -1)
                y, x = np.unravel_index(strength.argmax(), grey.shape)
                centre = np.array([x, y]) / self._scale + self._origin
                yield PrintedPatch(centre, float(low[y, x]), float(high[y, x]))

    def light_on(self, box: np.ndarray) -> Literal["dark", "pale", "plain"]:
        """Whether a card in this box lies in deep shadow, under glare, or in the light of the others."""
        levels = self._pixels[self._filled((enlarged(box, 0.85)[None] - self._origin) * self._scale), 1]
        if not len(levels):
            return "plain"
        low, high = np.percentile(levels, (3, 75)) / self._paper[1]
        return "dark" if high < _DEEP_SHADOW / 2 else "pale" if low > _PALED else "plain"

    def _paper_colour(self) -> np.ndarray:
        """The white of the typical card, which one glaring or shaded card does not change."""
        spots = np.linspace(0.15, 0.85, 7)[:, None]
        corner, across, down = self._boxes[:, 0], *(self._boxes[:, end] - self._boxes[:, 0] for end in (1, 3))
        points = corner[:, None, None] + across[:, None, None] * spots + down[:, None, None] * spots[:, None]
        x, y = points.reshape(len(corner), -1, 2).astype(int).clip(0, np.array(self._cards.shape[::-1]) - 1).T
        lightest = self._whiteness[y, x].argmax(axis=0), np.arange(len(corner))
        return np.maximum(np.percentile(self._pixels[y[lightest], x[lightest]], 60, axis=0), 1)

    def _filled(self, boxes: np.ndarray) -> np.ndarray:
        mask = np.zeros(self._pixels.shape[:2], np.uint8)
        for box in boxes:
            cv2.fillConvexPoly(mask, np.round(box - 0.5).astype(np.int32), 1)
        return mask > 0

    def _outline(self, mask: np.ndarray) -> np.ndarray:
        return outline_of(np.argwhere(mask)[:, ::-1] + 0.5) / self._scale + self._origin


def _square(reach: float) -> np.ndarray:
    return np.ones((2 * round(reach * _PIXELS) + 1,) * 2, np.uint8)


def _grown(mask: np.ndarray, reach: float) -> np.ndarray:
    return cv2.dilate(mask.view(np.uint8), _square(reach)) > 0


def _shrunk(mask: np.ndarray, reach: float) -> np.ndarray:
    return cv2.erode(mask.view(np.uint8), _square(reach)) > 0


def _area(mask: np.ndarray) -> float:
    return np.count_nonzero(mask) / _PIXELS**2


def _is_compact(mask: np.ndarray) -> bool:
    """A thing is small and fills its outline. A patch of cloth winds between the cards."""
    outline = areas(outline_of(np.argwhere(mask))) / _PIXELS**2
    return bool(0.7 * outline < _area(mask) < _LARGEST_THING)


def _parts(mask: np.ndarray, least: float, touching: np.ndarray) -> Iterator[np.ndarray]:
    """The largest connected parts of a mask that have at least this area and reach into `touching`."""
    if not (mask & touching).any():
        return
    count, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    sizes = stats[:, 4] * (np.bincount(labels[mask & touching], minlength=count) > 0)
    for label in np.argsort(-sizes, kind="stable")[:12]:
        if sizes[label] >= least * _PIXELS**2:
            yield labels == label


def _alike(pixels: np.ndarray, colour: np.ndarray, shade: float = 0.6) -> np.ndarray:
    """Which pixels could be the same stuff as `colour`, where one of the two gets `shade` of the light."""
    mine, its = pixels.astype(np.float32) + 8, colour + 8
    light = mine.sum(axis=1) / its.sum()
    error = np.abs(mine / light[:, None] - its).sum(axis=1) / its.sum()
    return (error < 0.06) & (light > shade) & (light < 1 / shade)
