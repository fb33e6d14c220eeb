"""Pictures of a whole deck laid out for teaching, for the tests and the benchmark."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import cv2
import numpy as np

from scorer.cards import DECK, JOKERS
from scorer.training.data import Faces, read_deck
from scorer.training.scenes.printing import Printing

DRAWINGS = Path(__file__).parents[1] / "tests" / "data" / "deck"
CARD, STEP, MARGIN = np.array([120, 186]), np.array([142, 210]), 110
CLOTH = (52, 88, 68)

Rows = Sequence[Sequence[np.ndarray | None]]


def our_deck() -> Faces:
    """RGBA faces in the order of the layout, with the two jokers."""
    faces = sorted(read_deck(DRAWINGS), key=lambda face: (*DECK, *JOKERS).index(face[0]))
    printing = Printing(np.random.default_rng(0), faces, 240, vary=False)
    return [printing.face(index) for index in range(len(faces))]


def art_deck(seed: int) -> Faces:
    """A deck of invented pictures, in which only its place tells a card's name."""
    printing = Printing(np.random.default_rng(seed), [], 240, vary=False)
    return [(code, printing.invented()) for code in (*DECK, *JOKERS)]


def in_rows(faces: Faces) -> list[list[np.ndarray | None]]:
    return [[face for _, face in faces[start : start + 8]] for start in range(0, len(faces), 8)]


def centre_of(row: int, place: int) -> np.ndarray:
    """Where a card lies in a photo with no tilt. Rows and places count from 0."""
    return MARGIN + STEP * (place, row) + CARD / 2


def photograph(
    rows: Rows, nudges: Mapping[tuple[int, int], tuple[int, int]] | None = None, tilt: float = 0
) -> np.ndarray:
    """None leaves a place empty. `nudges` move the cards at (row, place) by so many pixels."""
    rng = np.random.default_rng(0)
    width, height = (2 * MARGIN + STEP * (max(8, *map(len, rows)), len(rows))).tolist()
    weave = cv2.resize(rng.normal(1, 0.04, (height // 4, width // 4)).astype(np.float32), (width, height))
    picture = (weave[..., None] * CLOTH).astype(np.uint8)
    for number, row in enumerate(rows):
        for place, face in enumerate(row):
            if face is not None:
                nudge = (nudges or {}).get((number, place))
                centre = centre_of(number, place) + (nudge or rng.uniform(-3, 3, 2))
                _paste(picture, face, centre, 0 if nudge else rng.uniform(-1.5, 1.5))
    frame = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    far = frame + np.array([[1, 1], [-1, 1], [0, 0], [0, 0]], np.float32) * tilt * width
    return cv2.warpPerspective(picture, cv2.getPerspectiveTransform(frame, far), (width, height), None, 1, 1)


def _paste(picture: np.ndarray, face: np.ndarray, centre: np.ndarray, degrees: float) -> None:
    small = cv2.resize(face, tuple(CARD.tolist()), interpolation=cv2.INTER_AREA)
    left, top = np.maximum(centre - STEP * 0.6, 0).astype(int)
    region = picture[top : top + int(STEP[1] * 1.2), left : left + int(STEP[0] * 1.2)]
    warp = cv2.getRotationMatrix2D(tuple((CARD / 2).tolist()), degrees, 1)
    warp[:, 2] += centre - CARD / 2 - (left, top)
    turned = cv2.warpAffine(small, warp, region.shape[1::-1])
    alpha = turned[..., 3:] / 255
    region[:] = turned[..., :3] * alpha + region * (1 - alpha)
