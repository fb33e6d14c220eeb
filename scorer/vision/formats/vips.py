"""What PNG and WebP share: libvips shrinks them as it reads, so the full picture is never in memory."""

import logging
from collections.abc import Callable

import numpy as np
import pyvips

from scorer.vision.formats import Header

pyvips.cache_set_max(0)  # it would keep recent pictures alive
logging.getLogger("pyvips").setLevel(logging.ERROR)


def described(header: pyvips.Image, memory: float, reduced: Callable[[], pyvips.Image]) -> Header:
    def decode() -> np.ndarray:
        return reduced().colourspace("srgb").cast("uchar").numpy()

    fields = header.get_fields()
    orientation = header.get("orientation") if "orientation" in fields else 1
    profile = header.get("icc-profile-data") if "icc-profile-data" in fields else None
    return Header((header.width, header.height), memory, decode, orientation, profile)
