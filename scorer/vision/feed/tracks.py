"""One place on the table, and all that the frames have shown there."""

from collections import deque
from dataclasses import dataclass
from enum import Enum, auto

import cv2
import numpy as np

from scorer.cards import CODES, COPIES
from scorer.vision.boxes import sides, straighten
from scorer.vision.feed.motion import Motion
from scorer.vision.reader import Sightings

PATCH_SIZE, PATCH_MARGIN = (96, 144), 1.1
_CLEAR = 0.85  # the chance of a name, from which one look is taken seriously
_EDGE = 0.04  # card lengths: a box this near the frame's edge may be cut by it
_FADING = 0.92  # what is left of the evidence after each new look
_CHANCES_KEPT = 10
_FEW = 3
_RECENT_FRAMES = 2**64 - 1


@dataclass(frozen=True)
class Look:
    """One box of one frame. `chances` are all 0 where it looks like a card but has no name."""

    corners: np.ndarray
    chances: np.ndarray
    plain: bool
    cut: bool
    detail: float  # blur and glare both lower it

    @property
    def named(self) -> bool:
        return bool(self.chances.any())

    @property
    def name(self) -> str:
        return CODES[int(self.chances.argmax())]

    @property
    def clear(self) -> bool:
        return self.plain and not self.cut and self.chances.max() >= _CLEAR

    @property
    def weight(self) -> float:
        trust = (1 if self.plain else 0.3) * (0.02 if self.cut else 1)
        return trust * (self.detail * float(self.chances.max())) ** 2


def looks_in(seen: Sightings, size: np.ndarray) -> list[Look]:
    named = zip(seen.corners, seen.chances, seen.plain, seen.crops, strict=True)
    return [
        *(
            Look(box, chances, bool(plain), not wholly_inside(box, size), _detail(crop))
            for box, chances, plain, crop in named
        ),
        *(Look(box, np.zeros(len(CODES)), False, not wholly_inside(box, size), 0) for box in seen.unread),
    ]


def wholly_inside(box: np.ndarray, size: np.ndarray, margin: float = _EDGE) -> bool:
    return bool(min(box.min(), (size - box).min()) > margin * sides(box)[1])


def _detail(crop: np.ndarray) -> float:
    grey = cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY).astype(np.int16)[8:-8, 6:-6]
    return 1 + float(np.abs(grey[2:] - grey[:-2]).mean() * np.abs(grey[:, 2:] - grey[:, :-2]).mean()) ** 0.5


class Outcome(Enum):
    """What a frame that had the place in view showed there."""

    PLAIN = auto()
    FAINT = auto()
    NAMELESS = auto()
    NOTHING = auto()


