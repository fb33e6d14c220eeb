"""Reads which way up a camera was held."""

import warnings
from typing import Any

from PIL import ExifTags, Image


def orientation_of(image: Image.Image) -> Any:
    """A damaged EXIF block does not spoil the picture."""
    try:
        return image.getexif().get(ExifTags.Base.Orientation, 1)
    except Exception:
        return 1


# Pillow's remarks on odd EXIF data are of no use to a player.
warnings.filterwarnings("ignore", module="PIL.TiffImagePlugin")
