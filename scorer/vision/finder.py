"""Finds the showing part of each card, with a YOLO oriented-box model of one class.

A survey of the whole photo gives the cards' size, angle and region. A close look then sees that region
turned straight, with cards at the size that the model knows best.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from scorer.vision.boxes import corners_of, overlaps, sides
from scorer.vision.seams import Network

_STRIDE = 32
_GREY = 114
_SURVEY_SIDE, _OTHER_SURVEY_SIDES = 384, (80, 160, 864)
_KNOWN_LENGTHS = (26, 120)  # of a card, in pixels, where a survey can be trusted
_BEST_LENGTH = 66
_LARGEST_LOOK = 1280
_FAINT, _CLEAR = 0.12, 0.82
_DOUBTFUL, _SECOND_ZOOM = (0.25, 0.72), 1.2  # such a score earns another look, upside down and larger
_WHITE, _MOST_GAIN = 215, 4
_SAME_BOX = 0.55  # intersection over union
_VOTER_SIZE, _VOTER_ANGLE = 0.25, 0.15  # a share of each side, and radians
_MOST_PROPOSALS, _MOST_BOXES = 1500, 120


@dataclass(frozen=True)
class Boxes:
    """Corners, shaped (count, 4, 2), with the model's score for each, best first."""

    corners: np.ndarray
    scores: np.ndarray

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, which: np.ndarray) -> "Boxes":
        return Boxes(self.corners[which], self.scores[which])

    def leading(self) -> np.ndarray:
        """The corners of the boxes that score about as well as the best."""
        return self.corners[self.scores >= 0.7 * self.scores.max()]

    def card_length(self) -> float:
        return float(np.percentile(sides(self.leading())[1], 70))


