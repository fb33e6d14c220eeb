"""What the game routes share."""

from typing import Any

from flask import Flask, current_app, url_for

from scorer.ledger import Game, Ledger
from scorer.ledger.terms import read_setup
from scorer.web.decks import shelf
from scorer.web.errors import answer_with

answer_with(404, "unknown-game", "unknown-entry")
answer_with(409, "stale-edit", "already-saved", "game-over")
# Not 503: pages retry that quietly, and these need someone to read them and act.
answer_with(423, "storage-locked")
answer_with(500, "storage-damaged", "storage-newer", "storage-unwritable")
answer_with(507, "storage-full")


def open_ledger(app: Flask) -> None:
    app.extensions["ledger"] = Ledger(app.config["DATA_DIR"])


def ledger() -> Ledger:
    opened: Ledger = current_app.extensions["ledger"]
    return opened


def start_game(data: Any) -> Game:
    setup = read_setup(data)
    return ledger().start(setup.model_copy(update={"deck": taught_deck(setup.deck)}))


def taught_deck(name: str | None) -> str | None:
    """The deck's name as it was taught. An unknown one is refused."""
    return shelf().name_of(name) if name else None


def game_url(game_id: str) -> str:
    return url_for("game_pages.table", game_id=game_id)
