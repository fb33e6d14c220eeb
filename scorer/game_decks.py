"""Renames and deletes taught decks, so that the games which remember them follow."""

from pathlib import Path

from scorer.ledger import Ledger
from scorer.problems import Refusal
from scorer.vision.taught.shelf import Shelf


def rename_deck(data_dir: Path, name: str, new_name: str) -> str:
    shelf = Shelf(data_dir)
    old = shelf.name_of(name)
    new = shelf.rename(old, new_name)
    try:
        Ledger(data_dir).rename_deck(old, new)
    except Refusal:
        shelf.rename(new, old)
        raise
    return new


def delete_deck(data_dir: Path, name: str) -> str:
    """Its games go back to reading cards without a taught deck."""
    shelf = Shelf(data_dir)
    name = shelf.name_of(name)
    Ledger(data_dir).rename_deck(name, None)
    shelf.delete(name)
    return name
