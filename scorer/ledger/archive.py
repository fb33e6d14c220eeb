"""A whole game as one JSON file, and back. The file holds no link, so it opens nothing by itself."""

import json
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from pydantic import AwareDatetime, Field

from scorer.inputs.fields import Record, validate
from scorer.inputs.typed_text import UNPRINTABLE, excerpt
from scorer.ledger import rounds
from scorer.ledger.booking import owed_for
from scorer.ledger.entries import (
    MOST_CHANGES,
    MOST_ENTRIES,
    Dokbak,
    Entry,
    FreeTransfer,
    GwangSale,
    Opening,
    PlayedRound,
    playing_in,
)
from scorer.ledger.game import Game
from scorer.ledger.records import EXPORT, Booking, Change, Scoring, Totals
from scorer.ledger.terms import read_setup
from scorer.problems import N_, Problem, Refusal
from scorer.rules import parse_round

FORMAT = "gostop-scorer-game"
FORMAT_VERSION = 1
_MOST_PROBLEMS = 10
_LONGEST_PART = 2_000_000  # characters; one change may have reworked every entry
_YEARS = range(1971, 3000)  # those that every system can turn into local time

_NOT_A_GAME = N_("This is not an exported game. Choose the .json file that a game's page or command wrote.")
_NEWER = N_("This game was exported by a newer version. Update the scorer to import it.")
_DAMAGED = N_("The file is damaged or was edited, so nothing was imported. It goes wrong at: {place}")


class Archive(Record):
    """An exported game. `totals` follow from the rest, and are there to check it."""

    format: str
    version: int
    started: AwareDatetime
    setup: dict[str, Any]
    totals: Totals
    entries: tuple[Booking, ...] = Field(max_length=MOST_ENTRIES, fail_fast=True)
    history: tuple[Change, ...] = Field(max_length=MOST_CHANGES, fail_fast=True)


def write_archive(game: Game, history: Sequence[Change]) -> bytes:
    archive = Archive(
        format=FORMAT,
        version=FORMAT_VERSION,
        started=game.started,
        setup=game.setup.model_copy(update={"deck": game.deck}).model_dump(mode="json", exclude_none=True),
        totals=game.evening.totals,
        entries=game.bookings,
        history=tuple(history),
    )
    return archive.model_dump_json(exclude_none=True, context=EXPORT).encode() + b"\n"


def read_archive(data: Any) -> tuple[Game, tuple[Change, ...]]:
    """The game, as yet without a link, and its history. Payouts are checked but not worked out afresh."""
    if not isinstance(data, Mapping) or data.get("format") != FORMAT:
        raise Refusal(Problem("not-a-game", _NOT_A_GAME))
    if type(version := data.get("version")) is int and version > FORMAT_VERSION:
        raise Refusal(Problem("export-newer", _NEWER))
    _require(version == FORMAT_VERSION, "version")
    _require(len(data) <= len(Archive.model_fields), "JSON")
    for key, part in data.items():
        is_list = key in ("entries", "history") and isinstance(part, list)
        _require(
            len(part) <= MOST_CHANGES and all(map(_is_plain, part)) if is_list else _is_plain(part),
            excerpt(key),
        )
    try:
        archive = validate(Archive, _composed(data))
        setup = read_setup(archive.setup)
    except Refusal as refusal:
        place = refusal.problems[0].details.get("field", "setup")
        raise Refusal(_damaged(place), *refusal.problems[:_MOST_PROBLEMS]) from None
    _require(_is_usable(archive.started), "started")

    for index, booking in enumerate(archive.entries):
        _require(booking.number == index + 1 and _is_sound(booking, archive, setup.mode), f"entries[{index}]")
    for booking, _, _ in rounds.outdated(archive.entries):
        _require(False, f"entries[{booking.number - 1}].scoring")
    _check_history(archive, setup.mode)
    without_deck = setup.model_copy(update={"deck": None})
    game = Game("", archive.started, without_deck, archive.entries, len(archive.history), setup.deck)
    game = replace(game, latest=archive.history[-1] if archive.history else None)
    game.check_table()
    _require(game.evening.totals == archive.totals, "totals")
    return game, archive.history


def _damaged(place: str) -> Problem:
    return Problem("export-damaged", _DAMAGED, {"place": place}, {"field": place})


def _require(condition: bool, place: str) -> None:
    if not condition:
        raise Refusal(_damaged(place))


def _is_plain(part: Any) -> bool:
    """Free of control characters, and short enough that listing its faults is quick."""
    text = json.dumps(part, ensure_ascii=False)
    return len(text) <= _LONGEST_PART and not UNPRINTABLE.search(text)


