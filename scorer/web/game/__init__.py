"""What the game routes share."""

from typing import Any

from flask import url_for

from scorer.ledger import Game, Ledger
from scorer.ledger.terms import read_setup
from scorer.web.context import services


def ledger() -> Ledger:
    return services().ledger


def start_game(data: Any) -> Game:
    setup = read_setup(data)
    return ledger().start(setup.model_copy(update={"deck": taught_deck(setup.deck)}))


def taught_deck(name: str | None) -> str | None:
    """The deck's name as it was taught. An unknown one is refused."""
    return services().decks.name_of(name) if name else None


def game_url(game_id: str) -> str:
    return url_for("game_pages.table", game_id=game_id)
