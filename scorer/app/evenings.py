"""What a person does with games: start, import or change one, and see what can be entered next."""

import io
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import IO, Any

from scorer import limits
from scorer.app.clients import Client
from scorer.app.decks import DeckStore
from scorer.cache import BoundedCache
from scorer.ledger import Game, Ledger
from scorer.ledger.entries import MOST_SEATED, Setup
from scorer.ledger.imports import ImportQueue
from scorer.ledger.lineups import LineupChoice, lineup_steps
from scorer.ledger.records import Booking
from scorer.ledger.rounds import may_pay_dokbak
from scorer.ledger.side_payments import opening_price, side_payments_played
from scorer.ledger.stakes import NewStake, change_terms
from scorer.ledger.store import numbered, of_kinds
from scorer.ledger.terms import NO_CHANGE, read_setup
from scorer.problems import N_, Problem, Refusal

_DAY_SECONDS = 24 * 3600
_ADDRESSES_COUNTED = 10_000

_TOO_MANY_TODAY = Problem(
    "too-many-today",
    N_("One device can start {most} games a day, and an import counts once for each megabyte. Try tomorrow."),
    {"most": limits.GAMES_A_DAY},
)


class Evenings:
    """This starts games and makes the changes that take more than one plain entry."""

    def __init__(self, ledger: Ledger, decks: DeckStore) -> None:
        self._ledger, self._decks = ledger, decks
        self._imports = ImportQueue(ledger)
        self._started: BoundedCache[tuple[str, float], int] = BoundedCache(_ADDRESSES_COUNTED)
        self._counting = threading.Lock()

    def start(self, data: Any, client: Client) -> Game:
        setup = read_setup(data)
        deck = self._decks.name_of(setup.deck) if setup.deck else None
        self._count(client, 1)
        return self._ledger.start(setup.model_copy(update={"deck": deck}))

    def rematch(self, game_id: str, client: Client) -> Game:
        if not self._ledger.game(game_id).rematch:
            self._count(client, 1)
        return self._ledger.rematch(game_id)

    def import_file(self, file: IO[bytes], client: Client) -> Game:
        size = min(file.seek(0, io.SEEK_END), limits.IMPORT_BYTES)
        file.seek(0)
        self._count(client, 1 + size // limits.MEGABYTE)
        return self._imports.import_file(file, client.address)

    def choose_deck(self, game_id: str, deck: str | None) -> None:
        """A deck that was deleted while the form was open counts as an ordinary one."""
        self._ledger.set_deck(game_id, self.deck_name(deck))

    def deck_name(self, deck: str | None) -> str | None:
        entry = self._decks.find(deck)
        return entry.name if entry else None

    def set_lineup(self, game_id: str, choice: LineupChoice, seen: int, key: str | None) -> None:
        """Save who plays and what is sold. If another phone has just saved the same, nothing changes."""

        def watched(game: Game) -> list[Booking]:
            if choice.is_saved_in(game.evening):
                return []
            return list(of_kinds("round", "lineup", "gwang-sale", "seats", "join", "leave", "rename")(game))

        with _unless_no_change():
            self._ledger.change(
                game_id, key, lambda game, now: lineup_steps(game, choice, now), key, seen, watched
            )

    def set_terms(
        self,
        game_id: str,
        terms: Mapping[str, Any],
        stake: NewStake,
        seen: int,
        key: str | None,
        number: int | None = None,
    ) -> None:
        """Change the terms, or correct the entry with that number. Saving them as they are does no harm."""
        watched = numbered(number) if number else of_kinds("terms")
        with _unless_no_change(refuse=bool(number)):
            self._ledger.change(
                game_id,
                key,
                lambda game, now: [change_terms(game, terms, stake, now, number)],
                key,
                seen,
                watched,
            )

    def last_setup(self, game_ids: list[str]) -> Setup | None:
        """Return the people and terms of the first of these games that opens."""
        for game_id in game_ids:
            with suppress(Refusal):
                return self._ledger.game(game_id).rematch_setup()
        return None

    def _count(self, client: Client, games: int) -> None:
        if client.is_host:
            return
        today = client.address, time.monotonic() // _DAY_SECONDS
        with self._counting:
            if (started := (self._started.get(today) or 0) + games) > limits.GAMES_A_DAY:
                raise Refusal(_TOO_MANY_TODAY)
            self._started.put(today, started)


@contextmanager
def _unless_no_change(refuse: bool = False) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        if refuse or refusal.problems != (NO_CHANGE,):
            raise


def openings_on_offer(game: Game) -> list[str]:
    """Return the kinds of ppeok and ttadak that those who now play would be paid for."""
    evening, rules = game.evening, game.evening.terms.rules
    if not game.can_play or evening.needs_lineup or evening.mode == "points":
        return []
    kinds = ("opening-ppeok", "ttadak" if rules.any_ttadak else "opening-ttadak")
    return [kind for kind in kinds if opening_price(rules, kind, len(evening.playing()))]


def sells_gwang(game: Game) -> bool:
    return game.setup.mode == "chips" and "gwang-sale" in side_payments_played(game.evening.terms.rules)


def entries_on_offer(game: Game) -> list[str]:
    """Return the kinds of entry that make sense now, apart from those of the round itself."""
    evening, for_chips = game.evening, game.setup.mode == "chips"
    seated, played = len(evening.seated), evening.played_rounds()
    possible = {
        "gwang-sale": game.can_play and seated > 3 and sells_gwang(game),
        "dokbak": played and may_pay_dokbak(played[-1].booking, evening.mode),
        "transfer": True,
        "buy-in": for_chips and seated,
        "starting-chips": for_chips,
        "join": seated < MOST_SEATED,
        "leave": seated,
        "rename": True,
        "seats": seated > 1,
    }
    return [kind for kind, is_possible in possible.items() if is_possible and not game.is_full]
