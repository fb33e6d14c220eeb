"""Reads request bodies within the limits."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flask import Flask, Request, abort, request
from werkzeug.formparser import FormDataParser

from scorer import limits
from scorer.inputs.json_text import decode_json
from scorer.problems import N_, Problem, Refusal
from scorer.web.errors import DISK_FULL

FORM_FIELDS = 2_000


_NOT_KEPT = N_(
    "The upload could not be held in the computer's folder for temporary files ({reason}). "
    "Make room there, or name another folder in the variable TMPDIR."
)


@contextmanager
def spooling() -> Iterator[None]:
    """A large upload is spooled to a temporary file, which may fail."""
    try:
        yield
    except OSError as error:
        if error.errno == errno.ENOSPC:
            raise Refusal(DISK_FULL) from error
        raise Refusal(Problem("upload-not-kept", _NOT_KEPT, {"reason": error.strerror})) from error


class _FormParser(FormDataParser):
    def parse(self, *args: Any, **options: Any) -> Any:
        with spooling():
            return super().parse(*args, **options)


class _Request(Request):
    form_data_parser_class = _FormParser


def install(app: Flask) -> None:
    app.request_class = _Request
    app.config.update(
        MAX_CONTENT_LENGTH=limits.JSON_BYTES,
        MAX_FORM_MEMORY_SIZE=limits.JSON_BYTES,
        MAX_FORM_PARTS=FORM_FIELDS,
    )
    app.before_request(_make_room_for_files)


def _make_room_for_files() -> None:
    if request.mimetype == "multipart/form-data":
        request.max_content_length = limits.UPLOAD_BYTES


def json_body(limit: int = limits.JSON_BYTES) -> Any:
    request.max_content_length = limit
    data = request.get_data()
    if request.content_length is None and len(data) == limit:  # of unstated length, and cut off here
        abort(413)
    return decode_json(data, limit)
