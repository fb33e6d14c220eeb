"""Spoils a composed photo of a pile, as a lamp, a hand or a shadow does. Each mishap hides a card."""

import cv2
import numpy as np
from numpy.random import Generator

from scorer.training.scenes import paint
from scorer.training.scenes.composer import Scene
from scorer.vision.spacing import card_width

_SKINS = ((238, 200, 175), (225, 175, 140), (205, 150, 115), (170, 120, 85), (125, 85, 60))


def mirrored_lamp(rng: Generator, scene: Scene) -> np.ndarray:
    """A lamp or a tube burns out a spot on the plastic, with a halo round it."""
    spot, card = _target(rng, scene)
    stretch = rng.choice([1, 1, rng.uniform(1, 2.5)])
    offsets = _offsets(scene, spot) * np.exp(1j * rng.uniform(0, np.pi)) / (card * rng.uniform(0.6, 1.1))
    far = (offsets.real / stretch) ** 2 + offsets.imag**2
    veil = np.clip(rng.uniform(1.2, 3) * np.exp(-(far ** rng.uniform(0.8, 2))), 0, 1)
    return _blended(scene.pixels, np.array(paint.near(rng, (255, 255, 253), 3)), veil)


def finger(rng: Generator, scene: Scene) -> np.ndarray:
    """A finger, a thumb or a whole hand reaches in from the nearest side, rounded by its shading."""
    tip, card = _target(rng, scene)
    outward = (tip - scene.boxes.mean(axis=(0, 1))) @ (1, 1j) + rng.normal(0, card, 2) @ (1, 1j)
    offsets = _offsets(scene, tip) * np.exp(-1j * np.angle(outward)) / card
    radius, count = rng.choice([0.3, 0.45, 0.65, 1.1]), 1
    if radius < 0.5 and rng.random() < 0.6:
        count = 4
    depth = np.full(offsets.shape, np.inf)
    for number in range(count):
        along = offsets + radius / 2 - abs(number - 1) * 0.3 * (count > 1) - 2.1j * radius * number
        depth = np.minimum(depth, np.hypot(np.minimum(along.real, 0), along.imag) / radius)
    paper = np.percentile(scene.pixels[::8, ::8][_on_cards(scene)[::8, ::8]], 95, axis=0) / 245
    shading = 1 - rng.uniform(0, 0.35) * np.minimum(depth, 1) ** 3
    shading *= 1 + paint.smooth_noise(rng, offsets.shape[1], offsets.shape[0], 40, 30) * rng.uniform(0, 0.03)
    skin = paint.one_of(rng, _SKINS, 5) * paper ** rng.uniform(0.3, 1) * shading[..., None]
    return _blended(scene.pixels, skin, np.clip((1 - depth) / rng.uniform(0.03, 0.15), 0, 1))


def thing(rng: Generator, scene: Scene) -> np.ndarray:
    """A phone, a cup or a slip of paper lies on the pile."""
    spot, card = _target(rng, scene)
    offsets = _offsets(scene, spot) * np.exp(1j * rng.uniform(0, np.pi)) / (card * rng.uniform(0.7, 1.3))
    depth = np.abs(offsets) if rng.random() < 0.4 else np.maximum(abs(offsets.real), abs(offsets.imag) / 1.7)
    return _blended(scene.pixels, np.array(paint.any_colour(rng)), np.clip((1 - depth) * 40, 0, 1))


def deep_shadow(rng: Generator, scene: Scene) -> np.ndarray:
    """One side of the pile lies in a shadow that leaves almost no light."""
    spot, card = _target(rng, scene)
    beyond = (_offsets(scene, spot) * np.exp(1j * rng.uniform(0, 2 * np.pi))).real / card
    veil = np.clip(beyond / rng.uniform(0.1, 0.8) + 0.5, 0, 1) * (1 - rng.uniform(0.03, 0.14))
    return _blended(scene.pixels, np.zeros(3), veil)


def _target(rng: Generator, scene: Scene) -> tuple[np.ndarray, float]:
    card = card_width(scene.boxes)
    return scene.boxes[rng.integers(len(scene.boxes))].mean(axis=0) + rng.normal(0, card * 0.12, 2), card


def _offsets(scene: Scene, origin: np.ndarray) -> np.ndarray:
    """Each pixel's place from `origin`, as a complex number."""
    height, width = scene.pixels.shape[:2]
    return (np.arange(width) - origin[0] + 1j * (np.arange(height)[:, None] - origin[1])).astype(np.complex64)


def _on_cards(scene: Scene) -> np.ndarray:
    mask = np.zeros(scene.pixels.shape[:2], np.uint8)
    for box in scene.boxes:
        cv2.fillConvexPoly(mask, box.astype(np.int32), 1)
    return mask > 0


def _blended(pixels: np.ndarray, colour: np.ndarray, share: np.ndarray) -> np.ndarray:
    weight = share[..., None].astype(np.float32)
    return np.clip(pixels * (1 - weight) + colour * weight, 0, 255).astype(np.uint8)
