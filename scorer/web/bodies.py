"""Reads request bodies within the limits."""

from typing import Any

from flask import Flask, abort, request

from scorer import limits
from scorer.inputs.json_text import decode_json

FORM_FIELDS = 2_000


def install(app: Flask) -> None:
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
