"""Holds small copies of the latest photos for the check screen, in memory and never on disk."""

import threading
from collections import OrderedDict
from typing import NamedTuple

import numpy as np

from scorer.limits import MEGABYTE
from scorer.vision.photo import jpeg_of

LONGEST_SIDE = 1600
MOST_BYTES = 48 * MEGABYTE


class Picture(NamedTuple):
    """A feed's collage, and a cut from a whole table, are not `as_taken`: no model should learn from them."""

    jpeg: bytes
    as_taken: bool


_lock = threading.Lock()
_pictures: OrderedDict[str, Picture] = OrderedDict()


def small_copy(pixels: np.ndarray) -> bytes:
    return jpeg_of(pixels, quality=85, longest=LONGEST_SIDE)


def keep(shot_id: str, pixels: np.ndarray, as_taken: bool) -> None:
    picture = Picture(small_copy(pixels), as_taken)
    with _lock:
        _pictures[shot_id] = picture
        while sum(len(each.jpeg) for each in _pictures.values()) > MOST_BYTES:
            _pictures.popitem(last=False)


def picture_of(shot_id: str) -> Picture | None:
    with _lock:
        if shot_id in _pictures:
            _pictures.move_to_end(shot_id)
        return _pictures.get(shot_id)
