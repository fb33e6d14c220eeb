"""The ledger: every game of one data folder. Each change is one transaction, made once."""

import hashlib
import json
import re
import secrets
import sqlite3
from collections import OrderedDict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from scorer.ledger import tables
from scorer.ledger.database import Database
from scorer.ledger.entries import Setup
from scorer.ledger.game import Game, Step
from scorer.ledger.records import Booking, Change
from scorer.ledger.tables import Head, Listing
from scorer.ledger.wording import what_changed
from scorer.problems import N_, Problem, Refusal

KEY_LENGTH = 255
GAME_ID = re.compile(r"[0-9a-f]{32}")
_REMEMBERED_ENTRIES = 10_000
_REMEMBERED_GAMES = 200

_UNKNOWN_GAME = N_("There is no game at this link. Check the link, or ask the host to run: scorer games")
_BAD_KEY = N_("An Idempotency-Key has at most {most} characters.")
_ALREADY_SAVED = N_("This was already saved with other details, so nothing was changed. Correct that entry.")
_STALE = N_("Someone changed this after you opened it, so your change was not saved.")


@dataclass(frozen=True)
class Saved:
    game: Game
    change: Change
    repeated: bool = False  # an earlier request with the same key made the change


class Ledger:
    """Safe to share between threads, and with other processes.

    `key` names a request, so that a repeat of it changes nothing. `seen` is the version of the game that
    its sender was looking at.
    """

    def __init__(self, folder: Path) -> None:
        self.database = Database(Path(folder))
        self._recent: OrderedDict[str, tuple[Game, object]] = OrderedDict()

    def prepare(self) -> None:
        self.database.prepare()

    def start(self, setup: Setup) -> Game:
        return self.keep(_new_game(setup))

    def keep(self, game: Game, history: Sequence[Change] = ()) -> Game:
        """Store a whole game under a link of its own."""
        game = replace(game, id=_new_id())
        with self.database.writing() as connection:
            tables.insert_game(connection, game, history)
        return game

    def rematch(self, game_id: str) -> Game:
        """However many phones ask, a game has one rematch."""
        with self.database.writing() as connection:
            game = self._load(connection, game_id)
            if game.rematch:
                return self._load(connection, game.rematch)
            rematch = replace(_new_game(game.rematch_setup()), id=_new_id())
            tables.insert_game(connection, rematch, ())
            connection.execute("UPDATE games SET rematch = ? WHERE id = ?", (rematch.id, game_id))
        return rematch

    def game(self, game_id: str) -> Game:
        """Every poll asks this, so an unchanged game comes from memory and waits for no write."""
        game, known_edition = self._recent.get(game_id, (None, None))
        edition = self.database.edition()
        if game is None or known_edition != edition:
            with self.database.reading() as connection:
                game = self._load(connection, game_id)
                self._remember(game, edition)
        return game

    def history(self, game_id: str, after: int = 0, until: int | None = None) -> list[Change]:
        with self.database.reading() as connection:
            version = _head(connection, game_id).version
            until = version if until is None else min(until, version)
            return tables.changes(connection, game_id, max(0, min(after, version)), until)

    def listings(self, game_ids: Iterable[str] | None = None) -> list[Listing]:
        """Those of these games that exist, or else all games. The newest comes first."""
        with self.database.reading() as connection:
            return tables.listings(connection, game_ids)

    def add(self, game_id: str, entry: Any, key: str | None = None, seen: int | None = None) -> Saved:
        """A change of terms replaces the earlier ones, so it alone can be stale."""
        is_terms = isinstance(entry, Mapping) and entry.get("kind") == "terms"

        def add(connection: sqlite3.Connection, game: Game) -> Step:
            if is_terms and seen is not None:
                _refuse_stale(connection, game, seen, [b for b in game.bookings if b.entry.kind == "terms"])
            return game.add(entry, _now())

        return self._save(game_id, key, ["add", entry], add)

    def correct(self, game_id: str, number: int, entry: Any, seen: int, key: str | None = None) -> Saved:
        def correct(connection: sqlite3.Connection, game: Game) -> Step:
            _refuse_stale(connection, game, seen, [game.row(number).booking])
            return game.correct(number, entry, _now())

        return self._save(game_id, key, ["correct", number, entry], correct)

    def set_undone(self, game_id: str, number: int, undone: bool, seen: int, key: str | None = None) -> Saved:
        def set_undone(connection: sqlite3.Connection, game: Game) -> Step:
            _refuse_stale(connection, game, seen, [game.row(number).booking])
            return game.set_undone(number, undone, _now())

        return self._save(game_id, key, ["undo", number, undone], set_undone)

    def set_deck(self, game_id: str, deck: str | None) -> None:
        with self.database.writing() as connection:
            self._load(connection, game_id)
            connection.execute("UPDATE games SET deck = ? WHERE id = ?", (deck, game_id))

    def rename_deck(self, old: str, new: str | None) -> None:
        """Follow a taught deck's new name in every game. None is for a deck that was deleted."""
        with self.database.writing() as connection:
            connection.execute("UPDATE games SET deck = ? WHERE deck = ?", (new, old))
            self._recent.clear()

    def _save(
        self, game_id: str, key: str | None, request: Any, make: Callable[[sqlite3.Connection, Game], Step]
    ) -> Saved:
        if key and len(key) > KEY_LENGTH:
            raise Refusal(Problem("bad-key", _BAD_KEY, {"most": KEY_LENGTH}))
        mark = (_digest(key), _digest(request)) if key else (None, None)
        with self.database.writing() as connection:
            game = self._load(connection, game_id)
            if mark[0] and (earlier := tables.change_for_key(connection, game_id, mark[0])):
                change, digest = earlier
                if digest != mark[1]:
                    cause = Problem("already-saved", _ALREADY_SAVED, details={"entry": change.number})
                    raise Refusal(cause, what_changed(game, change))
                return Saved(game, change, repeated=True)
            step = make(connection, game)
            tables.write_step(connection, game, step, mark)
            self._remember(step.game)
        return Saved(step.game, step.change)

    def _load(self, connection: sqlite3.Connection, game_id: str) -> Game:
        head = _head(connection, game_id)
        game, _ = self._recent.get(game_id, (None, None))
        if game is None or game.version != head.version:
            game = tables.read_game(connection, head)
        elif (game.deck, game.rematch) != (head.deck, head.rematch):
            game = replace(game, deck=head.deck, rematch=head.rematch)
        self._remember(game)
        return game

    def _remember(self, game: Game, edition: object = None) -> None:
        """Only within a transaction. Without an `edition`, the file is asked before this is used again."""
        recent = self._recent
        recent[game.id] = game, edition
        recent.move_to_end(game.id)
        entries = sum(len(each.bookings) for each, _ in recent.values())
        while entries > _REMEMBERED_ENTRIES or len(recent) > _REMEMBERED_GAMES:
            _, (oldest, _) = recent.popitem(last=False)
            entries -= len(oldest.bookings)


def pulse_of(game: Game) -> str:
    """Differs whenever the game's page would."""
    return f"{game.version}{'+' if game.rematch else ''}"


def _new_game(setup: Setup) -> Game:
    return Game("", _now(), setup.model_copy(update={"deck": None}), deck=setup.deck)


def _new_id() -> str:
    # Hexadecimal, because chat apps cut a link at a closing - or _.
    return secrets.token_hex(16)


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _head(connection: sqlite3.Connection, game_id: str) -> Head:
    head = tables.head(connection, game_id) if GAME_ID.fullmatch(game_id) else None
    if head is None:
        raise Refusal(Problem("unknown-game", _UNKNOWN_GAME))
    return head


def _refuse_stale(connection: sqlite3.Connection, game: Game, seen: int, bookings: list[Booking]) -> None:
    if numbers := {booking.number for booking in bookings if booking.version > seen}:
        since = tables.changes(connection, game.id, max(seen, 0), game.version)
        told = [what_changed(game, change) for change in since if change.number in numbers]
        raise Refusal(Problem("stale-edit", _STALE, details={"version": game.version}), *told)
