"""Composes clips of a pile, as a phone in an unsteady hand would film it. Tests and benchmarks use them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from scorer.training.scenes.composer import Scene, Setting, compose

FRAMES_A_SECOND = 5
UPRIGHT, SIDEWAYS = (720, 1280), (1280, 720)
_TABLE = (2400, 1800)
_CARD = 105  # pixels across, on the table
_EXPOSURE = 1 / 60  # seconds


@dataclass(frozen=True)
class Frame:
    """`boxes` are the true places of the scene's cards, in or beyond the frame."""

    pixels: np.ndarray
    at: float
    boxes: np.ndarray


@dataclass(frozen=True)
class Clip:
    """`route` has rows of (seconds, x, y): where on the table the camera aims, and when."""

    scene: Scene
    route: np.ndarray
    zoom: float
    size: tuple[int, int]
    shake: float = 0.012  # of the frame's long side
    blur: float = 0.35  # the share of frames in which the hand jerks
    glare: float = 0.97  # how much of a card the middle of the glare hides

    def frames(self, seed: int = 0, rate: float = FRAMES_A_SECOND) -> Iterator[Frame]:
        rng = np.random.default_rng(seed)
        sway, lamp = _Wander(rng, 6, 0.3, 1.8), _Wander(rng, 2, 0.15, 0.45)
        tilt = rng.uniform(0, 0.3)
        grain = rng.normal(0, 3, (self.size[1] + 32, self.size[0] + 32, 3)).astype(np.int8)
        for at in np.arange(0, self.route[-1, 0], 1 / rate).tolist():
            view, later = (self._view(time, sway(time), tilt) for time in (at, at + _EXPOSURE))
            pixels = cv2.warpPerspective(self.scene.pixels, view, self.size, borderMode=cv2.BORDER_REPLICATE)
            middle = np.array([[self.size]]) / 2
            streak = (cv2.perspectiveTransform(middle, later @ np.linalg.inv(view)) - middle)[0, 0]
            if rng.random() < self.blur:
                streak += rng.normal(0, 0.12 * _CARD * self.zoom, 2)
            pixels = _glared(_blurred(pixels, streak), 0.5 + 0.14 * lamp(at), _CARD * self.zoom, self.glare)
            x, y = rng.integers(32, size=2)
            pixels = cv2.add(pixels, grain[y : y + self.size[1], x : x + self.size[0]], dtype=cv2.CV_8U)
            boxes = cv2.perspectiveTransform(self.scene.boxes.reshape(1, -1, 2), view).reshape(-1, 4, 2)
            yield Frame(pixels, at, boxes)

    def _view(self, at: float, sway: np.ndarray, tilt: float) -> np.ndarray:
        aim = np.array([np.interp(at, self.route[:, 0], self.route[:, axis]) for axis in (1, 2)])
        side, sway = max(self.size), sway * self.shake
        flat = np.vstack(
            [cv2.getRotationMatrix2D(tuple(aim), sway[2] * 80, self.zoom * (1 + sway[3])), [0, 0, 1]]
        )
        flat[:2, 2] += sway[:2] * side - aim
        lean = np.array(
            [[1, 0, 0], [0, np.cos(tilt), 0], [sway[4] / side, (sway[5] - np.sin(tilt)) / side, 1]]
        )
        return np.array([[1, 0, self.size[0] / 2], [0, 1, self.size[1] / 2], [0, 0, 1]]) @ lean @ flat


def lay_pile(rng: Generator, faces: Sequence[tuple[str, np.ndarray]], layout: str, surface: str) -> Scene:
    """A pile with table all round it, in which enough of each card shows for a person to name it."""
    while True:
        setting = Setting(*_TABLE, layout, card=_CARD, turn=rng.normal(0, 0.06), surface=surface)
        scene = compose(rng, faces, setting, ())
        if len(scene.cards) == len(faces) and (scene.showing >= 0.25).all():
            return scene


def steady_clip(scene: Scene, seconds: float = 5, fill: float = 0.72, **flaws: float) -> Clip:
    """The whole pile is in view throughout."""
    low, high = _bounds(scene)
    size = SIDEWAYS if high[0] - low[0] > high[1] - low[1] else UPRIGHT
    zoom = min(1.2, float((size / (high - low)).min()) * fill)
    return Clip(scene, np.array([[time, *(low + high) / 2] for time in (0, seconds)]), zoom, size, **flaws)


def pan_clip(scene: Scene, stops: Sequence[tuple[float, float]], **flaws: float) -> Clip:
    """About half of the pile is in view. `stops` are (seconds, place), from 0 to 1 along the pile."""
    low, high = _bounds(scene)
    along = int((high - low).argmax())
    size = (UPRIGHT, SIDEWAYS)[along]
    zoom = size[along] / (0.6 * (high - low)[along])
    travel = np.eye(2)[along] * (0.4 * (high - low)[along] + 3.6 * _CARD)
    route = [[time, *((low + high) / 2 + travel * (place - 0.5))] for time, place in stops]
    return Clip(scene, np.array(route), float(zoom), size, **flaws)


def as_jpeg(pixels: np.ndarray) -> bytes:
    """As the page sends a frame. Joined end to end, these make a Motion JPEG file."""
    return cv2.imencode(".jpg", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, 80])[
        1
    ].tobytes()


def _bounds(scene: Scene) -> tuple[np.ndarray, np.ndarray]:
    return scene.boxes.min(axis=(0, 1)).astype(float), scene.boxes.max(axis=(0, 1)).astype(float)


class _Wander:
    """Smooth random values of about unit size, between two rates in hertz."""

    def __init__(self, rng: Generator, count: int, slowest: float, fastest: float) -> None:
        self._rates, self._phases = rng.uniform(slowest, fastest, (count, 3)), rng.random((count, 3))

    def __call__(self, at: float) -> np.ndarray:
        return np.sin(2 * np.pi * (self._rates * at + self._phases)).sum(axis=1) * 0.8


def _blurred(pixels: np.ndarray, streak: np.ndarray) -> np.ndarray:
    x, y = np.round(streak / 2).astype(int).tolist()
    kernel = np.zeros((2 * abs(y) + 1, 2 * abs(x) + 1), np.float32)
    cv2.line(kernel, (abs(x) - x, abs(y) - y), (abs(x) + x, abs(y) + y), 1)
    return cv2.filter2D(pixels, -1, kernel / kernel.sum())


def _glared(pixels: np.ndarray, place: np.ndarray, card: float, strength: float) -> np.ndarray:
    height, width = pixels.shape[:2]
    y, x = np.mgrid[0:64, 0:64] / 64
    far = ((x - place[0]) * width) ** 2 + ((y - place[1]) * height) ** 2
    clear = 255 * (1 - strength * np.exp(-((far / (1.2 * card) ** 2) ** 2)))
    field = cv2.cvtColor(cv2.resize(clear.astype(np.uint8), (width, height)), cv2.COLOR_GRAY2RGB)
    return cv2.bitwise_not(cv2.multiply(cv2.bitwise_not(pixels), field, scale=1 / 255))
