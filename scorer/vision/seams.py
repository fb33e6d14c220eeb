"""What a host hands to vision: its networks and its decoder. Importing this loads no NumPy."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    import numpy as np

    from scorer.vision.photo import Photo
    from scorer.vision.reader import Reader


class Network(Protocol):
    def run(self, pictures: "np.ndarray") -> "list[np.ndarray]":
        """The model's outputs for a batch of RGB pictures as bytes, shaped (count, height, width, 3)."""


@dataclass(frozen=True)
class Vision:
    """`open_photo` and `jpeg_of` take what their namesakes in `scorer.vision.photo` take."""

    reader: "Reader"
    open_photo: "Callable[..., Photo]"
    jpeg_of: Callable[..., bytes]
