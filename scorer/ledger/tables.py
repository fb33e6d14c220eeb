"""Games to and from their rows."""

import sqlite3
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple, TypeVar

from pydantic import BaseModel

from scorer.ledger.database import Damaged
from scorer.ledger.entries import Setup
from scorer.ledger.game import Game, Step
from scorer.ledger.records import Booking, Change

Model = TypeVar("Model", bound=BaseModel)


class Head(NamedTuple):
    """All of a game that can change, in brief."""

    id: str
    version: int
    deck: str | None
    rematch: str | None


class Listing(NamedTuple):
    id: str
    started: datetime
    setup: Setup


def head(connection: sqlite3.Connection, game_id: str) -> Head | None:
    row = connection.execute(
        "SELECT id, version, deck, rematch FROM games WHERE id = ?", (game_id,)
    ).fetchone()
    return Head(*row) if row else None


def listings(connection: sqlite3.Connection, game_ids: Iterable[str] | None) -> list[Listing]:
    ids = list(game_ids or ())
    only = "" if game_ids is None else f"WHERE id IN ({', '.join('?' * len(ids))})"
    rows = connection.execute(f"SELECT id, started, setup FROM games {only} ORDER BY rowid DESC", ids)
    try:
        return [
            Listing(id, datetime.fromisoformat(started), _read(Setup, setup)) for id, started, setup in rows
        ]
    except (TypeError, ValueError) as error:
        raise Damaged from error


def read_game(connection: sqlite3.Connection, head: Head) -> Game:
    [listing] = listings(connection, [head.id])
    rows = connection.execute("SELECT record FROM entries WHERE game = ? ORDER BY number", (head.id,))
    bookings = tuple(_read(Booking, record) for (record,) in rows)
    in_order = all(booking.number == number for number, booking in enumerate(bookings, 1))
    if not in_order or max((booking.version for booking in bookings), default=0) != head.version:
        raise Damaged
    latest = next(iter(changes(connection, head.id, head.version - 1, head.version)), None)
    return Game(
        head.id, listing.started, listing.setup, bookings, head.version, head.deck, head.rematch, latest
    )


def changes(connection: sqlite3.Connection, game_id: str, after: int, until: int) -> list[Change]:
    query = "SELECT record FROM changes WHERE game = ? AND version > ? AND version <= ? ORDER BY version"
    return [_read(Change, record) for (record,) in connection.execute(query, (game_id, after, until))]


def change_for_key(connection: sqlite3.Connection, game_id: str, key: str) -> tuple[Change, str] | None:
    query = "SELECT record, request_digest FROM changes WHERE game = ? AND request_key = ?"
    row = connection.execute(query, (game_id, key)).fetchone()
    return (_read(Change, row[0]), row[1]) if row else None


def insert_game(connection: sqlite3.Connection, game: Game, history: Sequence[Change]) -> None:
    row = (game.id, game.started.isoformat(), _written(game.setup), game.deck, game.version)
    connection.execute("INSERT INTO games VALUES (?, ?, ?, ?, ?, NULL)", row)
    _write_bookings(connection, game.id, game.bookings)
    rows = ((game.id, change.version, _written(change)) for change in history)
    connection.executemany("INSERT INTO changes VALUES (?, ?, ?, NULL, NULL)", rows)


def write_step(
    connection: sqlite3.Connection, before: Game, step: Step, request: tuple[str | None, str | None]
) -> None:
    """`request` is the request's key and digest."""
    game, old = step.game, before.bookings
    changed = [new for was, new in zip(old, game.bookings, strict=False) if new is not was]
    _write_bookings(connection, game.id, [*changed, *game.bookings[len(old) :]])
    row = (game.id, game.version, _written(step.change), *request)
    connection.execute("INSERT INTO changes VALUES (?, ?, ?, ?, ?)", row)
    connection.execute("UPDATE games SET version = ? WHERE id = ?", (game.version, game.id))


def _write_bookings(connection: sqlite3.Connection, game_id: str, bookings: Iterable[Booking]) -> None:
    rows = ((game_id, booking.number, _written(booking)) for booking in bookings)
    connection.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)


def _written(record: BaseModel) -> str:
    return record.model_dump_json(exclude_none=True)


def _read(model: type[Model], text: str) -> Model:
    try:
        return model.model_validate_json(text)
    except ValueError as error:
        raise Damaged from error
