"""A map of the table as far as the camera has seen it: the cards, and the ground that was covered."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from scorer.cards import COPIES
from scorer.vision.boxes import areas, shared_areas, sides
from scorer.vision.feed.coverage import Coverage, inside
from scorer.vision.feed.matching import Pairs
from scorer.vision.feed.motion import Motion
from scorer.vision.feed.tracks import Look, Track, wholly_inside

_MOST_TRACKS = 150
_MISSES_TO_DROP, _MISSES_TO_LEAVE = 4, 6
_POOR_FRAMES_EXCUSED = 4
_GAP = 2.4  # card lengths between the middles of two cards, from which they may be of two piles


class Survey:
    """Everything is held in the pixels of the latest frame, and moves as the camera does."""

    def __init__(self, cards_leave: bool) -> None:
        self.tracks: list[Track] = []
        self.size = np.ones(2, int)
        self.poor_frames = 0
        self._cards_leave = cards_leave
        self._numbers = count()
        self._coverage = Coverage()

    @property
    def cards(self) -> list[Track]:
        return [track for track in self.tracks if track.counted]

    @property
    def suspects(self) -> list[Track]:
        """Places that may hold a card which is not counted."""
        suspects = [track for track in self.tracks if track.suspected and not track.counted]
        covered = _covered(suspects, self.cards)
        return [t for t, share in zip(suspects, covered, strict=True) if share < 0.6 or t.clear_looks]

    def in_view(self, track: Track) -> bool:
        centre = track.corners.mean(axis=0)
        return bool(((centre > 0) & (centre < self.size)).all())

    def at_edge(self, track: Track) -> bool:
        return self.in_view(track) and not wholly_inside(track.corners, self.size, margin=0.3)

    def update(self, motion: Motion, pairs: Pairs, looks: Sequence[Look], pixels: np.ndarray) -> None:
        self.size = np.array(pixels.shape[1::-1])
        self._coverage.move(motion, self.size)
        for track in self.tracks:
            track.age(motion)
        for track, look in pairs:
            track.see(look, pixels)
        self._note_misses()
        paired = {id(look) for _, look in pairs}
        self.tracks = [track for track in self.tracks if not self._gone(track)]
        fresh = [look for look in looks if id(look) not in paired][: _MOST_TRACKS - len(self.tracks)]
        self.tracks += [Track(next(self._numbers), look, pixels) for look in fresh]
        self._drop_pieces()
        if not self.poor_frames:
            self._coverage.add(pixels)

    def _note_misses(self) -> None:
        expected = [
            track
            for track in self.tracks
            if (wholly_inside(track.corners, self.size) if track.whole else self.in_view(track))
        ]
        found = [not track.unseen for track in expected if track.counted]
        # A frame that loses most of the pile is blurred, and says nothing against any one card.
        self.poor_frames = self.poor_frames + 1 if found.count(False) > found.count(True) else 0
        if not 0 < self.poor_frames <= _POOR_FRAMES_EXCUSED:
            for track in expected:
                if track.unseen:
                    track.miss()

    def _drop_pieces(self) -> None:
        """The frame's edge, blur and glare all make boxes of a part of a card."""
        boxes = boxes_of(self.tracks)
        sizes = np.maximum(areas(boxes), 1)
        within = (shared_areas(boxes, boxes) / sizes[:, None] > 0.7) & (sizes[:, None] < sizes)
        pieces = {
            i for i, j in zip(*np.nonzero(within), strict=True) if self.tracks[i].is_part_of(self.tracks[j])
        }
        self.tracks = [track for index, track in enumerate(self.tracks) if index not in pieces]

    def _gone(self, track: Track) -> bool:
        if self._cards_leave and (track.replaced or track.missed >= _MISSES_TO_LEAVE):
            return True
        if track.missed < 2:
            return False
        present = [other for other in self.cards if not other.missed and other is not track]
        if any(other.name == track.name and other.well_read for other in present):
            # It was moved, or was followed twice. A plain pi elsewhere may be its twin.
            twins = [other for other in present if other.name == track.name]
            if (COPIES[track.name] == 1 and track.clear_looks) or _covered([track], twins)[0] > 0.5:
                return True
        return track.missed >= _MISSES_TO_DROP and not (track.counted or track.suspected)

    def cut_off(self) -> list[Track]:
        """Cards that have only ever been seen at the frame's edge, with the rest of their place unseen."""
        partial = [track for track in (*self.cards, *self.suspects) if not track.whole]
        if not partial:
            return []
        points = self._coverage.beside(boxes_of(partial), card_length(self.cards or partial), ahead=False)
        return [
            track for track, near in zip(partial, points, strict=True) if self._coverage.unseen(near).any()
        ]

    def unexplored(self) -> list[tuple[Track, np.ndarray]]:
        """Cards that may have neighbours which no frame has shown, each with a point that was not seen."""
        if not (cards := self.cards):
            return []
        points = self._coverage.beside(boxes_of(cards), card_length(cards))
        return [(cards[row], points[row, side]) for row, side in np.argwhere(self._coverage.unseen(points))]

    def beside_glare(self) -> list[Track]:
        """Cards whose neighbour may have been under glare in every frame."""
        if not (cards := self.cards):
            return []
        points = self._coverage.beside(boxes_of(cards), card_length(cards), ahead=False)
        hidden = self._coverage.glared(points) & ~inside(points, boxes_of(cards)).any(axis=-1)
        return [card for card, near in zip(cards, hidden, strict=True) if near.any()]

    def panned(self) -> bool:
        cards = self.cards
        return bool(cards) and (
            not all(map(self.in_view, cards)) or self._coverage.heading(card_length(cards)) is not None
        )

    def groups(self) -> list[list[Track]]:
        """The cards, split where a wide stretch of table lies between them. The largest group is first."""
        cards = self.cards
        if not cards:
            return []
        centres = np.array([track.corners.mean(axis=0) for track in cards])
        near = np.linalg.norm(centres[:, None] - centres, axis=2) < _GAP * card_length(cards)
        joined = np.linalg.matrix_power(near, len(cards)).argmax(axis=1)
        groups = [[cards[index] for index in np.flatnonzero(joined == first)] for first in np.unique(joined)]
        return sorted(groups, key=len, reverse=True)


def boxes_of(tracks: Sequence[Track]) -> np.ndarray:
    return np.array([track.corners for track in tracks]).reshape(-1, 4, 2)


def card_length(tracks: Sequence[Track]) -> float:
    return max(float(np.percentile(sides(boxes_of(tracks))[1], 70)), 1)


def _covered(tracks: Sequence[Track], others: Sequence[Track]) -> np.ndarray:
    """The share of each track's box that lies under the others' boxes."""
    boxes = boxes_of(tracks)
    return shared_areas(boxes, boxes_of(others)).sum(axis=1) / np.maximum(areas(boxes), 1)
