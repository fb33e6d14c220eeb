"""The ground that readable frames have covered, which tells whether a pile's ends were seen."""

import cv2
import numpy as np

from scorer.vision.feed.motion import Motion, outline_of

_MOST_VIEWS = 200
_SAME_VIEW = 0.015  # of the frame's long side
_CELLS = 48  # along each side of a frame
_WASHED_OUT, _ABOVE_TABLE = 215, 40  # of 255, in the darkest colour
_ENOUGH = 3  # frames, since any one may have missed a card
# Card lengths of bare table that show where a pile ends. A pan may have stopped between two of its groups.
_BORDER, _BORDER_AHEAD = 0.45, 1.0
_PAN = 1.5  # card lengths


class Coverage:
    """Outlines of earlier frames, in the pixels of the latest."""

    def __init__(self) -> None:
        self._views = np.zeros((0, 4, 2))
        self._visits = np.zeros(0, int)
        self._clear = np.zeros((0, _CELLS, _CELLS), np.uint8)  # the visits on which a cell had no glare
        self._centre = np.zeros(2)

    def move(self, motion: Motion, size: np.ndarray) -> None:
        self._views, self._centre = motion.move(self._views), size / 2

    def add(self, pixels: np.ndarray) -> None:
        size = np.array(pixels.shape[1::-1])
        frame, clear = outline_of(size), ~_glare(pixels)
        same = np.abs(self._views - frame).max(axis=(1, 2), initial=0) < _SAME_VIEW * size.max()
        if same.any():
            view = same.argmax()
            self._visits[view] += 1
            self._clear[view] = np.minimum(self._clear[view] + clear, _ENOUGH)
            return
        kept = np.ones(len(self._views) + 1, bool)
        if len(kept) > _MOST_VIEWS:
            kept[_MOST_VIEWS // 2] = False  # the first stay, since a pan does not come back to its start
        self._views = np.concatenate([self._views, frame[None]])[kept]
        self._visits = np.append(self._visits, 1)[kept]
        self._clear = np.concatenate([self._clear, clear[None]])[kept]

    def heading(self, card_length: float) -> np.ndarray | None:
        """The way that the camera has panned, as a unit vector, if it has."""
        ways = np.vstack([self._centre - self._views.mean(axis=1), [0, 0]])
        lengths = np.linalg.norm(ways, axis=1)
        return ways[lengths.argmax()] / lengths.max() if lengths.max() > _PAN * card_length else None

    def beside(self, boxes: np.ndarray, card_length: float, ahead: bool = True) -> np.ndarray:
        """Four points for each box, where a neighbour would show. With `ahead`, farther in a pan's way."""
        across, down = boxes[:, 1] - boxes[:, 0], boxes[:, 2] - boxes[:, 1]
        halves = np.stack([across, down, -across, -down], axis=1) / 2
        outward = halves / np.maximum(np.linalg.norm(halves, axis=2, keepdims=True), 1e-6)
        heading = self.heading(card_length) if ahead else None
        in_the_way = outward @ (np.zeros(2) if heading is None else heading) > 0.7
        borders = np.where(in_the_way, _BORDER_AHEAD, _BORDER)[..., None] * card_length
        return boxes.mean(axis=1)[:, None] + halves + outward * borders

    def unseen(self, points: np.ndarray) -> np.ndarray:
        return inside(points, self._views) @ self._visits < _ENOUGH

    def glared(self, points: np.ndarray) -> np.ndarray:
        """The points that frames have covered, but only under glare."""
        origins = self._views[:, 0]
        axes = np.stack([self._views[:, 1] - origins, self._views[:, 3] - origins], axis=-1)
        places = (np.linalg.pinv(axes) @ (points[..., None, :] - origins)[..., None])[..., 0]
        x, y = np.moveaxis(np.clip(places * _CELLS, 0, _CELLS - 1).astype(int), -1, 0)
        clear = self._clear[np.arange(len(origins)), y, x] * inside(points, self._views)
        return (clear.sum(axis=-1) < _ENOUGH) & ~self.unseen(points)


def inside(points: np.ndarray, outlines: np.ndarray) -> np.ndarray:
    """For each point, whether it lies in each of the outlines, whose corners run clockwise."""
    edges = np.roll(outlines, -1, axis=1) - outlines
    offsets = points[..., None, None, :] - outlines
    return (edges[..., 0] * offsets[..., 1] >= edges[..., 1] * offsets[..., 0]).all(axis=-1)


def _glare(pixels: np.ndarray) -> np.ndarray:
    darkest = cv2.resize(pixels, (4 * _CELLS, 4 * _CELLS)).min(axis=2)
    cells = darkest.reshape(_CELLS, 4, _CELLS, 4).mean(axis=(1, 3))
    return cells > max(_WASHED_OUT, np.median(cells) + _ABOVE_TABLE)
