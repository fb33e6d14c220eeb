"""Writes a whole game as one JSON file, and reads it back. The file holds no link, so it opens nothing."""

import codecs
import json
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from typing import IO, Any, TypeVar

from pydantic import AwareDatetime, BaseModel, ValidationError

from scorer import limits
from scorer.inputs.fields import Record, inside
from scorer.inputs.json_text import decode_json, wide_encoding
from scorer.inputs.typed_text import UNPRINTABLE
from scorer.ledger import rounds
from scorer.ledger.entries import (
    CLOSING_ROOM,
    MOST_CHANGES,
    MOST_ENTRIES,
    Dokbak,
    FreeTransfer,
    GameRound,
    GwangSale,
    Lineup,
    Opening,
    PlayedRound,
    Setup,
)
from scorer.ledger.evening import MOST_PLAYING
from scorer.ledger.game import Game
from scorer.ledger.records import EXPORT, Booking, Change, Scoring, Totals, is_from_newer_version
from scorer.ledger.side_payments import owed_for
from scorer.ledger.terms import read_setup
from scorer.problems import N_, Problem, Refusal
from scorer.rules import Mode
from scorer.rules.parsing import examine_round

Model = TypeVar("Model", bound=BaseModel)

FORMAT = "gostop-scorer-game"
FORMAT_VERSION = 2  # version 1 has fewer kinds of entry and fewer house rules, and reads as it is
_WEIGHTS = {b",": 1, b'"': 1, b"{": 3, b"[": 3}  # by the memory that a value with this mark takes
_MOST_EFFECTS = 5 * MOST_CHANGES
_LONGEST_PART = 2_000_000  # characters; one change may have reworked every entry
_CSV_HEADING = re.compile(r"[^{\[\n]*([,;\t][^\n]*){5}")

