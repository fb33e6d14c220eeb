"""PNG of any depth, with or without a palette or alpha."""

import struct

import pyvips

from scorer.vision.formats import Header
from scorer.vision.formats.pixels import reduction
from scorer.vision.formats.vips import described

ROWS_HELD = 1024  # about what libvips keeps while it shrinks


def inspect(data: bytes, longest: int) -> Header:
    width, height, depth, interlaced = struct.unpack_from(">IIB3xB", data, 16)
    image = pyvips.Image.pngload_buffer(data, access="sequential", fail_on="error")
    factor = reduction((width, height), longest)
    rows = height if interlaced else min(height, ROWS_HELD)
    memory = width * rows * image.bands * max(depth // 8, 1)
    return described(image, memory, lambda: image.shrink(min(factor, width), min(factor, height)))
