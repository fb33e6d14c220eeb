"""What the server remembers of each open camera page. It is held in memory only, and within a bound."""

import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np
from flask import current_app

from scorer import limits
from scorer.problems import N_, Problem, Refusal
from scorer.vision.detections import Detection
from scorer.vision.feed import Feed

IN_USE_SECONDS, KEPT_SECONDS = 10, 600

_ENDED = Problem("feed-ended", N_("The reading was interrupted, and begins again. Show the whole pile."))
_TOO_MANY = Problem("busy", N_("Too many cameras are in use. Wait a moment, or take a photo instead."))
_STILL_READING = Problem("busy", N_("The last frame is still being read."))


@dataclass
class Source:
    """A feed, or one photo with its reading. Without a `seat`, it shows the whole table."""

    draft_id: str
    seat: int | None
    pictures: Feed | tuple[Detection, np.ndarray]
    frames: int = 0
    latest: float = 0  # the page's clock, at its latest frame
    used: float = field(default_factory=time.monotonic)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def reading(self) -> tuple[Detection, np.ndarray]:
        return self.pictures.detection("live") if isinstance(self.pictures, Feed) else self.pictures


_lock = threading.Lock()


def _sources() -> dict[str, Source]:
    sources: dict[str, Source] = current_app.extensions.setdefault("live-sources", {})
    return sources


def keep(source: Source, replacing: str = "") -> str:
    """Gives its id. `replacing` is the id that the same page had before."""
    with _lock:
        sources = _sources()
        sources.pop(replacing, None)
        for source_id, old in sorted(sources.items(), key=lambda pair: pair[1].used):
            crowded = len(sources) >= limits.LIVE_CAMERAS
            if source.used - old.used > (IN_USE_SECONDS if crowded else KEPT_SECONDS):
                del sources[source_id]
        if len(sources) >= limits.LIVE_CAMERAS:
            raise Refusal(_TOO_MANY)
        source_id = secrets.token_hex(16)
        sources[source_id] = source
        return source_id


@contextmanager
def using(draft_id: str, source_id: str) -> Iterator[Source]:
    """One request at a time. A second is refused, so that frames never queue."""
    with _lock:
        source = _sources().get(source_id)
    if source is None or source.draft_id != draft_id:
        raise Refusal(_ENDED)
    if not source.lock.acquire(blocking=False):
        raise Refusal(_STILL_READING)
    try:
        yield source
    finally:
        source.used = time.monotonic()
        source.lock.release()
