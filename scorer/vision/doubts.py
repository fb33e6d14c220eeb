"""Says why a photo may have been misread, where, and what to do about it."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from scorer.cards import JOKERS
from scorer.problems import N_, Problem
from scorer.vision.boxes import sides
from scorer.vision.detections import FoundCard

_SHORTEST_CARD = 45  # pixels
_DARK, _BLURRED, _VEILED = 60, 0.17, 0.5
_CUT_OFF = (
    N_("A card is cut off at the left. Move the phone so that the whole pile shows."),
    N_("A card is cut off at the top. Move the phone so that the whole pile shows."),
    N_("A card is cut off at the right. Move the phone so that the whole pile shows."),
    N_("A card is cut off at the bottom. Move the phone so that the whole pile shows."),
)


def warning_at(code: str, template: str, corners: np.ndarray, **values: object) -> Problem:
    return Problem(code, template, values, {"corners": np.round(corners).astype(int).tolist()})


def unread(corners: np.ndarray) -> Problem:
    template = N_("Something here looks like a card but could not be read. Add it, or move the cards apart.")
    return warning_at("unread-card", template, corners)


def seen_twice(code: str, corners: np.ndarray) -> Problem:
    template = N_("{card} was read more often than the deck has it. Check the marked cards.")
    return warning_at("seen-twice", template, corners, card=code)


def photo_doubts(
    cards: Sequence[FoundCard], crops: np.ndarray, size: tuple[int, int], taught: bool
) -> Iterator[Problem]:
    """`crops` are the straightened pictures of `cards`, and `size` is the photo's."""
    if not cards:
        yield Problem(
            "no-cards", N_("No cards were found. Photograph the pile from above, face up, and closer.")
        )
        return
    boxes = np.array([card.corners for card in cards])
    yield from _cut_off(boxes, size)
    small = np.median(sides(boxes)[1]) < _SHORTEST_CARD
    if small:
        yield Problem("too-small", N_("The cards are very small in this photo. Move closer."))
    unsure = [index for index, card in enumerate(cards) if not card.sure]
    causes = list(_poor_picture(boxes, crops, unsure))
    yield from causes
    # A joker is always unsure, but a shop deck's few jokers are no sign of strange art.
    strange = len(unsure) - min(2, sum(cards[index].card in JOKERS for index in unsure))
    if small or strange < max(3, 0.4 * len(cards)) or any(cause.code != "glare" for cause in causes):
        return
    if taught:
        template = N_(
            "Many cards do not look like the chosen deck. Choose the right deck, or teach this one."
        )
        yield Problem("other-deck", template)
    else:
        template = N_(
            "Many cards look unfamiliar. If this deck has its own art, teach it to the scorer first."
        )
        yield Problem("unfamiliar-deck", template)


def _cut_off(boxes: np.ndarray, size: tuple[int, int]) -> Iterator[Problem]:
    """A part of a card at the frame's edge may have neighbours beyond it. A whole card there is no worry."""
    short, long = sides(boxes)
    gaps = np.concatenate([boxes.min(axis=1), size - boxes.max(axis=1)], axis=1) / long[:, None]
    whole = (short / long > 0.57) & (short / long < 0.72) & (long > 0.85 * np.median(long))
    for edge, template in enumerate(_CUT_OFF):
        cut = np.flatnonzero(gaps[:, edge] < np.where(whole, -0.1, 0.02))
        if len(cut):
            yield warning_at("cut-off", template, boxes[cut[0]])


def _poor_picture(boxes: np.ndarray, crops: np.ndarray, unsure: Sequence[int]) -> Iterator[Problem]:
    def grey(some: np.ndarray) -> np.ndarray:
        return np.array([cv2.cvtColor(crop[10:-10, 8:-8], cv2.COLOR_RGB2GRAY) for crop in some], np.float32)

    sample = grey(crops[:: max(1, len(crops) // 6)])
    darkest, lightest = np.percentile(sample, (3, 97), axis=(1, 2))
    steepest = np.percentile(np.abs(np.diff(sample, axis=1)), 98, axis=(1, 2))
    leniency = 1 if unsure else 0.6  # while every card is sure, only a severe fault may hide one
    if np.median(lightest) < _DARK * leniency:
        yield Problem("too-dark", N_("The photo is very dark. Turn on a light."))
    if np.median(steepest / np.maximum(lightest - darkest, 1)) < _BLURRED * leniency:
        yield Problem("blurred", N_("The photo is blurred. Hold the phone still and take it again."))
    if unsure and np.median(darkest / np.maximum(lightest, 1)) < _VEILED - 0.15:
        blacks, whites = np.percentile(grey(crops[unsure]), (3, 97), axis=(1, 2))
        veils = blacks / np.maximum(whites, 1)
        if veils.max() > _VEILED:
            template = N_("Glare hides a card here. Tilt the phone a little to avoid it.")
            yield warning_at("glare", template, boxes[unsure[int(veils.argmax())]])
