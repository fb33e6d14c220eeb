"""Draws a detection on its photo."""

import cv2
import numpy as np

from scorer.vision.detections import Detection

_SURE, _UNSURE, _WARNING = (60, 230, 120), (255, 200, 0), (255, 80, 255)


def marked(pixels: np.ndarray, detection: Detection) -> np.ndarray:
    """A copy of the RGB `pixels`, of any size, with each card outlined and named, and "?" if unsure."""
    picture = pixels.copy()
    scale = np.array(picture.shape[1::-1]) / (detection.width, detection.height)
    stroke = max(1, round(max(picture.shape) / 600))
    labels = [
        (card.corners, card.card + "?" * (not card.sure), _SURE if card.sure else _UNSURE)
        for card in detection.cards
    ]
    labels += [(w.details["corners"], "!", _WARNING) for w in detection.warnings if "corners" in w.details]
    for corners, _, colour in labels:
        cv2.polylines(
            picture, [(np.array(corners) * scale).astype(np.int32)], True, colour, stroke, cv2.LINE_AA
        )
    for number, (corners, text, colour) in enumerate(labels):
        box = np.array(corners) * scale
        size = max(0.35, float(np.linalg.norm(box[2] - box[1])) / 280)
        (width, height), below = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, size, stroke // 2 + 1)
        # Names step up and down, so that those of overlapped cards do not cover each other.
        x, y = (
            (box.mean(axis=0) + np.array([-width / 2, (number % 3 - 1) * height * 1.8 + height / 2]))
            .astype(int)
            .tolist()
        )
        cv2.rectangle(picture, (x - 2, y - height - 2), (x + width + 2, y + below), colour, -1)
        cv2.putText(
            picture, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, size, (0, 0, 0), stroke // 2 + 1, cv2.LINE_AA
        )
    return picture