class Pyramid:
    """A picture and its halves, so that any view of it is sampled without aliasing."""

    def __init__(self, pixels: np.ndarray) -> None:
        self._levels = [pixels]
        self.size = np.array(pixels.shape[1::-1])
        step = max(1, max(pixels.shape) // 150)
        lightest = float(np.percentile(pixels[::step, ::step, 1], 99.8))
        self.gain = float(np.clip(_WHITE / max(lightest, 1), 1, _MOST_GAIN))  # brightens a dim photo

    def level(self, scale: float) -> tuple[np.ndarray, int]:
        """The smallest copy that is fine enough to be shown at `scale`, and how many times smaller it is."""
        depth = 0
        while scale * 2 ** (depth + 1) <= 1.15 and min(self._levels[depth].shape[:2]) >= 4:
            depth += 1
            if depth == len(self._levels):
                height, width = self._levels[-1].shape[:2]
                even = self._levels[-1][: height // 2 * 2, : width // 2 * 2]
                self._levels.append(cv2.resize(even, (width // 2, height // 2), interpolation=cv2.INTER_AREA))
        return self._levels[depth], 2**depth


class Finder:
    def __init__(self, network: Network) -> None:
        self._network = network

    def find(self, picture: Pyramid) -> tuple[Boxes, Boxes]:
        """The boxes of the close looks, and those of the survey as a second opinion."""
        survey = self._survey(picture)
        if not len(survey):
            return survey, survey
        close = self.look_closely(picture, survey)
        if ((close.scores > _DOUBTFUL[0]) & (close.scores < _DOUBTFUL[1])).any():
            close = _agreed(close, self.look_closely(picture, close, _SECOND_ZOOM, turn=np.pi))
        return close, survey

    def look_over(self, picture: Pyramid, scale: float) -> Boxes:
        return self._look(picture, np.eye(2, 3) * scale, picture.size * scale)

    def look_closely(self, picture: Pyramid, around: Boxes, zoom: float = 1.0, turn: float = 0.0) -> Boxes:
        length = around.card_length()
        down = around.leading()[:, 2] - around.leading()[:, 1]
        angle = turn + np.angle(np.exp(4j * np.arctan2(down[:, 1], down[:, 0])).sum()) / 4
        axes = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        points = around.corners.reshape(-1, 2) @ axes.T
        frame = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * picture.size @ axes.T
        low = np.maximum(points.min(axis=0) - 0.75 * length, frame.min(axis=0) - 0.1 * length)
        high = np.minimum(points.max(axis=0) + 0.75 * length, frame.max(axis=0) + 0.1 * length)
        extent = np.maximum(high - low, length)
        scale = min(_BEST_LENGTH * zoom / length, _LARGEST_LOOK / float(extent.max()))
        return self._look(picture, np.column_stack([axes, -low]) * scale, extent * scale)

    def _survey(self, picture: Pyramid) -> Boxes:
        tried = []
        for side in (_SURVEY_SIDE, *_OTHER_SURVEY_SIDES):
            scale = side / float(picture.size.max())
            boxes = self.look_over(picture, scale)
            if len(boxes) and boxes.scores[0] > _CLEAR and side == _SURVEY_SIDE:
                shortest, longest = _KNOWN_LENGTHS
                if shortest < boxes.card_length() * scale < longest:
                    return boxes
            tried.append(boxes)
        return max(tried, key=lambda boxes: float((boxes.scores**12).sum()))

    def _look(self, picture: Pyramid, view: np.ndarray, extent: np.ndarray) -> Boxes:
        """Run the model on an affine `view` of the picture. The boxes are in the picture's pixels."""
        pixels, shrink = picture.level(float(np.hypot(*view[0, :2])))
        linear = view[:, :2] * shrink
        warp = np.column_stack([linear, view[:, 2] + linear.sum(axis=1) / 2 - 0.5])
        width, height = (np.maximum(np.ceil(extent / _STRIDE), 1) * _STRIDE).astype(int)
        seen = cv2.warpAffine(
            pixels, warp, (int(width), int(height)), borderValue=(_GREY / picture.gain,) * 3
        )
        if picture.gain > 1:
            seen = cv2.convertScaleAbs(seen, alpha=picture.gain)
        boxes = _distinct(self._network.run(seen[None])[0][0].T)
        corners = (boxes.corners - view[:, 2]) @ np.linalg.inv(view[:, :2]).T
        centres = corners.mean(axis=1)
        return Boxes(corners.astype(np.float32), boxes.scores)[
            ((centres > 0) & (centres < picture.size)).all(axis=1)
        ]


def _agreed(first: Boxes, second: Boxes) -> Boxes:
    """The boxes of two looks. One that only one of them saw loses score."""
    if not len(second):
        return first
    both = Boxes(
        np.concatenate([first.corners, second.corners]), np.concatenate([first.scores, second.scores])
    )
    alike = overlaps(first.corners, second.corners) > _SAME_BOX
    echoes = np.concatenate([(alike * second.scores).max(axis=1), (alike.T * first.scores).max(axis=1)])
    both = Boxes(both.corners, 0.6 * both.scores + 0.4 * echoes)
    return _best_of_alike(both[np.argsort(-both.scores, kind="stable")])


def _best_of_alike(boxes: Boxes) -> Boxes:
    alike = overlaps(boxes.corners, boxes.corners) > _SAME_BOX
    kept: list[int] = []
    for index in range(len(boxes)):
        if not alike[index, kept].any():
            kept.append(index)
    return boxes[np.array(kept, int)]


def _distinct(proposals: np.ndarray) -> Boxes:
    """One box for each cluster of rows (x, y, width, height, score, angle)."""
    proposals = proposals[(proposals[:, 4] > _FAINT) & (proposals[:, 2:4].min(axis=1) > 2)]
    # 8-bit scores often tie, and the default sort breaks ties differently on different processors.
    proposals = proposals[np.argsort(-proposals[:, 4], kind="stable")[:_MOST_PROPOSALS]]
    kept: list[tuple[np.ndarray, float]] = []
    while len(proposals) and len(kept) < _MOST_BOXES:
        x, y, width, height, score, angle = proposals[0]
        offsets = (proposals[:, :2] - (x, y)) @ np.array(
            [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
        )
        same = (np.abs(offsets) < (0.3 * width, 0.3 * height)).all(axis=1)
        kept.append((_mean_box(proposals[same]), score))
        proposals = proposals[~same]
    corners = np.array([box for box, _ in kept], np.float32).reshape(-1, 4, 2)
    return _best_of_alike(Boxes(corners, np.array([score for _, score in kept], np.float32)))


def _mean_box(cluster: np.ndarray) -> np.ndarray:
    """The first proposal, steadied by those that say nearly the same."""
    _, _, width, height, _, angle = cluster[0]
    slack = (_VOTER_SIZE * width, _VOTER_SIZE * height, _VOTER_ANGLE)
    voters = cluster[(np.abs(cluster[:, [2, 3, 5]] - (width, height, angle)) < slack).all(axis=1)]
    weights = voters[:, 4] ** 2
    x, y, width, height, _, angle = weights @ voters / weights.sum()
    return corners_of(x, y, width, height, angle)
