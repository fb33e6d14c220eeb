"""The running app's taught decks."""

from flask import current_app

from scorer.vision.reader import Deck
from scorer.vision.taught.shelf import Shelf


def shelf() -> Shelf:
    return Shelf(current_app.config["DATA_DIR"])


def deck_named(name: str | None) -> Deck | None:
    return shelf().open(name) if name else None


def deck_names() -> list[str]:
    return shelf().names()
