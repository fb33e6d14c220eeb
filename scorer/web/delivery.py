"""Compresses answers, and tells browsers how long to keep Flask's static files."""

import gzip
import mimetypes
from functools import lru_cache
from pathlib import Path
from typing import Any
from zlib import crc32

from flask import Flask, Response, request

from scorer.assets import asset_folder

# Python's own table takes in the Windows registry, which often calls a script plain text.
MEDIA_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".mjs": "text/javascript",
    ".svg": "image/svg+xml",
    ".webmanifest": "application/manifest+json",
    ".webp": "image/webp",
}
SMALLEST_COMPRESSED = 500
A_YEAR = 365 * 24 * 3600
A_DAY = 24 * 3600


def install(app: Flask) -> None:
    for ending, media_type in MEDIA_TYPES.items():
        mimetypes.add_type(media_type, ending)
    app.url_defaults(_add_fingerprint)
    app.after_request(_compress)
    app.after_request(_say_how_long_to_keep)


def _fingerprint(filename: str) -> str:
    path = asset_folder("static") / filename
    return _checksum(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=128)
def _checksum(path: Path, modified: int) -> str:
    return f"{crc32(path.read_bytes()):08x}"


def _add_fingerprint(endpoint: str, values: dict[str, Any]) -> None:
    """Only style sheets get one: a module must have one URL, and scripts build pictures' URLs too."""
    if endpoint == "static" and values["filename"].endswith(".css"):
        values.setdefault("v", _fingerprint(values["filename"]))


def _say_how_long_to_keep(response: Response) -> Response:
    # By Flask's default any other static file is checked on each use, so old and new scripts never mix.
    if request.endpoint != "static" or response.status_code >= 400:
        response.headers.setdefault("Cache-Control", "no-store")
    elif "v" in request.args and request.args["v"] == _fingerprint((request.view_args or {})["filename"]):
        response.headers["Cache-Control"] = f"public, max-age={A_YEAR}, immutable"
    elif (response.mimetype or "").startswith("image/"):
        response.headers["Cache-Control"] = f"public, max-age={A_DAY}"
    return response


def _compress(response: Response) -> Response:
    media_type = response.mimetype or ""
    is_text = media_type.startswith("text/") or media_type.endswith(("json", "xml"))
    if not is_text or response.content_encoding or (response.is_streamed and request.endpoint != "static"):
        return response
    response.vary.add("Accept-Encoding")
    if request.accept_encodings["gzip"] and response.status_code not in (206, 304):
        response.direct_passthrough = False
        if len(content := response.get_data()) >= SMALLEST_COMPRESSED:
            response.set_data(gzip.compress(content, compresslevel=5, mtime=0))
            response.content_encoding = "gzip"
    return response
