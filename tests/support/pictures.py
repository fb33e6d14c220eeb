"""Saves a picture in the ways that phones and editors do."""

import io
import struct

import cv2
import numpy as np
import pillow_heif
from PIL import ExifTags, Image

# How a camera stores an upright picture under each EXIF orientation.
STORED = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}
QUICK = {
    "JPEG": {"quality": 92},
    "PNG": {"compress_level": 1},
    "WEBP": {"quality": 92, "method": 0},
    "AVIF": {"quality": 85, "speed": 10},
    "HEIF": {"quality": 80, "enc_params": {"preset": "ultrafast"}},
}


def saved(image, kind="JPEG", **options):
    file = io.BytesIO()
    options = {**QUICK.get(kind, {}), **options}
    if kind == "HEIF":
        pillow_heif.from_pillow(image).save(file, **options)
    else:
        image.save(file, kind, **options)
    return file.getvalue()


def turned(image, orientation, kind="JPEG"):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    stored = image.transpose(STORED[orientation]) if orientation in STORED else image
    return saved(stored, kind, exif=exif.tobytes())


def deep_png(image):
    return cv2.imencode(".png", np.asarray(image)[..., ::-1].astype(np.uint16) * 257)[1].tobytes()


def deep_heic(image):
    file = io.BytesIO()
    samples = (np.asarray(image).astype(np.uint16) * 257).tobytes()
    pillow_heif.from_bytes("RGB;16", image.size, samples).save(file, **QUICK["HEIF"])
    return file.getvalue()


def huge_jpeg(image, megapixels):
    scale = (megapixels * 1e6 / (image.width * image.height)) ** 0.5
    pixels = cv2.resize(np.asarray(image)[..., ::-1], None, fx=scale, fy=scale)
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()


def jpeg_claiming(width, height, **options):
    """A few hundred bytes whose header claims any size."""
    data = bytearray(saved(Image.new("RGB", (16, 16)), **options))
    frame = data.index(b"\xff\xc2" if options.get("progressive") else b"\xff\xc0")
    struct.pack_into(">HH", data, frame + 5, height, width)
    return bytes(data)


VIDEO = b"\0\0\0\x18ftypmp42" + np.random.default_rng(0).bytes(300_000)

FORMS = {
    "JPEG": saved,
    "progressive JPEG": lambda image: saved(image, progressive=True),
    "4:4:4 JPEG": lambda image: saved(image, subsampling=0),
    "CMYK JPEG": lambda image: saved(image.convert("CMYK")),
    "MPO": lambda image: saved(image, "MPO", quality=92, save_all=True, append_images=[image.reduce(8)]),
    "motion photo": lambda image: saved(image) + VIDEO,
    "JPEG with stray bytes": lambda image: saved(image).replace(b"\xff\xdb", b"\0\0\0\xff\xdb", 1),
    "PNG": lambda image: saved(image, "PNG"),
    "PNG with alpha": lambda image: saved(image.convert("RGBA"), "PNG"),
    "palette PNG": lambda image: saved(image.quantize(method=Image.Quantize.FASTOCTREE), "PNG"),
    "16-bit PNG": deep_png,
    "WebP": lambda image: saved(image, "WEBP"),
    "lossless WebP": lambda image: saved(image, "WEBP", lossless=True, quality=0),
    "AVIF": lambda image: saved(image, "AVIF"),
    "HEIC": lambda image: saved(image, "HEIF"),
    "tiled HEIC": lambda image: saved(image, "HEIF", tile_size=512),
    "10-bit HEIC": deep_heic,
    "HEIC motion photo": lambda image: (
        saved(image, "HEIF") + struct.pack(">I", len(VIDEO) + 8) + b"mpvd" + VIDEO
    ),
}
