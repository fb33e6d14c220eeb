"""Holds small copies of the latest photos for the check screen, in memory and never on disk."""

import io
import threading
from collections import OrderedDict

import numpy as np
from PIL import Image

from scorer.limits import MEGABYTE

LONGEST_SIDE = 1600
MOST_BYTES = 48 * MEGABYTE

_lock = threading.Lock()
_jpegs: OrderedDict[str, bytes] = OrderedDict()


def keep(shot_id: str, pixels: np.ndarray) -> None:
    picture = Image.fromarray(pixels)
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.BILINEAR)
    jpeg = io.BytesIO()
    picture.save(jpeg, "JPEG", quality=85)
    with _lock:
        _jpegs[shot_id] = jpeg.getvalue()
        while sum(map(len, _jpegs.values())) > MOST_BYTES:
            _jpegs.popitem(last=False)


def jpeg_of(shot_id: str) -> bytes | None:
    with _lock:
        if shot_id in _jpegs:
            _jpegs.move_to_end(shot_id)
        return _jpegs.get(shot_id)
