"""Reads labelled folders, so that they can be measured."""

from collections.abc import Iterable
from pathlib import Path

from tqdm import tqdm

from scorer.training.data import LABELS, read_labels
from scorer.training.figures import Reading
from scorer.vision.photo import open_photo
from scorer.vision.reader import Deck, Reader


def labelled_folders(folders: Iterable[Path]) -> list[Path]:
    """A folder without labels stands for its subfolders that have them."""
    found = []
    for folder in folders:
        inner = (
            [] if (folder / LABELS).exists() else sorted(file.parent for file in folder.glob(f"*/{LABELS}"))
        )
        found += inner or [folder]
    return found


def read_folder(folder: Path, reader: Reader, deck: Deck | None = None) -> list[Reading]:
    return [
        Reading(label, reader.read(open_photo(label.path, label.path.name), deck))
        for label in tqdm(read_labels(folder), folder.name, leave=False, unit="photo", disable=None)
    ]
