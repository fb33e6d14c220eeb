"""Opens a photo, however a phone saved it, as upright RGB pixels of a size that is quick to read."""

import io
import os
import threading
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np

from scorer import limits
from scorer.problems import N_, Problem, Refusal
from scorer.vision import formats
from scorer.vision.formats import jpeg_size as jpeg_size
from scorer.vision.formats.colour import to_srgb
from scorer.vision.formats.pixels import fit, shrunk, upright

MEGAPIXEL = 1_000_000
LARGE_FILE = 20 * limits.MEGABYTE
LARGE_DECODING = 100 * limits.MEGABYTE

_one_large_photo = threading.RLock()

_TEMPLATES = {
    "photo-unreadable": N_("{photo} cannot be opened ({reason})."),
    "photo-not-found": N_("There is no file {photo}."),
    "photo-empty": N_("{photo} is an empty file. Take the photo again."),
    "photo-damaged": N_("{photo} is cut off or damaged. Send it again, or take the photo again."),
    "not-a-picture": N_("{photo} is not a picture. Use a JPEG, HEIC, PNG, WebP or AVIF photo."),
    "photo-format": N_("{photo} is in the {kind} format. Use a JPEG, HEIC, PNG, WebP or AVIF photo."),
    "photo-format-here": N_(
        "This browser cannot open {photo}, which is in the {kind} format. Take the photo with the "
        "camera button, or choose a JPEG."
    ),
    "photo-too-large": N_("{photo} is larger than {limit} MB. Send it as a JPEG, or at a smaller size."),
    "too-many-pixels": N_(
        "{photo} has {size} megapixels, and the limit is {limit}. Send it at a smaller size."
    ),
    "photo-too-complex": N_("{photo} is too heavy to open as it was saved. Send it as an ordinary JPEG."),
}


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


def open_photo(source: Path | bytes | IO[bytes], name: str, longest: int = 2000) -> Photo:
    """Decode with a long side of about `longest` or less. The content tells the format, not the name."""
    with ExitStack() as held:
        data = _read(source, name, held)
        try:
            return _decode(data, name, longest, held)
        except (Refusal, ImportError):
            raise
        except formats.Unsupported as error:
            raise _refusal("photo-format-here", name, kind=formats.identify(data)) from error
        except (MemoryError, formats.TooComplex) as error:
            raise _refusal("photo-too-complex", name) from error
        except Exception as error:  # the decoders raise a dozen kinds of error for a broken file
            raise _refusal("photo-damaged", name) from error


def jpeg_of(pixels: np.ndarray, quality: int = 88, longest: int | None = None) -> bytes:
    """RGB pixels as a JPEG with no EXIF, shrunk if a side is over `longest`."""
    return formats.encode_jpeg(shrunk(pixels, longest) if longest else pixels, quality)


def _read(source: Path | bytes | IO[bytes], name: str, held: ExitStack) -> bytes:
    try:
        if isinstance(source, bytes):
            source = io.BytesIO(source)
        elif isinstance(source, os.PathLike | str):
            source = held.enter_context(open(source, "rb"))  # noqa: SIM115
        size = limits.UPLOAD_BYTES  # a pipe does not tell
        if source.seekable():
            size = source.seek(0, os.SEEK_END)
            source.seek(0)
        if size > limits.UPLOAD_BYTES:
            raise _refusal("photo-too-large", name, limit=limits.UPLOAD_BYTES // limits.MEGABYTE)
        if size > LARGE_FILE:
            held.enter_context(_one_large_photo)
        return source.read(size)
    except (FileNotFoundError, ValueError) as error:  # ValueError: no file can have that name
        raise _refusal("photo-not-found", name) from error
    except OSError as error:
        raise _refusal("photo-unreadable", name, reason=error.strerror) from error


def _decode(data: bytes, name: str, longest: int, held: ExitStack) -> Photo:
    if not data:
        raise _refusal("photo-empty", name)
    kind = formats.identify(data)
    if kind is None:
        raise _refusal("not-a-picture", name)
    if kind not in formats.READABLE:
        raise _refusal("photo-format", name, kind=kind)
    header = formats.inspect(kind, data, longest)
    width, height = header.size
    if width * height > limits.PHOTO_PIXELS:
        size, limit = -(-width * height // MEGAPIXEL), limits.PHOTO_PIXELS // MEGAPIXEL
        raise _refusal("too-many-pixels", name, size=size, limit=limit)
    if header.memory + len(data) > limits.DECODING_BYTES:
        raise formats.TooComplex
    if header.memory > LARGE_DECODING:
        held.enter_context(_one_large_photo)
    pixels = upright(to_srgb(fit(header.decode(), longest), header.profile), header.orientation)
    turned = header.orientation in (5, 6, 7, 8)
    return Photo(name, *((height, width) if turned else (width, height)), pixels)


def _refusal(code: str, name: str, **values: Any) -> Refusal:
    return Refusal(Problem(code, _TEMPLATES[code], {"photo": name, **values}, {"photo": name}))
