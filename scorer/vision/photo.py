"""Opens a photo, however a phone saved it, as upright RGB pixels of a size that is quick to read."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageOps

from scorer.problems import N_, Problem, Refusal


@dataclass(frozen=True, eq=False)
class Photo:
    """`width` and `height` are the full size as a person sees it. `pixels` (RGB) may be smaller."""

    name: str
    width: int
    height: int
    pixels: np.ndarray

    @classmethod
    def from_pixels(cls, pixels: np.ndarray, name: str) -> "Photo":
        return cls(name, pixels.shape[1], pixels.shape[0], pixels)


def open_photo(source: Path | bytes | BinaryIO, name: str, longest: int = 2000) -> Photo:
    try:
        with Image.open(
            io.BytesIO(source) if isinstance(source, bytes) else source,
            formats=("JPEG", "PNG", "WEBP", "AVIF"),
        ) as image:
            width, height = image.size[:: -1 if image.getexif().get(274, 1) > 4 else 1]
            image.thumbnail((longest, longest), reducing_gap=1)
            return Photo(name, width, height, np.asarray(ImageOps.exif_transpose(image).convert("RGB")))
    except OSError as error:
        template = N_("{photo} is not a picture that can be read. Use a JPEG, HEIC, PNG, WebP or AVIF photo.")
        raise Refusal(Problem("not-a-picture", template, {"photo": name})) from error
