"""A map of the table as far as the camera has seen it: the cards, and the ground that was covered."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from scorer.cards import COPIES
from scorer.vision.boxes import areas, shared_areas, sides
from scorer.vision.feed.matching import Pairs
from scorer.vision.feed.motion import Motion, outline_of
from scorer.vision.feed.tracks import Look, Track, wholly_inside

_MOST_TRACKS, _MOST_VIEWS = 150, 200
_MISSES_TO_DROP, _MISSES_TO_LEAVE = 4, 6
_POOR_FRAMES_EXCUSED = 4
_BORDER = 0.45  # card lengths of bare table that show where a pile ends
_GAP = 2.4  # card lengths between the middles of two cards, from which they may be of two piles


class Survey:
    """Everything is held in the pixels of the latest frame, and moves as the camera does."""

    def __init__(self, cards_leave: bool) -> None:
        self.tracks: list[Track] = []
        self.size = np.ones(2, int)
        self.poor_frames = 0
        self._cards_leave = cards_leave
        self._numbers = count()
        self._views = np.zeros((0, 4, 2))  # outlines of the frames that could be read
        self._visits = np.zeros(0, int)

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

    def update(self, motion: Motion, pairs: Pairs, looks: Sequence[Look], pixels: np.ndarray) -> None:
        self.size = np.array(pixels.shape[1::-1])
        self._views = motion.move(self._views)
        for track in self.tracks:
            track.corners = motion.move(track.corners)
            track.unseen += 1
        for track, look in pairs:
            track.see(look, pixels)
        self._note_misses()
        paired = {id(look) for _, look in pairs}
        self.tracks = [track for track in self.tracks if not self._gone(track)]
        fresh = [look for look in looks if id(look) not in paired][: _MOST_TRACKS - len(self.tracks)]
        self.tracks += [Track(next(self._numbers), look, pixels) for look in fresh]
        if not self.poor_frames:
            self._note_view()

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

    def _note_view(self) -> None:
        frame = outline_of(self.size)
        same = np.abs(self._views - frame).max(axis=(1, 2), initial=0) < 0.015 * self.size.max()
        if same.any():
            self._visits[same.argmax()] += 1
        else:
            # The first views stay, since a pan does not come back to where it began.
            kept = np.arange(len(self._views)) != _MOST_VIEWS // 2 if len(self._views) >= _MOST_VIEWS else ...
            self._views = np.concatenate([self._views[kept], frame[None]])
            self._visits = np.append(self._visits[kept], 1)

    def cut_off(self) -> list[Track]:
        """Cards that have only ever been seen at the frame's edge."""
        return [track for track in (*self.cards, *self.suspects) if not track.whole]

    def unexplored(self) -> list[tuple[Track, np.ndarray]]:
        """Cards that may have neighbours which no frame has shown, each with a point that was not seen."""
        cards = self.cards
        if not cards:
            return []
        boxes = np.array([track.corners for track in cards])
        across, down = boxes[:, 1] - boxes[:, 0], boxes[:, 2] - boxes[:, 1]
        halves = np.stack([across, down, -across, -down], axis=1) / 2
        outward = halves / np.maximum(np.linalg.norm(halves, axis=2, keepdims=True), 1e-6)
        probes = boxes.mean(axis=1)[:, None] + halves + outward * _BORDER * card_length(cards)
        edges = np.roll(self._views, -1, axis=1) - self._views
        offsets = probes[:, :, None, None] - self._views
        inside = (edges[..., 0] * offsets[..., 1] >= edges[..., 1] * offsets[..., 0]).all(axis=-1)
        unseen = inside @ self._visits < 2
        return [(cards[row], probes[row, unseen[row].argmax()]) for row in np.flatnonzero(unseen.any(axis=1))]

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


def card_length(tracks: Sequence[Track]) -> float:
    return max(float(np.percentile(sides(np.array([track.corners for track in tracks]))[1], 70)), 1)


def _covered(tracks: Sequence[Track], others: Sequence[Track]) -> np.ndarray:
    """The share of each track's box that lies under the others' boxes."""
    boxes, covers = (np.array([t.corners for t in group]).reshape(-1, 4, 2) for group in (tracks, others))
    return shared_areas(boxes, covers).sum(axis=1) / np.maximum(areas(boxes), 1)
