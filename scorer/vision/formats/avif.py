"""AVIF.

Pillow needs nine bytes a pixel for it, and offers no reduced decoding. But libavif scales what it decodes
to the size that the container declares, before it converts to RGB. So a smaller size is declared.
"""

import io
import re
import struct

import numpy as np
from PIL.AvifImagePlugin import AvifImageFile

from scorer import limits
from scorer.vision.formats import Header, TooComplex
from scorer.vision.formats.exif import orientation_of
from scorer.vision.formats.pixels import reduction

FULL_BYTES_A_PIXEL = 8  # beyond the decoder's own planes
SMALLEST_TILE = 64  # libavif refuses a grid of smaller ones

_SIZE_BOX = re.compile(rb"\0\0\0\x14ispe\0\0\0\0(.{8})", re.DOTALL)
_CODEC_BOX = re.compile(rb"av1C\x81.(.)", re.DOTALL)


def inspect(data: bytes, longest: int) -> Header:
    image = AvifImageFile(io.BytesIO(data))
    size, orientation, profile = image.size, orientation_of(image), image.info.get("icc_profile")
    pixels = image.width * image.height
    planes = pixels * _bytes_a_pixel(data[: _header_end(data)])

    def decode() -> np.ndarray:
        try:
            return _decode(_declared_smaller(data, size, reduction(size, longest)))
        except (RuntimeError, SyntaxError, ValueError):
            # An unusual container may not bear the change. The file as it is has the last word.
            if planes + pixels * FULL_BYTES_A_PIXEL + 2 * len(data) > limits.DECODING_BYTES:
                raise TooComplex from None
            return _decode(data)

    return Header(size, 1.2 * planes + 2 * len(data), decode, orientation, profile)


def _decode(data: bytes) -> np.ndarray:
    image = AvifImageFile(io.BytesIO(data))
    return np.array(image if image.mode in ("RGB", "RGBA") else image.convert("RGB"))


def _header_end(data: bytes) -> int:
    """Where the `meta` box ends."""
    start = 0
    while True:
        length, kind = struct.unpack_from(">I4s", data, start)
        if length == 1:
            (length,) = struct.unpack_from(">Q", data, start + 8)
        if kind == b"meta" or length < 8:
            return start + length
        start += length


def _bytes_a_pixel(header: bytes) -> float:
    """Summed over the codec settings: the colour planes', and the alpha plane's."""
    total = 0.0
    for (flags,) in set(_CODEC_BOX.findall(header)):
        samples = 1 if flags & 0x10 else {0x0C: 1.5, 0x08: 2}.get(flags & 0x0C, 3)
        total += samples * (2 if flags & 0x40 else 1)
    return total


def _declared_smaller(data: bytes, size: tuple[int, int], factor: int) -> bytes:
    boxes = list(_SIZE_BOX.finditer(data, 0, _header_end(data)))
    sizes = [struct.unpack(">II", box[1]) for box in boxes]
    # A tiled picture repeats its size in the record of its grid. Its tiles must stay whole and even.
    grid = (
        re.search(rb"\0\0..(" + re.escape(struct.pack(">HH", *size)) + b")", data, re.DOTALL)
        if len(set(sizes)) > 1
        else None
    )
    tile_sides = [side for other in sizes if grid and other != size for side in other]
    while factor > 1 and any(side % (2 * factor) or side < SMALLEST_TILE * factor for side in tile_sides):
        factor //= 2
    if factor == 1:
        return data

    def smaller(sides: tuple[int, ...]) -> list[int]:
        return [2 * -(-side // (2 * factor)) for side in sides]

    changed = bytearray(data)
    for box, sides in zip(boxes, sizes, strict=True):
        struct.pack_into(">II", changed, box.start(1), *smaller(sides))
    if grid:
        struct.pack_into(">HH", changed, grid.start(1), *smaller(size))
    return bytes(changed)
