"""WebP, lossy or lossless."""

import pyvips

from scorer.vision.formats import Header
from scorer.vision.formats.pixels import reduction
from scorer.vision.formats.vips import described


def inspect(data: bytes, longest: int) -> Header:
    header = pyvips.Image.webpload_buffer(data)
    factor = min(reduction((header.width, header.height), longest), header.width, header.height)
    # Only a plain lossy picture is reduced row by row. Lossless and alpha planes are held at full size.
    bytes_a_pixel = 0.5 if data[12:16] == b"VP8 " else 5
    return described(
        header,
        header.width * header.height * bytes_a_pixel,
        lambda: pyvips.Image.webpload_buffer(data, scale=1 / factor, access="sequential", fail_on="error"),
    )
