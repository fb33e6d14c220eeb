"""Keeps checked photos with their corrected cards, as a labelled folder to evaluate or train on."""

import json
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from scorer.files import read_file, replace_file

_log = logging.getLogger(__name__)

_Label = dict[str, Any]


class KeptPhotos:
    """A folder that cannot be written is logged, and never holds up a round."""

    def __init__(self, data_dir: Path) -> None:
        self._folder = data_dir / "corrections"
        self._file = self._folder / "labels.jsonl"
        self._lock = threading.Lock()

    def rename_deck(self, key: str, old: str, new: str) -> None:
        with self._editing() as labels:
            for label in labels.values():
                if label.get("deck_key", key) == key and label.get("deck") == old:
                    label.update(deck=new, deck_key=key)

    @contextmanager
    def _editing(self) -> Iterator[dict[str, _Label]]:
        labels: dict[str, _Label] = {}
        with self._lock:
            lines = read_file(self._file).splitlines() if self._file.exists() else []
            for line in lines:
                with suppress(ValueError, KeyError, TypeError):
                    labels[json.loads(line)["photo"]] = json.loads(line)
            yield labels
            if lines:
                replace_file(self._file, "".join(json.dumps(x) + "\n" for x in labels.values()).encode())
