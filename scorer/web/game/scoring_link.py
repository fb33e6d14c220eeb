"""Lends the scoring screen to a game. All phones that open the same slot share one draft."""

from typing import Any

from scorer.ledger import Game
from scorer.ledger.entries import PlayedRound
from scorer.ledger.rounds import round_entry
from scorer.web.context import services
from scorer.web.game import game_url
from scorer.web.language import gettext
from scorer.web.scoring.games import GameLink, Table, open_game_round, was_saved


def next_round_url(game: Game) -> str:
    # Undone rounds count too, so that a slot is never used twice.
    booked = sum(isinstance(booking.entry, PlayedRound) for booking in game.bookings)
    return open_game_round(_unsaved(game, f"new:{booked}"))


def correction_url(game: Game, number: int) -> str:
    booking = game.row(number).booking
    assert isinstance(booking.entry, PlayedRound)
    link = _unsaved(game, f"edit:{number}:{booking.version}")
    return open_game_round(link, booking.entry.round.to_json(), booking.entry.unsure)


def _unsaved(game: Game, slot: str) -> GameLink:
    """A game that was restored from a backup comes again to slots whose drafts were saved long ago."""
    link = GameLink(game=game.id, slot=slot)
    # If the game has just moved on, another phone made that save, and this one must not make it again.
    if was_saved(link) and services().ledger.game(game.id).version == game.version:
        return _unsaved(game, f"{slot}:again")
    return link


class LedgerGames:
    def table(self, link: GameLink) -> Table:
        game = services().ledger.game(link.game)
        corrected = _corrected(link)
        clerk = game.clerk(corrected and corrected[0])
        title = gettext("Correct round {number}") if corrected else gettext("Round {number}")
        return Table(
            people=tuple(clerk.seated),
            playing=tuple(clerk.playing),
            rules=clerk.pricing.rules.to_json(),
            mode=game.setup.mode,
            chips_per_point=clerk.pricing.chips_per_point,
            nagari=clerk.table.nagari,
            title=title.format(number=clerk.table.rounds + 1),
            url=game_url(game.id),
            deck=game.deck,
        )

    def save(self, link: GameLink, round: dict[str, Any], key: str, unsure: bool) -> str:
        entry = {**round_entry(round), "unsure": unsure}
        if corrected := _corrected(link):
            services().ledger.correct(link.game, corrected[0], entry, seen=corrected[1], key=key)
        else:
            services().ledger.add(link.game, entry, key)
        return game_url(link.game)


def _corrected(link: GameLink) -> tuple[int, int] | None:
    """The entry that a slot corrects, and its version when the slot was opened."""
    purpose, *numbers = link.slot.split(":")
    return (int(numbers[0]), int(numbers[1])) if purpose == "edit" else None
