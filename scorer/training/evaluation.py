"""Reads labelled folders, so that they can be measured."""

from collections.abc import Callable, Iterable
from pathlib import Path

from tqdm import tqdm

from scorer.training.attempts import Attempt
from scorer.training.data import LABELS, Label, read_labels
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


def read_folder(
    folder: Path, reader: Reader, deck_of: Callable[[Label], Deck | None] = lambda _: None
) -> list[Attempt]:
    """`deck_of` gives the taught deck to read each photo with."""
    attempts = []
    for label in tqdm(read_labels(folder), folder.name, leave=False, unit="photo", disable=None):
        photo = open_photo(label.path, label.path.name)
        attempts.append(Attempt(label, reader.read(photo, deck_of(label), table=bool(label.piles))))
    return attempts