class Track:
    """`corners` are in the pixels of the latest frame, and may lie far outside it."""

    def __init__(self, number: int, look: Look, pixels: np.ndarray) -> None:
        self.number = number
        self.corners = look.corners
        self.whole = False  # it has been seen clear of the frame's edge
        self.counted = False
        self.clear_looks = self.missed = self.unseen = 0
        self.patch = straighten(pixels, look.corners, PATCH_SIZE, PATCH_MARGIN)
        self._patch_weight = self._weight = 0.0
        self._evidence = np.zeros(len(CODES))
        self._outcomes: deque[Outcome] = deque(maxlen=_CHANCES_KEPT)
        self.obscured = False  # its latest look was far worse than its best
        self._contradictions = 0
        self._sightings = 0  # a bit for each recent frame that showed it whole, the latest lowest
        self.see(look, pixels)

    @property
    def chances(self) -> np.ndarray:
        """A weighted mean. Frames repeat each other's mistakes, so a product would make a doubt look sure."""
        return self._evidence / max(self._weight, 1e-12)

    @property
    def name(self) -> str:
        return CODES[int(self._evidence.argmax())]

    @property
    def well_read(self) -> bool:
        return self.clear_looks >= 2 and self.chances.max() >= _CLEAR

    @property
    def replaced(self) -> bool:
        """The last few looks clearly showed another card."""
        return self._contradictions >= _FEW

    @property
    def new(self) -> bool:
        return len(self._outcomes) < _FEW

    @property
    def solid(self) -> bool:
        """There is no doubt that a card lies here."""
        if self.well_read:
            return self.whole and self._share(Outcome.PLAIN, Outcome.FAINT, Outcome.NAMELESS) >= 0.5
        plain = self._outcomes.count(Outcome.PLAIN)
        return self.whole and plain >= 2 and self._share(Outcome.PLAIN) >= 0.6

    @property
    def suspected(self) -> bool:
        """Too little to count as a card, and too much to pass over in silence."""
        glimpses = len(self._outcomes) - self._outcomes.count(Outcome.NOTHING)
        if self.new:
            return glimpses >= 2 or (self._outcomes[-1] is Outcome.PLAIN)
        return self.clear_looks > 0 or (glimpses >= 2 and glimpses >= 0.3 * len(self._outcomes))

    def is_part_of(self, card: "Track") -> bool:
        """Whether this box, which lies within that card's, is only a piece of it and not a neighbour."""
        if not card.well_read or card.clear_looks < self.clear_looks:
            return False
        together = self._sightings & card._sightings
        if self.name == card.name:
            return COPIES[self.name] == 1 or not together
        return not together and self.chances.max() < _CLEAR

    def age(self, motion: Motion) -> None:
        """A new frame has come."""
        self.corners = motion.move(self.corners)
        self.unseen += 1
        self._sightings = self._sightings << 1 & _RECENT_FRAMES

    def see(self, look: Look, pixels: np.ndarray) -> None:
        self.missed = self.unseen = 0
        self._sightings |= not look.cut
        if look.clear:
            self._contradictions = (self._contradictions + 1) * (self.chances @ look.chances < 0.5)
            self.clear_looks += 1
        self._place(look, pixels)
        self.obscured = look.weight < 0.25 * self._patch_weight
        if look.named:
            fading = 1 if look.cut and self.whole else _FADING
            self._evidence = self._evidence * fading + look.chances * look.weight
            self._weight = self._weight * fading + look.weight
        if not (look.cut and self.whole):
            self._note(Outcome.PLAIN if look.plain else Outcome.FAINT if look.named else Outcome.NAMELESS)

    def miss(self) -> None:
        self.missed += 1
        self._note(Outcome.NOTHING)

    def _note(self, outcome: Outcome) -> None:
        self._outcomes.append(outcome)
        named = self._share(Outcome.PLAIN, Outcome.FAINT)
        # It takes more to come into the pile than to stay there, so that the pile does not flicker.
        enough = named >= 0.4 if self.counted else named >= 0.5 and round(named * len(self._outcomes)) >= 2
        self.counted = enough or self.well_read

    def _share(self, *outcomes: Outcome) -> float:
        return sum(map(self._outcomes.count, outcomes)) / len(self._outcomes)

    def _place(self, look: Look, pixels: np.ndarray) -> None:
        if self.whole and (look.cut or not look.named):
            return
        turn = min(range(4), key=lambda by: np.abs(np.roll(look.corners, by, axis=0) - self.corners).sum())
        if self.whole and turn % 2 == 0:
            corners = np.roll(look.corners, turn, axis=0)
            self.corners = self.corners + (corners - self.corners) * (0.7 if look.clear else 0.4)
        else:
            corners = self.corners = look.corners
            self._patch_weight = 0
        if not (self.whole or look.cut):
            # Being missed at the frame's edge says nothing against it.
            self.whole = True
            self._outcomes = deque([o for o in self._outcomes if o is not Outcome.NOTHING], _CHANCES_KEPT)
        if look.weight >= self._patch_weight:
            self.patch = straighten(pixels, corners, PATCH_SIZE, PATCH_MARGIN)
            self._patch_weight = look.weight * 1.1
