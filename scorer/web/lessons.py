"""Decks that are being taught on the page. They are held in memory until they are saved."""

import secrets
import threading
from collections import OrderedDict
from dataclasses import dataclass, field

from flask import current_app
from werkzeug.datastructures import FileStorage

from scorer.problems import N_, Problem, Refusal
from scorer.vision.photo import jpeg_of
from scorer.vision.taught.faults import BadLayout
from scorer.vision.taught.layout import Row, read_rows
from scorer.vision.taught.lesson import PHOTO_SIDE, Lesson, check_photo_count
from scorer.web.context import services
from scorer.web.photos import upload_name

_MOST_ATTEMPTS = 6  # past this, the one that has been idle longest is dropped

_NO_PHOTO = N_("Choose a photo of the cards first.")
_FORGOTTEN = N_("These photos are no longer held. Start teaching the deck again.")


_lock = threading.Lock()


@dataclass
class Attempt:
    """`problems` and `marked` (JPEGs) say why the latest photos were refused. Earlier ones stand."""

    name: str
    round: str | None  # the draft that the player came from
    id: str = field(default_factory=lambda: secrets.token_urlsafe(12))
    lesson: Lesson = field(default_factory=Lesson)
    problems: tuple[Problem, ...] = ()
    marked: tuple[bytes, ...] = ()
    saved_url: str | None = None
    _turn: threading.Lock = field(default_factory=threading.Lock)

    def add(self, files: list[FileStorage]) -> None:
        with self._turn:
            self.problems, self.marked = (), ()
            try:
                if not files:
                    raise Refusal(Problem("photo-missing", _NO_PHOTO))
                check_photo_count(len({card.photo for card in self.lesson.cards}) + len(files))
                self.lesson = self.lesson.with_photos([_rows_in(file) for file in files])
            except Refusal as refusal:
                self.problems = refusal.problems
                if isinstance(refusal, BadLayout):
                    self.marked = tuple(map(jpeg_of, refusal.marked_photos()))


def hold(attempt: Attempt) -> None:
    with _lock:
        attempts = _attempts()
        attempts[attempt.id] = attempt
        while len(attempts) > _MOST_ATTEMPTS:
            attempts.popitem(last=False)


def held(attempt_id: str) -> Attempt:
    with _lock:
        attempts = _attempts()
        if attempt_id not in attempts:
            raise Refusal(Problem("unknown-lesson", _FORGOTTEN))
        attempts.move_to_end(attempt_id)
        return attempts[attempt_id]


def _attempts() -> OrderedDict[str, Attempt]:
    return current_app.extensions.setdefault("lessons", OrderedDict())


def _rows_in(file: FileStorage) -> list[Row]:
    with services().photos.turn() as vision:
        return read_rows(vision.open_photo(file.stream, upload_name(file), PHOTO_SIDE), vision.reader)
