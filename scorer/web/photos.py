"""Takes uploaded photos through one bounded queue, so that they never crowd out the rest of the app."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from flask import request
from werkzeug.datastructures import FileStorage

from scorer import limits
from scorer.problems import N_, Problem, Refusal
from scorer.vision.detections import Detection
from scorer.vision.photo import Photo, open_photo
from scorer.vision.reader import shipped_reader
from scorer.web.decks import deck_named
from scorer.web.errors import answer_with

FILE_NAME_LENGTH = 120

answer_with(503, "busy")
answer_with(413, "photo-too-large", "too-many-pixels", "photo-too-complex")

_places = threading.Semaphore(limits.PHOTOS_AT_ONCE + limits.PHOTOS_WAITING)
_readers = threading.Semaphore(limits.PHOTOS_AT_ONCE)


@contextmanager
def photo_turn() -> Iterator[None]:
    """Wait for a turn to decode or read a picture. Refuses at once when too many are waiting."""
    if not _places.acquire(blocking=False):
        raise Refusal(Problem("busy", N_("Too many photos are waiting to be read. Try again in a moment.")))
    try:
        with _readers:
            yield
    finally:
        _places.release()


def uploaded_photo(field: str = "photo") -> FileStorage:
    files = request.files.getlist(field)
    if len(files) != 1:
        template = N_("Send one photo, as a file in the multipart field “{field}”.")
        raise Refusal(Problem("too-many-photos" if files else "photo-missing", template, {"field": field}))
    return files[0]


def upload_name(file: FileStorage) -> str:
    """A label for messages. It is never used as a path."""
    return (file.filename or "").replace("\\", "/").rpartition("/")[2][-FILE_NAME_LENGTH:] or "photo"


def read_upload(file: FileStorage, deck_name: str | None = None) -> tuple[Photo, Detection]:
    with photo_turn():
        deck = deck_named(deck_name)
        photo = open_photo(file.stream, upload_name(file))
        return photo, shipped_reader().read(photo, deck)
