"""Serves a built site on this computer alone, as a plain static host would."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from scorer.web.delivery import MEDIA_TYPES


class SiteHandler(SimpleHTTPRequestHandler):
    extensions_map = MEDIA_TYPES  # the system's own table may call a script plain text

    def log_message(self, format: str, *args: Any) -> None:
        """A first visit makes hundreds of requests, and none is worth a line."""


def site_server(folder: Path, port: int, handler: type[SiteHandler] = SiteHandler) -> ThreadingHTTPServer:
    return ThreadingHTTPServer(("127.0.0.1", port), partial(handler, directory=str(folder)))
