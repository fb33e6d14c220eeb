"""Reads request bodies within the limits."""

import json
from typing import Any

from flask import Flask, request

from scorer import limits
from scorer.problems import N_, Problem, Refusal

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
    try:
        return json.loads(request.get_data())
    except (ValueError, RecursionError) as error:
        raise Refusal(Problem("bad-json", N_("This is not JSON: {reason}"), {"reason": error})) from error
