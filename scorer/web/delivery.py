"""Compresses answers, and serves static files so that browsers can keep them."""

import gzip
import mimetypes
import os
from functools import lru_cache
from pathlib import Path
from typing import Any
from zlib import crc32

from flask import Flask, Response, abort, request
from werkzeug.security import safe_join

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
    app.add_url_rule("/static/<path:filename>", "static", _static_file)
    app.url_defaults(_add_fingerprint)
    app.after_request(_finish)


def _static_path(filename: str) -> Path | None:
    joined = safe_join(str(asset_folder("static")), filename)
    return Path(joined) if joined and os.path.isfile(joined) else None


@lru_cache(maxsize=512)
def _load(path: Path, modified: int) -> tuple[bytes, str]:
    content = path.read_bytes()
    return content, f"{crc32(content):08x}"


def _content_and_fingerprint(path: Path) -> tuple[bytes, str]:
    return _load(path, path.stat().st_mtime_ns)


def _add_fingerprint(endpoint: str, values: dict[str, Any]) -> None:
    """Only for style sheets: a module must have one URL, and scripts build pictures' URLs too."""
    if (
        endpoint == "static"
        and values["filename"].endswith(".css")
        and (path := _static_path(values["filename"]))
    ):
        values.setdefault("v", _content_and_fingerprint(path)[1])


def _static_file(filename: str) -> Response:
    path = _static_path(filename) or abort(404)
    content, fingerprint = _content_and_fingerprint(path)
    media_type = MEDIA_TYPES.get(path.suffix) or mimetypes.guess_type(path)[0] or "application/octet-stream"
    response = Response(content, mimetype=media_type)
    response.set_etag(fingerprint, weak=True)
    if request.args.get("v") == fingerprint:
        response.headers["Cache-Control"] = f"public, max-age={A_YEAR}, immutable"
    elif media_type.startswith("image/"):
        response.headers["Cache-Control"] = f"public, max-age={A_DAY}"
    else:
        response.headers["Cache-Control"] = "no-cache"  # kept but checked, so old and new scripts never mix
    response.make_conditional(request)
    return response


def _finish(response: Response) -> Response:
    response.headers.setdefault("Cache-Control", "no-store")
    is_text = (response.mimetype or "").startswith("text/") or (response.mimetype or "").endswith(
        ("json", "xml")
    )
    if not is_text or response.is_streamed or response.direct_passthrough or response.content_encoding:
        return response
    response.vary.add("Accept-Encoding")
    content = response.get_data()
    if (
        request.accept_encodings["gzip"]
        and len(content) >= SMALLEST_COMPRESSED
        and response.status_code != 304
    ):
        response.set_data(gzip.compress(content, compresslevel=5, mtime=0))
        response.content_encoding = "gzip"
    return response
