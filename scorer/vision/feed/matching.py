"""Decides which box of a frame is which card of the frames before."""

from collections.abc import Sequence

import cv2
import numpy as np

from scorer.cards import COPIES
from scorer.vision.assignment import assign
from scorer.vision.boxes import areas, shared_areas, sides
from scorer.vision.feed.motion import Motion
from scorer.vision.feed.tracks import Look, Track

Pairs = list[tuple[Track, Look]]

_LEAST_OVERLAP = 0.3
_NEAR = 0.6  # card lengths
_FORBIDDEN = 100.0


def pair_up(tracks: Sequence[Track], looks: Sequence[Look], motion: Motion) -> Pairs:
    """Place decides, so that two plain pi of a month stay two. Names settle what place leaves open."""
    if not tracks or not looks:
        return []
    expected = motion.move(np.array([track.corners for track in tracks]))
    found = np.array([look.corners for look in looks])
    shared, before, now = shared_areas(expected, found), areas(expected)[:, None], areas(found)
    partial = np.array([[look.cut or not track.whole for look in looks] for track in tracks])
    within = shared / np.maximum(np.minimum(before, now), 1)
    overlap = np.where(partial, 0.7 * within, shared / np.maximum(before + now - shared, 1))
    alike = np.sqrt([track.chances for track in tracks]) @ np.sqrt([look.chances for look in looks]).T
    apart = np.linalg.norm(expected.mean(axis=1)[:, None] - found.mean(axis=1), axis=2) / sides(found)[1]
    # A card that comes back into view is not quite where it was expected.
    may_stray = np.array([track.unseen > track.missed or COPIES[track.name] == 1 for track in tracks])
    recognised = (alike > 0.7) & ((within > 0.6) | (may_stray[:, None] & (apart < _NEAR)))
    costs = np.where((overlap > _LEAST_OVERLAP) | recognised, 2 - overlap - alike + apart / 4, _FORBIDDEN)
    columns = assign(costs, limit=2)
    return [(track, looks[column]) for track, column in zip(tracks, columns, strict=True) if column >= 0]


def contradicted(pairs: Pairs) -> bool:
    """Whether the cards say that the motion is wrong, or that this is another pile."""
    agreeing = [track.name == look.name for track, look in pairs if track.clear_looks and look.clear]
    return agreeing.count(False) >= max(2, agreeing.count(True))


def motion_by_names(tracks: Sequence[Track], looks: Sequence[Look]) -> Motion | None:
    """Finds the place again from cards of the same names that lie in the same pattern."""
    pairs = [
        (track, look)
        for track in tracks
        if track.whole and track.chances.max() > 0.5
        for look in looks
        if not look.cut and look.chances.max() > 0.5 and look.name == track.name
    ]
    if len(pairs) < 2:
        return None
    before = np.array([track.corners for track, _ in pairs], np.float32)
    now = np.array([look.corners for _, look in pairs], np.float32)
    slack = 0.25 * float(np.median(sides(now)[1]))
    rigid, mask = cv2.estimateAffinePartial2D(
        before.mean(axis=1), now.mean(axis=1), ransacReprojThreshold=slack
    )
    if rigid is None or not np.isfinite(rigid).all():
        return None
    agreeing, motion = np.flatnonzero(mask), Motion(rigid)
    # A plain pi proves half as much, since it may be its twin.
    proof = sum(1 / COPIES[name] for name in {pairs[index][0].name for index in agreeing})
    if proof < 2:
        return None
    zoom = float(np.median(sides(now[agreeing])[1] / sides(before[agreeing])[1]))
    return motion if 0.8 < motion.zoom / zoom < 1.25 else None
