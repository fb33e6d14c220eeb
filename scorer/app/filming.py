"""Holds what each open camera page has shown: a feed, or one photo of the table. None of it is stored."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import IO, TYPE_CHECKING

from scorer import limits
from scorer.app.clients import Client, Places
from scorer.app.decks import DeckStore
from scorer.app.photos import PhotoReader
from scorer.problems import N_, Problem, Refusal
from scorer.vision.detections import Detection

if TYPE_CHECKING:
    import numpy as np

    from scorer.app.rounds import OpenDraft
    from scorer.vision.areas import Area
    from scorer.vision.feed import Feed, Glance

_FRAME_SIDE = 1920
_IN_USE_SECONDS, _KEPT_SECONDS = 10, 600

_ENDED = Problem("feed-ended", N_("The reading was interrupted, and begins again. Show the whole pile."))
_TOO_MANY = Problem("busy", N_("Too many cameras are in use. Wait a moment, or take a photo instead."))
_STILL_READING = Problem("busy", N_("The last frame is still being read."))
_NOT_A_FEED = Problem("bad-frame", N_("A photo takes no frames. Load the page again."))
_NO_CARDS = Problem(
    "no-cards", N_("No cards were found in this photo. Show the table from above, and closer.")
)
_NO_PILES = Problem("no-cards", N_("No area holds a card. Draw an area round each player's pile."))


@dataclass
class Source:
    """A source is a feed, or one photo with its detection. Without a `seat`, it shows the whole table."""

    draft_id: str
    seat: int | None
    shown: "Feed | tuple[Detection, np.ndarray]"
    frames: int = 0
    latest: float = 0  # the page's clock, at its latest frame
    frame_size: tuple[int, int] = (1, 1)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def picture(self) -> "tuple[Detection, np.ndarray]":
        """Gives all that was read so far, with the pixels that show it."""
        return self.shown if isinstance(self.shown, tuple) else self.shown.detection("live")

    def pictures_of(self, areas: "Mapping[int, Area]") -> "dict[int, tuple[Detection, np.ndarray]]":
        """Cuts out each seat's pile. An area with no cards may be badly drawn, so it gives no pile at all."""
        from scorer.vision.areas import cut_out, split_by_areas

        table, pixels = self.picture()
        cut = {
            seat: cut_out(pile, pixels) for seat, pile in split_by_areas(table, areas).items() if pile.cards
        }
        if not cut:
            raise Refusal(_NO_PILES)
        return cut


class Cameras:
    """Feeds and photos have places of their own. A photo can always give way, as its page sends it again."""

    def __init__(self, photos: PhotoReader, decks: DeckStore) -> None:
        self._reader, self._decks = photos, decks
        self._feeds = Places[Source](limits.LIVE_CAMERAS, _KEPT_SECONDS, _is_spare, _TOO_MANY)
        self._photos = Places[Source](limits.TABLE_PHOTOS, _KEPT_SECONDS, _is_spare, _TOO_MANY)

    def open_feed(self, opened: "OpenDraft", seat: int | None, client: Client) -> str:
        """Gives the id of a feed that has seen nothing yet. It keeps the deck that the round has now."""
        reader, deck = self._reader.vision.reader, self._decks.open_if_present(opened.draft.deck)
        from scorer.vision.feed import Camera, Feed

        if seat is None:
            feed = Feed(reader, Camera.FIXED, deck)
        else:
            others = [code for owner, held in opened.holdings.items() if owner != seat for code in held.codes]
            feed = Feed(reader, Camera.HANDHELD, deck, others)
        return self._feeds.add(client, Source(opened.id, seat, feed))

    def open_photo(self, opened: "OpenDraft", stream: IO[bytes], name: str, client: Client) -> str:
        photo, detection = self._reader.read(stream, name, self._decks.open_if_present(opened.draft.deck))
        if not detection.cards:
            raise Refusal(_NO_CARDS)
        return self._photos.add(client, Source(opened.id, None, (detection, photo.pixels)))

    def close(self, source_id: str) -> None:
        self._feeds.remove(source_id)
        self._photos.remove(source_id)

    @contextmanager
    def using(self, draft_id: str, source_id: str) -> Iterator[Source]:
        """A source takes one request at a time. A second is refused, so that frames never queue."""
        source = self._feeds.get(source_id) or self._photos.get(source_id)
        if source is None or source.draft_id != draft_id:
            raise Refusal(_ENDED)
        if not source.lock.acquire(blocking=False):
            raise Refusal(_STILL_READING)
        try:
            yield source
        finally:
            source.lock.release()

    def see(self, source: Source, stream: IO[bytes], name: str, at: float) -> "Glance":
        """Gives a feed its next frame, which was taken `at` seconds on the page's clock."""
        if isinstance(source.shown, tuple):
            raise Refusal(_NOT_A_FEED)
        with self._reader.turn() as vision:
            pixels = vision.open_photo(stream, name, _FRAME_SIDE).pixels
            source.frames, source.latest = source.frames + 1, max(source.latest, at)
            source.frame_size = pixels.shape[1], pixels.shape[0]
            return source.shown.see(pixels, source.latest)


def _is_spare(source: Source, idle_seconds: float) -> bool:
    return not source.frames or (idle_seconds > _IN_USE_SECONDS and not source.lock.locked())