def _composed(value: Any) -> Any:
    """With Hangul in whole syllables again, if some tool took it apart."""
    if isinstance(value, dict):
        return {_composed(key): _composed(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_composed(each) for each in value]
    is_short_text = isinstance(value, str) and len(value) < 1_000  # composing a long one is slow
    return unicodedata.normalize("NFC", value) if is_short_text else value


def _is_usable(time: datetime) -> bool:
    return time.year in _YEARS


def _is_sound(booking: Booking, archive: Archive, mode: str) -> bool:
    entry = booking.entry
    is_round, is_priced = isinstance(entry, PlayedRound), isinstance(entry, PlayedRound | Opening | GwangSale)
    if (bool(booking.scoring), bool(booking.pricing)) != (is_round, is_priced) or not _is_usable(booking.at):
        return False
    try:
        if isinstance(entry, PlayedRound):
            return _is_tidy(entry, booking, mode) and _payout_fits(entry, booking, mode)
        if isinstance(entry, Opening | GwangSale | FreeTransfer):
            return booking.owed == owed_for(entry, booking.pricing)
    except Refusal:
        return False
    if isinstance(entry, Dokbak):
        number = entry.entry or booking.number
        return number < booking.number and bool(archive.entries[number - 1].scoring) and not booking.owed
    return not booking.owed


def _is_tidy(entry: Entry, booking: Booking, mode: str) -> bool:
    """Whether an entry is of the booking's kind and, if a round, spelt as the ledger keeps one."""
    if not isinstance(entry, PlayedRound) or not booking.pricing:
        return entry.kind == booking.entry.kind
    try:
        tidy = parse_round(rounds.in_game(entry.round, booking.pricing, mode, 0)).to_json()
    except Refusal:
        return False
    return entry.kind == booking.entry.kind and "ending" in entry.round and _is_within(entry.round, tidy)


def _is_within(kept: Any, tidy: Any) -> bool:
    """Equal, but for keys that later versions have added."""
    if isinstance(kept, dict) and isinstance(tidy, dict):
        return all(key in tidy and _is_within(value, tidy[key]) for key, value in kept.items())
    if isinstance(kept, list) and isinstance(tidy, list):
        return len(kept) == len(tidy) and all(map(_is_within, kept, tidy))
    return type(kept) is type(tidy) and bool(kept == tidy)


def _payout_fits(entry: PlayedRound, booking: Booking, mode: str) -> bool:
    assert booking.scoring
    scoring, names = booking.scoring, playing_in(entry)
    payout = scoring.itemised()
    brief = Scoring.of(payout, scoring.nagari, scoring.dokbak).model_copy(update={"payout": scoring.payout})
    if (payout.winner, payout.ending, payout.mode) != (
        entry.round.get("winner"),
        entry.round["ending"],
        mode,
    ):
        return False
    totals = dict.fromkeys(names, 0)
    for payment in payout.payments:
        ends_right = bool(payment.lines) and payment.lines[-1].value == payment.chips > 0
        if not ends_right or payment.payee != payout.winner or not {payment.payer, payment.payee} <= {*names}:
            return False
        totals[payment.payer] -= payment.chips
        totals[payment.payee] += payment.chips
    if payout.winner and payout.logged and mode == "points":
        totals[payout.winner] = payout.logged[-1].value
    return (
        scoring == brief
        and not (payout.payments if mode == "points" else payout.logged)
        and payout.totals == totals
        and {*payout.baks, scoring.dokbak} <= {*names, None}
        and booking.owed == rounds.owed_in(payout)
    )


def _check_history(archive: Archive, mode: str) -> None:
    last: dict[int, Change] = {}
    for index, change in enumerate(archive.history):
        place, numbers = f"history[{index}]", [effect.number for effect in change.effects]
        _require(change.version == index + 1 and _is_usable(change.at), place)
        _require(numbers[:1] == [change.number] and max(numbers) <= len(archive.entries), place)
        booking = archive.entries[change.number - 1]
        earlier = [entry for entry in (change.entry, change.replaced) if entry and entry != booking.entry]
        _require(all(_is_tidy(entry, booking, mode) for entry in earlier), place)
        last[change.number] = change
    for booking in archive.entries:
        made = last.get(booking.number)
        state = made and (made.version, made.entry, made.action == "undo")
        _require(state == (booking.version, booking.entry, booking.undone), f"entries[{booking.number - 1}]")
