"""Every format inside a phone's browser, which has no Pillow.

The browser decodes the pictures of a request before Python sees it, because it can only do so
asynchronously. It turns them upright and converts their colours too. Any other picture is a JPEG that
the app stored, and goes through libjpeg-turbo. Both are in scorer/hosts/phone/shell/pictures.js.
"""

from typing import Any

import browser_pictures
import numpy as np

from scorer.vision.formats import Header, Unsupported, jpeg_size
from scorer.vision.formats.pixels import reduction


def inspect(kind: str, data: bytes, longest: int) -> Header:
    upload = browser_pictures.upload(data)
    if upload and upload.width:
        size = (upload.width, upload.height)
        return Header(size, 0, lambda: _array(upload.pixels(reduction(size, longest))))
    if kind not in ("JPEG", "PNG", "WebP"):
        raise Unsupported
    if upload or kind != "JPEG":
        raise ValueError("The browser could not decode the picture.")
    size = jpeg_size(data)
    return Header(size, 8 * size[0] * size[1], lambda: _array(browser_pictures.decodeJpeg(data)))


def encode_jpeg(pixels: np.ndarray, quality: int) -> bytes:
    height, width = pixels.shape[:2]
    return browser_pictures.encodeJpeg(np.ascontiguousarray(pixels), width, height, quality).to_bytes()


def _array(picture: Any) -> np.ndarray:
    pixels = np.empty((picture.height, picture.width, picture.channels), np.uint8)
    picture.data.assign_to(pixels.reshape(-1))
    return pixels if picture.channels == 3 else pixels.repeat(3, axis=2)
