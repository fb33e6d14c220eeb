"""Keeps checked photos with their corrected cards, as a labelled folder to evaluate or train on."""

import json
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from scorer import limits
from scorer.files import replace_file
from scorer.vision.detections import Detection

_lock = threading.Lock()


class Corrections:
    """Both methods may raise OSError. An `id` is the app's own, and safe as a file's name."""

    def __init__(self, data_dir: Path) -> None:
        self._folder = data_dir / "corrections"
        self._labels = self._folder / "labels.jsonl"

    def keep(self, id: str, jpeg: bytes, found: Detection, unplaced: Sequence[str], deck: str | None) -> None:
        """`unplaced` are further cards of the photo, with no box. A later check of it replaces this one."""
        photo = self._folder / f"{id}.jpg"
        line = json.dumps(_label(photo.name, found, unplaced, deck), ensure_ascii=False).encode()
        with _lock:
            lines = self._lines()
            others = _without(lines, photo)
            if line in lines or len(others) >= limits.KEPT_PHOTOS:
                return
            self._folder.mkdir(exist_ok=True)
            replace_file(photo, jpeg)
            self._write_labels([*others, line])

    def forget(self, id: str) -> None:
        photo = self._folder / f"{id}.jpg"
        with _lock:
            if photo.exists():
                self._write_labels(_without(self._lines(), photo))
                photo.unlink()

    def _lines(self) -> list[bytes]:
        """As they are, so that what a person changed or added stays."""
        return self._labels.read_bytes().splitlines() if self._labels.exists() else []

    def _write_labels(self, lines: list[bytes]) -> None:
        replace_file(self._labels, b"".join(line + b"\n" for line in lines))


def _label(photo: str, found: Detection, unplaced: Sequence[str], deck: str | None) -> dict[str, Any]:
    label: dict[str, Any] = {"photo": photo, "cards": sorted([*(c.card for c in found.cards), *unplaced])}
    # Beside other boxes, a card without one would be taught as part of the table.
    if not unplaced:
        label["boxes"] = [
            {
                "card": card.card,
                "corners": [[round(x / found.width, 4), round(y / found.height, 4)] for x, y in card.corners],
            }
            for card in found.cards
        ]
    return label | {"deck": deck} if deck else label


def _without(lines: list[bytes], photo: Path) -> list[bytes]:
    name = json.dumps(photo.name).encode()
    return [line for line in lines if name not in line]
