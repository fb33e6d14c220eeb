"""One picture of a whole pile, for a person to check it against."""

from collections.abc import Sequence

import cv2
import numpy as np

from scorer.vision.boxes import enlarged
from scorer.vision.feed.motion import Motion, outline_of
from scorer.vision.feed.survey import card_length
from scorer.vision.feed.tracks import PATCH_MARGIN, PATCH_SIZE, Track, wholly_inside

_LONGEST_SIDE = 2000


def collage(frame: np.ndarray, tracks: Sequence[Track]) -> tuple[np.ndarray, Motion]:
    """The latest frame, with the best look at each card that it hides. The motion leads into the picture."""
    size = np.array(frame.shape[1::-1])
    lacking = [
        t for t in tracks if t.unseen or t.obscured or (t.whole and not wholly_inside(t.corners, size))
    ]
    view, picture = Motion(np.eye(2, 3)), frame
    if any(track.corners.min() < 0 or (track.corners > size).any() for track in lacking):
        points, border = np.concatenate([track.corners for track in tracks]), card_length(tracks) / 2
        low, extent = points.min(axis=0) - border, np.ptp(points, axis=0) + 2 * border
        scale = min(1, _LONGEST_SIDE / extent.max())
        view = Motion(np.column_stack([np.eye(2), -low]) * scale)
        width, height = np.ceil(extent * scale).astype(int).tolist()
        table = np.median(frame[::16, ::16], axis=(0, 1)).tolist()
        picture = cv2.warpAffine(frame, view.rigid, (width, height), borderValue=table)
    elif lacking:
        picture = frame.copy()
    for track in lacking:
        _paste(picture, track.patch, view.move(track.corners))
    return picture, view


def _paste(picture: np.ndarray, patch: np.ndarray, box: np.ndarray) -> None:
    grown = enlarged(box, PATCH_MARGIN)
    low = np.maximum(grown.min(axis=0), 0).astype(int)
    high = np.maximum(np.ceil(grown.max(axis=0)), 0).astype(int)
    region = picture[low[1] : high[1], low[0] : high[0]]
    if region.size:
        source = outline_of(np.array(PATCH_SIZE)).astype(np.float32)
        warp = cv2.getPerspectiveTransform(source, (grown - low).astype(np.float32))
        size = region.shape[1::-1]
        region[:] = cv2.warpPerspective(patch, warp, size, region.copy(), borderMode=cv2.BORDER_TRANSPARENT)
