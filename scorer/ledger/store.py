"""The ledger holds every game of one data folder. Each request is one transaction, which is made once."""

import hashlib
import json
import re
import secrets
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from scorer import limits
from scorer.cache import BoundedCache
from scorer.ledger import queries
from scorer.ledger.booking import kind_of
from scorer.ledger.cautions import cautions
from scorer.ledger.database import Database
from scorer.ledger.entries import Setup
from scorer.ledger.game import Game, Step
from scorer.ledger.queries import Head, Listing, RequestMark
from scorer.ledger.records import Booking, Change
from scorer.ledger.terms import NO_CHANGE
from scorer.ledger.wording import what_changed
from scorer.problems import N_, Problem, Refusal

KEY_LENGTH = 255
GAME_ID = re.compile(r"[0-9a-f]{32}")
_REMEMBERED_ENTRIES = 10_000
_LEAST_WEIGHT = 50  # a short game is remembered as this many entries

# Imports stop first and running games last, so that whoever fills the file cannot stop another's evening.
_ROOM_FOR_IMPORTS, _ROOM_FOR_NEW_GAMES, _ROOM_FOR_ENTRIES = 0.5, 0.75, 1.0

_UNKNOWN_GAME = N_(
    "There is no game at this link. Check the link, or look under Your games. "
    "If a computer keeps the games, this lists them there: scorer games"
)
_DELETED = N_("This game was deleted. Open its page to bring it back.")
_BAD_KEY = N_("An Idempotency-Key has at most {most} characters.")
_ALREADY_SAVED = N_("This was already saved with other details, so nothing was changed. Correct that entry.")
_STALE = N_("Someone changed this after you opened it, so your change was not saved.")
_NO_ROOM = N_(
    "The saved games take more than {megabytes:,} MB, which is the limit for this, so nothing was saved. "
    "To make room, delete old games, and have the host run: scorer games --erase-deleted"
)

MakeSteps = Callable[[Game, datetime], Iterable[Step]]
Watched = Callable[[Game], Iterable[Booking]]


@dataclass(frozen=True)
class Saved:
    game: Game
    change: Change
    repeated: bool = False  # an earlier request with the same key made the change
    warnings: tuple[Problem, ...] = ()


class Unconfirmed(Refusal):
    """The entry is sound, but looks like a mistake. It is taken when it is sent again without `ask`."""


class _Remembered(NamedTuple):
    game: Game
    edition: object = None  # without one, the file is asked before the game is used again


