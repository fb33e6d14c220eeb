"""Random colours, fields and doodles that the other scene modules draw with."""

from collections.abc import Sequence
from typing import TypeVar

import cv2
import numpy as np
from numpy.random import Generator

T = TypeVar("T")
Colour = tuple[int, int, int]
UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
_INKS = ((215, 25, 25), (15, 15, 15), (245, 245, 240), (245, 200, 20), (30, 70, 200), (30, 130, 70))


def pick(rng: Generator, choices: Sequence[T]) -> T:
    return choices[int(rng.integers(len(choices)))]


def near(rng: Generator, colour: Colour, spread: float = 18) -> Colour:
    red, green, blue = np.clip(np.array(colour) + rng.normal(0, spread, 3), 0, 255)
    return int(red), int(green), int(blue)


def any_colour(rng: Generator) -> Colour:
    return near(rng, (128, 128, 128), 75)


def one_of(rng: Generator, colours: tuple[Colour, ...], spread: float = 18) -> Colour:
    return near(rng, pick(rng, colours), spread)


def ink(rng: Generator) -> Colour:
    """Mostly the colours that cards are printed in."""
    return one_of(rng, _INKS) if rng.random() < 0.65 else any_colour(rng)


def filled(width: int, height: int, colour: tuple[int, ...]) -> np.ndarray:
    picture = np.empty((height, width, len(colour)), np.uint8)
    return cv2.rectangle(picture, (0, 0), (width, height), colour, -1)


def shrunk(picture: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """As area averaging, but quicker: OpenCV is fast only at halving."""
    while picture.shape[1] >= 2 * size[0]:
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(picture, size)


def smooth_noise(rng: Generator, width: int, height: int, across: int, down: int) -> np.ndarray:
    coarse = rng.standard_normal((max(down, 2), max(across, 2)), dtype=np.float32)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def times(picture: np.ndarray, gain: np.ndarray) -> np.ndarray:
    """Multiply a picture by a one-channel float field."""
    return cv2.multiply(picture, cv2.merge([gain] * 3), dtype=cv2.CV_8U)


def write(rng: Generator, picture: np.ndarray, at: tuple[int, int], size: float, colour: Colour) -> None:
    text = "".join(rng.choice(list("0123456789ABEHKMPSXZ#%&@+"), rng.integers(1, 5)))
    cv2.putText(
        picture, text, at, int(rng.integers(5)), size / 25, colour, max(1, int(size / 9)), cv2.LINE_AA
    )


def doodle(rng: Generator, picture: np.ndarray, count: int, size: float, colours: list[Colour]) -> None:
    """Scatter blobs, flowers, strokes and lettering of about `size` pixels."""
    height, width = picture.shape[:2]
    for _ in range(count):
        colour = pick(rng, colours)
        x, y = int(rng.integers(width)), int(rng.integers(height))
        reach = max(2, int(size * rng.uniform(0.2, 1)))
        shape = rng.integers(6)
        if shape == 0:
            axes = (reach, int(reach * rng.uniform(0.3, 1)))
            cv2.ellipse(picture, (x, y), axes, rng.uniform(0, 180), 0, 360, colour, -1, cv2.LINE_AA)
        elif shape == 1:
            for turn in np.linspace(0, 2 * np.pi, 5, endpoint=False) + rng.random():
                petal = (int(x + np.cos(turn) * reach / 2), int(y + np.sin(turn) * reach / 2))
                cv2.circle(picture, petal, reach // 3 + 1, colour, -1, cv2.LINE_AA)
        elif shape == 2:
            points = rng.normal((x, y), reach, (rng.integers(3, 6), 2)).astype(np.int32)
            cv2.fillPoly(picture, [points], colour, cv2.LINE_AA)
        elif shape == 3:
            write(rng, picture, (x - reach, y), reach, colour)
        else:
            start, stroke = rng.uniform(0, 360), max(1, int(reach * rng.uniform(0.03, 0.25)))
            end = start + rng.uniform(60, 360)
            cv2.ellipse(picture, (x, y), (reach * 2, reach), start, start, end, colour, stroke, cv2.LINE_AA)


def paste(
    picture: np.ndarray, face: np.ndarray, quad: np.ndarray, gain: float, offset: np.ndarray, shade: float
) -> None:
    """Lay an RGBA `face` on `quad`, over a shadow that is `offset` from it."""
    low = np.maximum(np.floor(quad.min(axis=0) - np.abs(offset) - 2), 0).astype(int)
    high = np.minimum(np.ceil(quad.max(axis=0) + np.abs(offset) + 2), picture.shape[1::-1]).astype(int)
    if (high - low < 2).any():
        return
    size = (int(high[0] - low[0]), int(high[1] - low[1]))
    shrink = float(np.linalg.norm(quad[1] - quad[0])) / face.shape[1]
    if shrink < 0.6:
        face = shrunk(face, (round(face.shape[1] * shrink * 1.3), round(face.shape[0] * shrink * 1.3)))
    source = UNIT_SQUARE * np.array(face.shape[1::-1], np.float32)
    warp = cv2.getPerspectiveTransform(source - 0.5, (quad - low - 0.5).astype(np.float32))
    warped = cv2.warpPerspective(face, warp, size)
    alpha = cv2.cvtColor(cv2.extractChannel(warped, 3), cv2.COLOR_GRAY2RGB)
    cast = cv2.blur(cv2.warpAffine(alpha, np.column_stack([np.eye(2), offset]), size), (3, 3))
    kept = 255 - cv2.max(alpha, cv2.convertScaleAbs(cast, alpha=shade))
    region = picture[low[1] : high[1], low[0] : high[0]]
    top = cv2.multiply(cv2.cvtColor(warped, cv2.COLOR_RGBA2RGB), alpha, scale=gain / 255)
    region[:] = cv2.add(cv2.multiply(region, kept, scale=1 / 255), top)
