"""The picture formats. Each has a module, loaded when first needed, with the leanest decoder for it.

Inside a phone's browser, the module `browser` stands in for them all.
"""

import importlib
import re
import struct
import sys
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType

import numpy as np

READABLE = ("JPEG", "PNG", "WebP", "AVIF", "HEIC")

# The first that matches counts. Those past HEIC are here only so that a refusal can name them.
_SIGNATURES = {
    "JPEG": rb"\xff\xd8",
    "PNG": rb"\x89PNG",
    "WebP": rb"RIFF....WEBP",
    "AVIF": rb"....ftyp(avif|avis|(mif1|msf1)(....){1,5}avi[fs])",
    "HEIC": rb"....ftyp(hei[cxms]|hev[cxms]|mif1|msf1)",
    "MP4/MOV": rb"....ftyp",
    "GIF": rb"GIF8[79]a",
    "TIFF/RAW": rb"II\*\0|MM\0\*",
    "BMP": rb"BM....\0\0\0\0",
    "JPEG XL": rb"\xff\x0a|\0\0\0\x0cJXL ",
    "PDF": rb"%PDF-",
}
_JPEG_FRAME_MARKERS = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_IN_BROWSER = sys.platform == "emscripten"


class Unsupported(Exception):
    """This browser has no decoder for the format."""


class TooComplex(Exception):
    """Decoding would take more memory or time than any photo should."""


@dataclass(frozen=True)
class Header:
    """What a file's header says. Nothing is decoded before `decode` is called."""

    size: tuple[int, int]  # as stored
    memory: float  # about the bytes that decoding takes
    decode: Callable[[], np.ndarray]  # 8-bit RGB or RGBA, as stored, reduced where the format allows
    orientation: int = 1  # as in EXIF
    profile: bytes | None = None  # ICC


def identify(data: bytes) -> str | None:
    return next((kind for kind, start in _SIGNATURES.items() if re.match(start, data, re.DOTALL)), None)


def inspect(kind: str, data: bytes, longest: int) -> Header:
    if _IN_BROWSER:
        return _module("browser").inspect(kind, data, longest)
    return _module(kind.lower()).inspect(data, longest)


def encode_jpeg(pixels: np.ndarray, quality: int) -> bytes:
    return _module("browser" if _IN_BROWSER else "jpeg").encode_jpeg(pixels, quality)


def jpeg_size(data: bytes) -> tuple[int, int]:
    """Return the width and height in a JPEG's header, or raise ValueError."""
    at = 2
    while identify(data) == "JPEG" and at + 9 <= len(data) and data[at] == 0xFF:
        marker, length, _, height, width = struct.unpack_from(">BHBHH", data, at + 1)
        if marker in _JPEG_FRAME_MARKERS:
            return width, height
        at += 1 if marker == 0xFF else 2 + length  # a marker may be padded with 0xFF
    raise ValueError("This is not the header of a JPEG.")


def _module(name: str) -> ModuleType:
    return importlib.import_module(f"{__name__}.{name}")
