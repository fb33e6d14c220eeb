"""The picture formats. Each has a module, loaded when first needed, with the leanest decoder for it."""

import importlib
import re
from collections.abc import Callable
from dataclasses import dataclass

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


class TooComplex(Exception):
    """Decoding would take more memory or time than any photo should."""


@dataclass(frozen=True)
class Picture:
    """What a file's header says. Nothing is decoded before `decode` is called."""

    size: tuple[int, int]  # as stored
    memory: float  # about the bytes that decoding takes
    decode: Callable[[], np.ndarray]  # 8-bit RGB or RGBA, as stored, reduced where the format allows
    orientation: int = 1  # as in EXIF
    profile: bytes | None = None  # ICC


def identify(data: bytes) -> str | None:
    return next((kind for kind, start in _SIGNATURES.items() if re.match(start, data, re.DOTALL)), None)


def inspect(kind: str, data: bytes, longest: int) -> Picture:
    return importlib.import_module(f"{__name__}.{kind.lower()}").inspect(data, longest)
