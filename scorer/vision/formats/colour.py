"""Brings pixels to plain sRGB, which the models were trained on."""

import io
from functools import lru_cache
from itertools import product

import cv2
import numpy as np


def _light(srgb: np.ndarray) -> np.ndarray:
    share = srgb / 255
    return np.where(share <= 0.04045, share / 12.92, ((share + 0.055) / 1.055) ** 2.4)


WHITE = 65535
ROWS_AT_ONCE = 32  # a strip stays in the processor's cache
_LEVELS = np.arange(256)
_SRGB_OF_LIGHT = np.interp(np.arange(WHITE + 1) / WHITE, _light(_LEVELS), _LEVELS).round().astype(np.uint8)


def to_srgb(pixels: np.ndarray, profile: bytes | None) -> np.ndarray:
    if pixels.shape[2] == 4:
        from PIL import Image  # a phone has no Pillow, and its browser gives plain sRGB

        page = Image.new("RGBA", pixels.shape[1::-1], "white")
        pixels = np.array(Image.alpha_composite(page, Image.fromarray(pixels)).convert("RGB"))
    if not profile or not (conversion := _conversion(profile)):
        return pixels
    curve, matrix = conversion
    converted = np.empty(pixels.shape, np.uint8)
    for top in range(0, len(pixels), ROWS_AT_ONCE):
        rows = slice(top, top + ROWS_AT_ONCE)
        cv2.LUT(cv2.transform(cv2.LUT(pixels[rows], curve), matrix), _SRGB_OF_LIGHT, converted[rows])
    return converted


@lru_cache(maxsize=4)
def _conversion(profile: bytes) -> tuple[np.ndarray, np.ndarray] | None:
    """A profile (Display P3, mostly) as a curve and a matrix, which OpenCV applies faster than LittleCMS."""
    from PIL import Image, ImageCms

    def in_srgb(colours: np.ndarray) -> np.ndarray:
        image = Image.fromarray(colours[None].astype(np.uint8))
        return np.asarray(
            ImageCms.profileToProfile(image, io.BytesIO(profile), ImageCms.createProfile("sRGB"))
        )[0]

    mild = np.array(list(product((140, 165, 190), repeat=3)))  # colours that sRGB can show
    try:
        greys, colours = in_srgb(np.stack([_LEVELS] * 3, 1))[:, 1], in_srgb(mild)
    except ImageCms.PyCMSError:
        return None  # a grey or broken profile
    if np.abs(colours - mild).max() <= 1:
        return None
    curve = _light(greys)
    matrix = np.linalg.lstsq(curve[mild], _light(colours), rcond=None)[0].T
    return (curve * WHITE).round().astype(np.uint16), matrix