class Ledger:
    """A ledger is safe to share between threads, and its file with other processes.

    `key` names a request, so that a repeat of it changes nothing. `seen` is the version of the game that
    its sender was looking at.
    """

    def __init__(self, folder: Path, most_bytes: int = limits.LEDGER_BYTES) -> None:
        self.database = Database(Path(folder))
        self._most_bytes = most_bytes
        self._recent: BoundedCache[str, _Remembered] = BoundedCache(
            _REMEMBERED_ENTRIES, lambda each: max(len(each.game.bookings), _LEAST_WEIGHT)
        )

    def prepare(self) -> None:
        self.database.prepare()

    def start(self, setup: Setup) -> Game:
        with self.database.writing() as connection:
            return self._start(connection, setup)

    def keep_copy(self, game: Game, history: Sequence[Change]) -> Game:
        """Store an imported game under a link of its own."""
        game = replace(game, id=_new_id(), imported=_now())
        with self.database.writing() as connection:
            self._need_room(connection, _ROOM_FOR_IMPORTS)
            queries.insert_game(connection, game, history)
        return game

    def rematch(self, game_id: str) -> Game:
        """However many phones ask, one table gets one rematch."""
        with self.database.writing() as connection:
            game = self._load(connection, game_id)
            if game.rematch:
                return self._load(connection, game.rematch)
            rematch = self._start(connection, game.rematch_setup())
            connection.execute("UPDATE games SET rematch = ? WHERE id = ?", (rematch.id, game_id))
            self._recent.pop(game_id)
        return rematch

    def game(self, game_id: str) -> Game:
        """Every poll asks this, so an unchanged game comes from memory and waits for no write."""
        remembered, edition = self._recent.get(game_id), self.database.edition()
        if remembered and remembered.edition == edition:
            return remembered.game
        with self.database.reading() as connection:
            game = self._load(connection, game_id)
            self._recent.put(game_id, _Remembered(game, edition))
        return game

    def history(self, game_id: str, after: int = 0, until: int | None = None) -> list[Change]:
        with self.database.reading() as connection:
            version = _head(connection, game_id).version
            until = version if until is None else min(until, version)
            return queries.changes(connection, game_id, max(0, min(after, version)), until)

    def current_names(self, game_id: str, names: Iterable[str], since_version: int) -> list[str]:
        """Return what the people who had these names at that version are called now."""
        current = list(names)
        if self.game(game_id).version > since_version:
            for old, new in filter(None, (each.renamed for each in self.history(game_id, since_version))):
                current = [new if name == old else name for name in current]
        return current

    def listings(self, game_ids: Iterable[str] | None = None) -> list[Listing]:
        """Return those of these games that exist, or else all games. The newest comes first."""
        with self.database.reading() as connection:
            return queries.listings(connection, game_ids)

    def add(
        self, game_id: str, entry: Any, key: str | None = None, seen: int | None = None, ask: bool = False
    ) -> Saved:
        """Add an entry. One that looks like a mistake comes with warnings, or with `ask` is not saved."""
        warnings: list[Problem] = []

        def add(game: Game, now: datetime) -> list[Step]:
            step = game.add(entry, now)
            warnings.extend(cautions(game, step.change.entry, seen))
            if warnings and ask:
                raise Unconfirmed(*warnings)
            return [step]

        # These kinds replace what was agreed before, so they alone can be stale.
        kinds = {kind_of(entry)} & {"terms", "seats", "starting-chips"}
        saved = self.change(game_id, ["add", entry], add, key, seen, of_kinds(*kinds))
        return replace(saved, warnings=tuple(warnings))

    def correct(
        self, game_id: str, number: int, entry: Any, seen: int, key: str | None = None, whole: bool = False
    ) -> Saved:
        """Correct an entry. With `whole`, a round's own `dokbak` replaces one that was entered apart."""

        def correct(game: Game, now: datetime) -> list[Step]:
            return (
                game.correct_whole_round(number, entry, now) if whole else [game.correct(number, entry, now)]
            )

        return self.change(game_id, ["correct", number, entry], correct, key, seen, numbered(number))

    def set_undone(self, game_id: str, number: int, undone: bool, seen: int, key: str | None = None) -> Saved:
        def set_undone(game: Game, now: datetime) -> list[Step]:
            return [game.set_undone(number, undone, now)]

        return self.change(game_id, ["undo", number, undone], set_undone, key, seen, numbered(number))

    def change(
        self, game_id: str, request: Any, make: MakeSteps, key: str | None, seen: int | None, watched: Watched
    ) -> Saved:
        """Store all the steps that `make` gives, or none. Refuse if a `watched` entry is past `seen`."""
        if key and len(key) > KEY_LENGTH:
            raise Refusal(Problem("bad-key", _BAD_KEY, {"most": KEY_LENGTH}))
        mark = RequestMark(_digest(key), _digest(request)) if key else RequestMark()
        with self.database.writing() as connection:
            before = game = self._load(connection, game_id)
            if repeat := _repeat(connection, game, mark):
                return repeat
            if seen is not None:
                _refuse_stale(connection, game, seen, watched(game))
            steps = list(make(game, _now()))
            if not steps:
                raise Refusal(NO_CHANGE)
            self._need_room(connection, _ROOM_FOR_ENTRIES)
            for step in steps:
                queries.write_step(connection, game, step, mark if step is steps[-1] else RequestMark())
                game = step.game
            if _outgrew_rematch(connection, before, game):
                connection.execute("UPDATE games SET rematch = NULL WHERE id = ?", (game_id,))
                game = replace(game, rematch=None)
            self._recent.put(game_id, _Remembered(game))
        return Saved(game, steps[-1].change)

    def set_deleted(self, game_id: str, deleted: bool) -> None:
        """A deleted game stays in the file until it is erased, and so can be brought back."""
        with self.database.writing() as connection:
            _head(connection, game_id, even_deleted=True)
            connection.execute("UPDATE games SET deleted = ? WHERE id = ?", (deleted, game_id))
            self._recent.clear()  # it may be another game's rematch

    def erase_deleted(self) -> int:
        """Remove the deleted games for good, and return how many there were."""
        with self.database.writing() as connection:
            return queries.erase_deleted(connection)

    def set_deck(self, game_id: str, deck: str | None) -> None:
        with self.database.writing() as connection:
            self._load(connection, game_id)
            connection.execute("UPDATE games SET deck = ? WHERE id = ?", (deck, game_id))

    def rename_deck(self, old: str, new: str | None) -> None:
        """Follow a taught deck's new name in every game. None is for a deck that was deleted."""
        with self.database.writing() as connection:
            connection.execute("UPDATE games SET deck = ? WHERE deck = ?", (new, old))
            self._recent.clear()

    def _start(self, connection: sqlite3.Connection, setup: Setup) -> Game:
        self._need_room(connection, _ROOM_FOR_NEW_GAMES)
        game = Game(_new_id(), _now(), setup.model_copy(update={"deck": None}), deck=setup.deck)
        queries.insert_game(connection, game, ())
        return game

    def _need_room(self, connection: sqlite3.Connection, share: float) -> None:
        if queries.used_bytes(connection) > (most := int(self._most_bytes * share)):
            raise Refusal(Problem("too-many-games", _NO_ROOM, {"megabytes": most // limits.MEGABYTE}))

    def _load(self, connection: sqlite3.Connection, game_id: str) -> Game:
        head, remembered = _head(connection, game_id), self._recent.get(game_id)
        game = remembered.game if remembered else None
        if game is None or game.version != head.version:
            game = queries.read_game(connection, head)
        elif (game.deck, game.rematch) != (head.deck, head.rematch):
            game = replace(game, deck=head.deck, rematch=head.rematch)
        self._recent.put(game_id, _Remembered(game))
        return game


def of_kinds(*kinds: str) -> Watched:
    return lambda game: (booking for booking in game.bookings if booking.entry.kind in kinds)


def numbered(number: int) -> Watched:
    return lambda game: [game.row(number).booking]


def pulse_of(game: Game) -> str:
    """Return a text that differs whenever the game's page would."""
    return f"{game.version}{'+' if game.rematch else ''}"


def _new_id() -> str:
    # Hexadecimal, because chat apps cut a link at a closing - or _.
    return secrets.token_hex(16)


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=repr).encode()).hexdigest()


def _head(connection: sqlite3.Connection, game_id: str, even_deleted: bool = False) -> Head:
    head = queries.head(connection, game_id) if GAME_ID.fullmatch(game_id) else None
    if head is None:
        raise Refusal(Problem("unknown-game", _UNKNOWN_GAME))
    if head.deleted and not even_deleted:
        raise Refusal(Problem("game-deleted", _DELETED))
    return head


def _repeat(connection: sqlite3.Connection, game: Game, mark: RequestMark) -> Saved | None:
    earlier = queries.change_for_key(connection, game.id, mark.key) if mark.key else None
    if not earlier:
        return None
    change, digest = earlier
    if digest != mark.digest:
        cause = Problem("already-saved", _ALREADY_SAVED, details={"entry": change.number})
        raise Refusal(cause, what_changed(game, change))
    return Saved(game, change, repeated=True)


def _refuse_stale(connection: sqlite3.Connection, game: Game, seen: int, watched: Iterable[Booking]) -> None:
    if numbers := {booking.number for booking in watched if booking.version > seen}:
        since = queries.changes(connection, game.id, max(seen, 0), game.version)
        told = [what_changed(game, change) for change in since if change.number in numbers]
        raise Refusal(Problem("stale-edit", _STALE, details={"version": game.version}), *told)


def _outgrew_rematch(connection: sqlite3.Connection, before: Game, after: Game) -> bool:
    """A rematch of another table is let go, unless it is under way and this game is only being mended."""
    if not after.rematch or before.rematch_setup() == after.rematch_setup():
        return False
    return not after.evening.over or _head(connection, after.rematch).version == 0
