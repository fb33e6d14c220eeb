"""The ground that readable frames have covered, which tells whether a pile's ends were seen."""

import numpy as np

from scorer.vision.feed.motion import Motion, outline_of

_MOST_VIEWS = 200
_SAME_VIEW = 0.015  # of the frame's long side
# Card lengths of bare table that show where a pile ends. A pan may have stopped between two of its groups.
_BORDER, _BORDER_AHEAD = 0.45, 1.0
_PAN = 1.5  # card lengths


class Coverage:
    """Outlines of earlier frames, in the pixels of the latest."""

    def __init__(self) -> None:
        self._views = np.zeros((0, 4, 2))
        self._visits = np.zeros(0, int)

    def move(self, motion: Motion) -> None:
        self._views = motion.move(self._views)

    def add(self, size: np.ndarray) -> None:
        frame = outline_of(size)
        same = np.abs(self._views - frame).max(axis=(1, 2), initial=0) < _SAME_VIEW * size.max()
        if same.any():
            self._visits[same.argmax()] += 1
            return
        # The first views stay, since a pan does not come back to where it began.
        kept = np.arange(len(self._views) + 1) != (
            _MOST_VIEWS // 2 if len(self._views) >= _MOST_VIEWS else -1
        )
        self._views = np.concatenate([self._views, frame[None]])[kept]
        self._visits = np.append(self._visits, 1)[kept]

    def heading(self, size: np.ndarray, card_length: float) -> np.ndarray | None:
        """The way that the camera has panned, as a unit vector, if it has."""
        ways = np.vstack([size / 2 - self._views.mean(axis=1), [0, 0]])
        lengths = np.linalg.norm(ways, axis=1)
        return ways[lengths.argmax()] / lengths.max() if lengths.max() > _PAN * card_length else None

    def unseen_beside(self, boxes: np.ndarray, size: np.ndarray, card_length: float) -> dict[int, np.ndarray]:
        """For each box that may have a neighbour which no frames have shown, a point that was not seen."""
        across, down = boxes[:, 1] - boxes[:, 0], boxes[:, 2] - boxes[:, 1]
        halves = np.stack([across, down, -across, -down], axis=1) / 2
        outward = halves / np.maximum(np.linalg.norm(halves, axis=2, keepdims=True), 1e-6)
        heading = self.heading(size, card_length)
        ahead = outward @ (np.zeros(2) if heading is None else heading) > 0.7
        borders = np.where(ahead, _BORDER_AHEAD, _BORDER)[..., None] * card_length
        probes = boxes.mean(axis=1)[:, None] + halves + outward * borders
        edges = np.roll(self._views, -1, axis=1) - self._views
        offsets = probes[:, :, None, None] - self._views
        inside = (edges[..., 0] * offsets[..., 1] >= edges[..., 1] * offsets[..., 0]).all(axis=-1)
        unseen = inside @ self._visits < 2  # one frame may have missed a card
        return {int(row): probes[row, unseen[row].argmax()] for row in np.flatnonzero(unseen.any(axis=1))}
