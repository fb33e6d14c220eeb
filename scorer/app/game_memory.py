"""Keeps what a game's players need not say twice: cards that they named, and where they sit.

A memory only saves questions. So one that cannot be read or written is passed over, and they are asked again.
"""

import json
import os
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Final, Literal

from pydantic import BaseModel, FiniteFloat

from scorer import limits
from scorer.app.draft import Draft, fingerprint
from scorer.app.seating import LastSeats, bearings_of_piles
from scorer.files import read_file, replace_file
from scorer.ledger import Ledger
from scorer.vision.detections import Detection, FoundCard, KnownCard

VERSION: Final = 1

_MOST_SEATINGS = 35  # the sets of three among seven people


class Seating(BaseModel):
    """This is where the piles lay in one photo. Its names are those of the game at `game_version`."""

    bearings: dict[
        str, FiniteFloat
    ]  # radians from the middle, in the order in which the game lists the names
    camera: str
    game_version: int


class GameMemory(BaseModel):
    version: Literal[1] = VERSION
    cards: list[KnownCard] = []
    seatings: list[Seating] = []  # the latest comes last


class GameMemories:
    """Each game has one small file, whose name does not give away the game's link."""

    def __init__(self, data_dir: Path, ledger: Ledger, most: int = limits.GAME_MEMORIES) -> None:
        self._folder, self._ledger, self._most = data_dir / "memories", ledger, most
        self._lock = threading.RLock()

    def recall_cards(self, draft: Draft, detection: Detection) -> Detection:
        """Return the detection, with each card that looks like one named earlier in the game named so."""
        known = self._load(draft).cards
        if not known:
            return detection
        from scorer.vision.looks import recall  # it needs NumPy, which a typed round never waits for

        return recall(detection, known)

    def learn_cards(self, draft: Draft, before: dict[FoundCard, str]) -> None:
        """Remember the cards that were named since `named_cards` gave `before`."""
        named = named_cards(draft)
        new = {card: code for card, code in named.items() if before.get(card) != code}
        if not (new and draft.game):
            return
        from scorer.vision.looks import MOST_KNOWN, remember

        with self._editing(draft) as memory:
            known: Sequence[KnownCard] = memory.cards
            for card, code in new.items():
                known = remember(known, card, code)
            # Where two cards of one round look alike and are not, both stay, so that neither is recalled.
            twins = [KnownCard(code, card.look) for card, code in named.items()]
            memory.cards = list(dict.fromkeys([*known, *twins]))[-MOST_KNOWN:]

    def last_seats(self, draft: Draft) -> LastSeats | None:
        """Return where these very players last sat, unless the game has since been told of other seats."""
        if draft.game is None or draft.table is None:
            return None
        listed, seats = self._listed(draft), {draft.seats[seat].name: seat for seat in draft.playing}
        for seating in reversed(self._load(draft).seatings):
            if (names := self._names_now(draft.game.game, seating)) == listed:
                bearings = dict(zip(map(seats.__getitem__, names), seating.bearings.values(), strict=True))
                return LastSeats(bearings, bool(seating.camera) and seating.camera == draft.table.camera)
        return None

    def learn_seats(self, draft: Draft) -> None:
        """Remember where everybody sits, provided that a person has said it of every pile."""
        table = draft.table
        if draft.game is None or table is None or table.only_said is not None:
            return
        if not (bearings := bearings_of_piles(draft)):
            return
        placed = {draft.seats[seat].name: at for seat, at in zip(table.owners, bearings, strict=True)}
        listed = {name: round(placed[name], 2) for name in self._listed(draft)}
        with self._editing(draft) as memory:
            others = [
                each for each in memory.seatings if {*self._names_now(draft.game.game, each)} != {*listed}
            ]
            seating = Seating(bearings=listed, camera=table.camera, game_version=draft.game_version)
            memory.seatings = [*others, seating][-_MOST_SEATINGS:]

    def _listed(self, draft: Draft) -> list[str]:
        """Return the round's players in the order of the game's seats."""
        assert draft.game
        seated = list(self._ledger.game(draft.game.game).clerk().seated)
        playing = [draft.seats[seat].name for seat in draft.playing]
        return sorted(playing, key=[*seated, *playing].index)

    def _names_now(self, game_id: str, seating: Seating) -> list[str]:
        return self._ledger.current_names(game_id, seating.bearings, seating.game_version)

    def _path(self, draft: Draft) -> Path:
        assert draft.game
        return self._folder / f"{fingerprint('memory', draft.game.game)}.json"

    def _load(self, draft: Draft) -> GameMemory:
        with self._lock, suppress(OSError, ValueError):
            return (
                GameMemory.model_validate_json(read_file(self._path(draft))) if draft.game else GameMemory()
            )
        return GameMemory()

    @contextmanager
    def _editing(self, draft: Draft) -> Iterator[GameMemory]:
        with self._lock:
            path, memory = self._path(draft), self._load(draft)
            yield memory
            with suppress(OSError):
                if not path.exists():
                    self._make_room()
                if not _is_newer(path):
                    replace_file(path, memory.model_dump_json().encode())

    def _make_room(self) -> None:
        self._folder.mkdir(mode=0o700, exist_ok=True)
        too_old = time.time() - limits.DRAFT_DAYS * 24 * 3600
        with os.scandir(self._folder) as files:
            latest_first = sorted(((file.stat().st_mtime, file.path) for file in files), reverse=True)
        for place, (changed, path) in enumerate(latest_first, start=1):
            if changed < too_old or place >= self._most:
                os.remove(path)


def named_cards(draft: Draft) -> dict[FoundCard, str]:
    """Return each card of the draft's photos that a person has named, if it has a look to be known by."""
    sightings = (seen for seat in draft.seats for seen in seat.pile.sightings)
    named = {
        draft.photos[seen.photo].cards[seen.index]: seen.confirmed for seen in sightings if seen.confirmed
    }
    return {card: code for card, code in named.items() if card.look}


def _is_newer(path: Path) -> bool:
    """A file from a newer version is left as it is, for that version to use again."""
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        return bool(json.loads(read_file(path))["version"] > VERSION)
    return False
