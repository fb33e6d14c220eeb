"""HEIC, as iPhones and Galaxies save it. libheif turns it upright itself."""

import io

import numpy as np
import pillow_heif

from scorer.vision.formats import Header
from scorer.vision.formats.pixels import fit


def inspect(data: bytes, longest: int) -> Header:
    file = pillow_heif.open_heif(io.BytesIO(data), remove_stride=False)
    width, height = file.size
    samples = {420: 1.5, 422: 2}.get(file.info.get("chroma", 420), 3) + file.has_alpha
    planes = samples * (1 if file.info.get("bit_depth", 8) == 8 else 2)
    memory = width * height * (planes + 3.3 + file.has_alpha) + len(data)
    return Header(file.size, memory, lambda: _decode(file, longest), profile=file.info.get("icc_profile"))


def _decode(file: pillow_heif.HeifFile, longest: int) -> np.ndarray:
    data, bands = file.data, 4 if file.has_alpha else 3 if file.mode == "RGB" else 1
    width, height = file.size
    # A view of the decoder's padded rows: a copy at full size would double the memory.
    rows = np.ndarray((height, width, bands), np.uint8, data, strides=(file.stride, bands, 1))
    pixels = np.array(fit(rows, longest))
    return pixels if bands > 1 else np.dstack([pixels] * 3)
