"""JPEG, decoded at a half, a quarter or an eighth of its size straight into an array."""

import io
import re
from contextlib import suppress

import numpy as np
from PIL import Image
from PIL.JpegImagePlugin import JpegImageFile

from scorer.vision.formats import Header, TooComplex
from scorer.vision.formats.exif import orientation_of
from scorer.vision.formats.pixels import reduction

try:
    import simplejpeg
except ImportError:  # it has no wheel for the newest Pythons; Pillow is a little slower
    simplejpeg = None

MOST_SCANS = 100  # encoders write about ten, and each is a pass over the whole picture
_LOST_DATA = re.compile("premature end|bad huffman|instead of RST", re.IGNORECASE)


def inspect(data: bytes, longest: int) -> Header:
    # Not `Image.open`, whose guard against huge pictures would refuse a 200-megapixel photo.
    file = io.BytesIO(data)
    image = JpegImageFile(file)
    factor = min(reduction(image.size, longest), 8)
    pixels = image.width * image.height
    memory = 8 * pixels / factor**2
    if image.info.get("progressive"):
        if data.count(b"\xff\xda", file.tell(), data.find(b"\xff\xd9", file.tell())) > MOST_SCANS:
            raise TooComplex
        # The decoder holds two bytes for every sample at full size.
        blocks = [across * down for _, across, down, _ in image.layer]
        memory = max(memory, 2 * pixels * sum(blocks) / max(blocks))
    return Header(
        image.size,
        memory,
        lambda: _decode(data, image, factor),
        orientation_of(image),
        image.info.get("icc_profile") if image.mode == "RGB" else None,
    )


def encode_jpeg(pixels: np.ndarray, quality: int) -> bytes:
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "JPEG", quality=quality)
    return file.getvalue()


def _decode(data: bytes, image: JpegImageFile, factor: int) -> np.ndarray:
    if simplejpeg and image.mode != "CMYK":
        width, height = (-(-side // factor) for side in image.size)
        try:
            return simplejpeg.decode_jpeg(
                data, fastdct=True, fastupsample=True, min_width=width, min_height=height
            )
        except ValueError as error:
            # Lost data would leave part of the pile grey. Any other complaint is a camera's harmless quirk.
            if _LOST_DATA.search(str(error)):
                raise
    image.draft(None, (max(image.width // factor, 1), max(image.height // factor, 1)))
    if image.mode == "CMYK" and (profile := image.info.get("icc_profile")):
        from PIL import ImageCms

        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            return np.array(ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB"))
    return np.array(image.convert("RGB"))