_NOT_A_GAME = N_("This is not an exported game. Choose the .json file that a game's page or command wrote.")
_SPREADSHEET = N_(
    "This is a spreadsheet (CSV), which cannot be imported. On the game's page choose "
    "“Export the whole game (JSON)”, and import that file."
)
_NEWER = N_("This game is from a newer version. Update the scorer to import it.")
_DAMAGED = N_("The file is damaged or was edited, so nothing was imported. It goes wrong at: {place}")
_TOO_LARGE = Problem(
    "export-too-large",
    N_("This file is over {megabytes} MB, or holds far more than a game does, so nothing was imported."),
    {"megabytes": limits.IMPORT_BYTES // limits.MEGABYTE},
)


class Archive(Record):
    """An exported game. `totals` follow from the rest, and are there to check it."""

    format: str
    version: int
    started: AwareDatetime
    setup: Setup
    totals: Totals
    entries: tuple[Booking, ...]
    history: tuple[Change, ...]


def write_archive(game: Game, history: Sequence[Change]) -> bytes:
    archive = Archive(
        format=FORMAT,
        version=FORMAT_VERSION,
        started=game.started,
        setup=game.setup.model_copy(update={"deck": game.deck}),
        totals=game.evening.totals,
        entries=game.bookings,
        history=tuple(history),
    )
    return archive.model_dump_json(exclude_none=True, context=EXPORT).encode() + b"\n"


def read_archive_file(file: IO[bytes]) -> tuple[Game, tuple[Change, ...]]:
    return read_archive(_decoded(file.read(limits.IMPORT_BYTES + 1)))


def read_archive(data: Any) -> tuple[Game, tuple[Change, ...]]:
    """Return the game, as yet without a link, and its history. Payouts are checked, not worked out afresh.

    The lists in `data` are emptied as they are read, so that a long game is never held twice.
    """
    if not isinstance(data, Mapping) or data.get("format") != FORMAT:
        raise Refusal(Problem("not-a-game", _NOT_A_GAME))
    version = data.get("version")
    _require(type(version) is int and version >= 1, "version")
    if data["version"] > FORMAT_VERSION:
        raise _newer()
    archive = _read_part(Archive, {**data, "entries": [], "history": []}, "")
    entries = tuple(_read_list(Booking, data, "entries", MOST_ENTRIES + CLOSING_ROOM))
    history = _read_history(data)
    try:
        setup = read_setup(archive.setup.model_dump(exclude_unset=True), is_new=False)
    except Refusal as refusal:
        raise Refusal(_damaged("setup"), *refusal.problems) from None

    for index, booking in enumerate(entries):
        _require(booking.number == index + 1 and _is_sound(booking, entries, setup.mode), f"entries[{index}]")
    for outdated in rounds.outdated(entries, setup.mode):
        _require(False, f"entries[{outdated.booking.number - 1}].scoring")
    _check_history(entries, history)
    game = Game(
        "", archive.started, setup.model_copy(update={"deck": None}), entries, len(history), setup.deck
    )
    game = replace(game, latest=history[-1] if history else None)
    game.check_table()
    _require(game.evening.totals == archive.totals, "totals")
    return game, history


def count_values(content: bytes) -> int:
    """Every value takes memory, however short it is, so they are counted before any is read."""
    return sum(weight * content.count(mark) for mark, weight in _WEIGHTS.items())


def _decoded(content: bytes) -> Any:
    if len(content) > limits.IMPORT_BYTES or count_values(content) > limits.IMPORT_VALUES:
        raise Refusal(_TOO_LARGE)
    start = content[:1_000].removeprefix(codecs.BOM_UTF8).decode(wide_encoding(content) or "utf-8", "replace")
    if start.strip() and not start.lstrip().startswith(("{", "｛")):
        raise Refusal(Problem("not-a-game", _SPREADSHEET if _CSV_HEADING.match(start) else _NOT_A_GAME))
    return decode_json(content, limits.IMPORT_BYTES)


def _read_list(model: type[Model], data: Mapping[str, Any], key: str, most: int) -> Iterator[Model]:
    parts = data.get(key)
    if not isinstance(parts, list) or len(parts) > most:
        raise Refusal(_damaged(key))
    parts.reverse()
    return (_read_part(model, parts.pop(), inside(key, index)) for index in range(len(parts)))


def _read_history(data: Mapping[str, Any]) -> tuple[Change, ...]:
    """Effects are short in a file and large in memory, so they have a limit of their own."""
    history, effects = [], 0
    for change in _read_list(Change, data, "history", MOST_CHANGES + CLOSING_ROOM):
        history.append(change)
        if (effects := effects + len(change.effects)) > _MOST_EFFECTS:
            raise Refusal(_TOO_LARGE)
    return tuple(history)


def _read_part(model: type[Model], part: Any, place: str) -> Model:
    text = json.dumps(part, ensure_ascii=False)
    _require(len(text) <= _LONGEST_PART and not UNPRINTABLE.search(text), place or "JSON")
    try:
        return model.model_validate(part if unicodedata.is_normalized("NFC", text) else _composed(part))
    except ValidationError as failure:
        if is_from_newer_version(failure):
            raise _newer() from None
        raise Refusal(_damaged(reduce(inside, failure.errors()[0]["loc"], place))) from None


def _composed(value: Any) -> Any:
    """Put Hangul into whole syllables again, if some tool took it apart."""
    if isinstance(value, dict):
        return {_composed(key): _composed(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_composed(each) for each in value]
    is_short_text = isinstance(value, str) and len(value) < 1_000  # composing a long one is slow
    return unicodedata.normalize("NFC", value) if is_short_text else value


def _newer() -> Refusal:
    return Refusal(Problem("export-newer", _NEWER))


def _damaged(place: str) -> Problem:
    return Problem("export-damaged", _DAMAGED, {"place": place}, {"field": place})


def _require(condition: bool, place: str) -> None:
    if not condition:
        raise Refusal(_damaged(place))


def _is_sound(booking: Booking, entries: Sequence[Booking], mode: Mode) -> bool:
    entry = booking.entry
    is_round, is_priced = isinstance(entry, PlayedRound), isinstance(entry, PlayedRound | Opening | GwangSale)
    if (bool(booking.scoring), bool(booking.pricing)) != (is_round, is_priced):
        return False
    try:
        if isinstance(entry, PlayedRound):
            return _is_tidy(entry.round, booking, mode) and _payout_fits(entry.round, booking, mode)
        if isinstance(entry, Opening | GwangSale | FreeTransfer):
            return booking.owed == owed_for(entry, booking.pricing)
    except Refusal as refusal:
        if refusal.problems[0].code == "newer-version":
            raise _newer() from None
        return False
    if isinstance(entry, Lineup) and not 2 <= len(set(entry.players)) == len(entry.players) <= MOST_PLAYING:
        return False
    if isinstance(entry, Dokbak):
        number = entry.entry or booking.number
        return number < booking.number and bool(entries[number - 1].scoring) and not booking.owed
    return not booking.owed


def _is_tidy(round: GameRound, booking: Booking, mode: Mode) -> bool:
    """Say whether the rules take the round, and spell it as it is spelt."""
    assert booking.pricing
    examined = examine_round(rounds.with_supplied(round.to_json(), booking.pricing, mode, 0))
    # Version 1 took a name that shows nothing. Its game must open, so that the person can be renamed.
    is_taken = all(problem.code == "bad-name" for problem in examined.problems)
    return is_taken and examined.round is not None and GameRound.of(examined.round) == round


def _payout_fits(round: GameRound, booking: Booking, mode: Mode) -> bool:
    assert booking.scoring
    scoring, names = booking.scoring, round.names
    payout = scoring.itemised()
    brief = Scoring.of(payout, scoring.nagari, scoring.dokbak).model_copy(update={"payout": scoring.payout})
    if (payout.winner, payout.ending, payout.mode) != (round.winner, round.ending, mode):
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


def _check_history(entries: Sequence[Booking], history: Sequence[Change]) -> None:
    last: dict[int, Change] = {}
    for index, change in enumerate(history):
        place, numbers = f"history[{index}]", [effect.number for effect in change.effects]
        _require(change.version == index + 1 and numbers[:1] == [change.number], place)
        _require(max(numbers) <= len(entries), place)
        kind = entries[change.number - 1].entry.kind
        _require(all(entry.kind == kind for entry in (change.entry, change.replaced) if entry), place)
        last[change.number] = change
    for booking in entries:
        made = last.get(booking.number)
        state = made and (made.version, made.entry, made.action == "undo")
        _require(state == (booking.version, booking.entry, booking.undone), f"entries[{booking.number - 1}]")
