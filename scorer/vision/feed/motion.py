"""How the picture moved from one frame to the next, from the corners and specks that both show."""

from dataclasses import dataclass

import cv2
import numpy as np

_SIDE = 480  # pixels: frames are compared at this size
_FEATURES = 600
_FEWEST_AGREEING = 14
_SLACK = 3.0  # pixels at that size
_MOST_ZOOM = 1.6


def outline_of(size: np.ndarray) -> np.ndarray:
    return np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * size


@dataclass(frozen=True)
class Motion:
    """`rigid` is a turn, zoom and shift. `perspective` is finer, but holds only inside a frame of `size`."""

    rigid: np.ndarray
    perspective: np.ndarray | None = None
    size: np.ndarray | None = None

    @property
    def zoom(self) -> float:
        return float(np.hypot(*self.rigid[0, :2]))

    def move(self, points: np.ndarray) -> np.ndarray:
        if self.perspective is None:
            return points @ self.rigid[:, :2].T + self.rigid[:, 2]
        # Carried beyond the frame, a perspective's small errors would throw far cards about.
        near = np.clip(points, 0, self.size)
        moved = near @ self.perspective[:, :2].T + self.perspective[:, 2]
        return moved[..., :2] / moved[..., 2:] + (points - near) @ self.rigid[:, :2].T


NO_MOTION = Motion(np.eye(2, 3))


class Landmarks:
    def __init__(self, pixels: np.ndarray) -> None:
        self.size = np.array(pixels.shape[1::-1])
        self._shrink = max(float(self.size.max()) / _SIDE, 1)
        width, height = np.maximum(np.round(self.size / self._shrink), 64).astype(int).tolist()
        grey = cv2.resize(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), (2 * width, 2 * height))
        grey = cv2.resize(grey, (width, height), interpolation=cv2.INTER_AREA)
        finder = cv2.ORB.create(_FEATURES, nlevels=3, edgeThreshold=16, patchSize=23, fastThreshold=8)
        points, self._looks = finder.detectAndCompute(grey, None)
        self._points = np.array([point.pt for point in points]).reshape(-1, 2) * self.size / (width, height)

    def motion_to(self, later: "Landmarks") -> Motion | None:
        """None where the two frames have too little in common."""
        if min(len(self._points), len(later._points)) < _FEWEST_AGREEING:
            return None
        nearest = cv2.BFMatcher(cv2.NORM_HAMMING).knnMatch(self._looks, later._looks, k=2)
        # A checked blanket and the rims of cards repeat, so a match must be clearly the best.
        matches = [best for best, second in nearest if best.distance < 0.8 * second.distance]
        if len(matches) < _FEWEST_AGREEING:
            return None
        starts = self._points[[match.queryIdx for match in matches]]
        ends = later._points[[match.trainIdx for match in matches]]
        slack = _SLACK * later._shrink
        rigid, agreeing = cv2.estimateAffinePartial2D(starts, ends, ransacReprojThreshold=slack)
        if rigid is None or agreeing.sum() < max(_FEWEST_AGREEING, 0.25 * len(matches)):
            return None
        motion = Motion(rigid)
        if not 1 / _MOST_ZOOM < motion.zoom * self._shrink / later._shrink < _MOST_ZOOM:
            return None
        perspective, fitting = cv2.findHomography(starts, ends, cv2.RANSAC, slack, maxIters=200)
        if perspective is None or fitting.sum() < 1.1 * agreeing.sum():
            return motion
        finer, frame = Motion(rigid, perspective, self.size), outline_of(self.size)
        bend = np.abs(finer.move(frame) - motion.move(frame)).max()
        return finer if bend < 0.15 * later.size.max() else motion
