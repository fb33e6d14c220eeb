"""The taught decks of a data folder: one file for each, named by the key of its name."""

import re
import threading
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from scorer import limits
from scorer.files import replace_file
from scorer.inputs.typed_text import excerpt
from scorer.problems import N_, Problem, Refusal, Translate
from scorer.vision.installed import shipped_reader
from scorer.vision.taught.deck import TaughtDeck
from scorer.vision.taught.faces import DeckFile
from scorer.vision.taught.names import key_of, tidy_name

_KEY = re.compile(r"[0-9a-f]{24}")
_OPEN_DECKS = 4  # each takes about 10 MB

_UNKNOWN = N_("No deck named “{name}” has been taught.")
_CHOICES = N_("No deck named “{name}” has been taught. The taught decks are: {names}.")
_TAKEN = N_("There is a deck named “{name}” already. Choose another name, or delete that deck first.")
_TOO_MANY = N_("The limit is {limit} taught decks. Delete one first.")
_UNREADABLE = N_("The deck in {file} cannot be read.")
_UNWRITABLE = N_("The change could not be saved in {folder} ({reason}). The decks are as they were.")

_changing = threading.RLock()


@dataclass(frozen=True)
class Entry:
    """A deck in a list. One whose file cannot be read has `problems`, and its key for a name."""

    key: str
    name: str
    jokers: tuple[str, ...] = ()
    problems: tuple[Problem, ...] = ()

    def to_json(self, translate: Translate = N_) -> dict[str, Any]:
        errors = Refusal(*self.problems).to_json(translate) if self.problems else {}
        return {"name": self.name, "jokers": list(self.jokers), **errors}


class Shelf:
    def __init__(self, data_dir: Path | str) -> None:
        self._folder = Path(data_dir, "taught-decks")

    def entries(self) -> list[Entry]:
        found = (self.entry(file.stem) for file in self._folder.glob("*.json"))
        return sorted(filter(None, found), key=lambda entry: entry.name.casefold())

    def entry(self, key: str) -> Entry | None:
        stamp = _stamp(self._file(key)) if _KEY.fullmatch(key) else None
        return _entry(self._file(key), stamp) if stamp else None

    def names(self) -> list[str]:
        return [entry.name for entry in self.entries() if not entry.problems]

    def name_of(self, name: str) -> str:
        """The name as it is stored."""
        return self._find(name).name

    def open(self, name: str) -> TaughtDeck:
        file = self._file(self._find(name).key)
        return _open(file, _stamp(file))

    def load(self, name: str) -> DeckFile:
        file = self._file(self._find(name).key)
        return _load(file, _stamp(file))

    def save(self, deck: DeckFile) -> None:
        """Takes the place of any deck of that name, all at once or not at all."""
        with _changing:
            self.check_room(deck.name)
            self._write(deck)

    def check_room(self, name: str) -> None:
        """Refuses a name that `save` would refuse."""
        earlier = self.entry(key_of(name))
        if earlier and any(problem.code == "deck-newer" for problem in earlier.problems):
            raise Refusal(*earlier.problems)
        if not earlier and len(self.entries()) >= limits.TAUGHT_DECKS:
            raise Refusal(Problem("too-many-decks", _TOO_MANY, {"limit": limits.TAUGHT_DECKS}))

    def take_in(self, data: bytes, name: str | None = None) -> DeckFile:
        """Imports an exported deck, under its own name or another. It never replaces a deck."""
        deck = DeckFile.from_bytes(data)
        deck.pictures()
        if name:
            deck = replace(deck, name=tidy_name(name))
        with _changing:
            self._check_free(deck.name)
            self.save(deck)
        return deck

    def rename(self, name: str, new_name: str) -> str:
        with _changing:
            old, deck = self._find(name), replace(self.load(name), name=tidy_name(new_name))
            moves = key_of(deck.name) != old.key
            if moves:
                self._check_free(deck.name)
            self._write(deck)
            if moves:
                self._remove(old.key)
        return deck.name

    def delete(self, name: str) -> None:
        with _changing:
            self._remove(self._find(name).key)

    def _file(self, key: str) -> Path:
        return self._folder / f"{key}.json"

    def _find(self, name: str) -> Entry:
        if entry := self.entry(key_of(name)) or self.entry(name):
            return entry
        names = self.names()
        values = {"name": excerpt(name), "names": ", ".join(names)}
        raise Refusal(Problem("unknown-deck", _CHOICES if names else _UNKNOWN, values))

    def _check_free(self, name: str) -> None:
        if self.entry(key_of(name)):
            raise Refusal(Problem("deck-name-taken", _TAKEN, {"name": name}))

    def _write(self, deck: DeckFile) -> None:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            replace_file(self._file(key_of(deck.name)), deck.to_bytes())
        except OSError as error:
            raise self._unwritable(error) from error

    def _remove(self, key: str) -> None:
        try:
            self._file(key).unlink(missing_ok=True)
        except OSError as error:
            raise self._unwritable(error) from error

    def _unwritable(self, error: OSError) -> Refusal:
        values = {"folder": self._folder, "reason": error.strerror}
        return Refusal(Problem("deck-unwritable", _UNWRITABLE, values))


def _stamp(file: Path) -> tuple[int, ...] | None:
    """Changes with the file, so that a running server sees what a command has just taught."""
    try:
        facts = file.stat()
    except OSError:
        return None
    return facts.st_ino, facts.st_mtime_ns, facts.st_size


def _unreadable(file: Path, *causes: Problem) -> Refusal:
    return Refusal(Problem("deck-unreadable", _UNREADABLE, {"file": file}), *causes)


@lru_cache(1)  # a page asks for one deck's faces one by one
def _load(file: Path, stamp: tuple[int, ...] | None) -> DeckFile:
    try:
        with file.open("rb") as stream:
            return DeckFile.from_bytes(stream.read(limits.DECK_BYTES + 1))
    except OSError as error:
        raise _unreadable(file) from error
    except Refusal as refusal:
        raise _unreadable(file, *refusal.problems) from None


@lru_cache(2 * limits.TAUGHT_DECKS)
def _entry(file: Path, stamp: tuple[int, ...]) -> Entry:
    try:
        deck = _load(file, stamp)
    except Refusal as refusal:
        return Entry(file.stem, file.stem, problems=refusal.problems)
    return Entry(file.stem, deck.name, tuple(face.card for face in deck.jokers))


@lru_cache(_OPEN_DECKS)
def _open(file: Path, stamp: tuple[int, ...] | None) -> TaughtDeck:
    return TaughtDeck(_load(file, stamp), shipped_reader().namer)
