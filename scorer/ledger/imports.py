"""Imports exported games one at a time, because reading a large one takes hundreds of megabytes."""

import threading
from collections import Counter
from typing import IO

from scorer import limits
from scorer.ledger.archive import read_archive_file
from scorer.ledger.game import Game
from scorer.ledger.store import Ledger
from scorer.problems import N_, Problem, Refusal

_BUSY = Problem("busy", N_("Too many games are waiting to be imported. Try again in a minute."))


class ImportQueue:
    """Files wait here unread. One sender can take only half of the places, so others always get a turn."""

    def __init__(self, ledger: Ledger, places: int = limits.IMPORTS_WAITING) -> None:
        self._ledger, self._places = ledger, places
        self._waiting: Counter[str] = Counter()
        self._counting = threading.Lock()
        self._turn = threading.Lock()

    def import_file(self, file: IO[bytes], sender: str = "") -> Game:
        """`file` must have arrived whole, so that a slow sender never holds the turn."""
        with self._counting:
            if self._waiting.total() >= self._places or self._waiting[sender] >= self._places // 2:
                raise Refusal(_BUSY)
            self._waiting += Counter([sender])
        try:
            with self._turn:
                return self._import(file)
        finally:
            with self._counting:
                self._waiting -= Counter([sender])

    def _import(self, file: IO[bytes]) -> Game:
        try:
            return self._ledger.keep_copy(*read_archive_file(file))
        except Refusal as refusal:
            problems = refusal.problems
        raise Refusal(*problems)  # afresh, as the first one's traceback would keep all that was read
