"""Keeps checked photos with their corrected cards, as a labelled folder to evaluate or train on.

A label follows whatever a person says later. Where that leaves it in doubt, the photo is forgotten.
"""

import json
import logging
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scorer import limits
from scorer.app.draft import fingerprint
from scorer.files import read_file, remove_file, replace_file
from scorer.ledger import Game
from scorer.ledger.entries import PlayedRound

if TYPE_CHECKING:
    from scorer.app.decks import DeckEntry
    from scorer.app.pictures import PhotoCopies
    from scorer.app.rounds import OpenDraft

_log = logging.getLogger(__name__)

_Line = dict[str, Any]  # one line of labels.jsonl


class KeptPhotos:
    """A folder that cannot be written is logged, and never holds up a round."""

    def __init__(self, data_dir: Path) -> None:
        self._folder = data_dir / "corrections"
        self._labels = self._folder / "labels.jsonl"
        self._lock = threading.RLock()

    def keep(self, opened: "OpenDraft", copies: "PhotoCopies", deck: "DeckEntry | None") -> None:
        """Adds the photos of each pile that has no doubt left, if they are still in memory."""
        draft, review = opened.draft, opened.review
        if draft.sample or not draft.uses_piles or _is_open_correction(opened):
            return
        in_doubt = {card.seat for card in review.cards} | {warning.seat for warning in review.warnings}
        if None in in_doubt:  # a card is missing, and it may be from any pile
            return
        checked = [draft.seats[seat].pile for seat in draft.playing if seat not in in_doubt]
        named_deck = {"deck": deck.name, "deck_key": deck.key} if deck else {}
        with self._writing():
            for photo in (photo for pile in checked for photo in pile.photos):
                copy, file = copies.get(photo), self._folder / f"{photo}.jpg"
                if not (copy and copy.as_taken) or file.exists() or not (cards := _cards_in(opened, photo)):
                    continue
                if len(lines := self._lines()) < limits.KEPT_PHOTOS:
                    self._folder.mkdir(exist_ok=True)
                    replace_file(file, copy.jpeg)
                    others = [line for line in lines if file.name.encode() not in line]
                    self._write([*others, _encoded({"photo": file.name, **cards, **named_deck})])

    def follow_draft(self, opened: "OpenDraft", photos: Iterable[str]) -> None:
        """Labels these photos as the draft now has them. That needs no picture, so it outlasts a restart."""
        for photo in () if _is_open_correction(opened) else photos:
            if (self._folder / f"{photo}.jpg").exists():
                self._revise(f"{photo}.jpg", lambda line: _relabelled(line, opened))

    def follow_game(self, game: Game) -> None:
        """Labels the photos of a game's saved rounds as those stand after a correction or an undo."""
        self._revise(fingerprint(game.id), lambda line: _corrected(line, game))

    def rename_deck(self, key: str, old: str, new: str) -> None:
        def renamed(line: _Line) -> _Line:
            ours = line["deck_key"] == key if "deck_key" in line else line.get("deck") == old
            return line | {"deck": new, "deck_key": key} if ours else line

        self._revise('"deck"', renamed)

    def _revise(self, holding: str, revise: Callable[[_Line], _Line | None]) -> None:
        """Revises the lines that hold this text. Others stay as they are, with whatever a person added."""
        with self._writing():
            before, after, forgotten = self._lines(), [], []
            for text in before:
                try:
                    line = json.loads(text) if holding.encode() in text else None
                    revised = line and revise(line)
                    if line and revised is None:
                        forgotten.append(self._folder / Path(line["photo"]).name)
                        continue
                except (ValueError, LookupError, TypeError, AttributeError):  # a person has changed its form
                    line = revised = None
                after.append(_encoded(revised) if revised and revised != line else text)
            if after != before:
                self._write(after)
            for file in forgotten:
                remove_file(file)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except OSError as error:
            _log.warning("A checked photo could not be kept: %s", error)

    def _lines(self) -> list[bytes]:
        return read_file(self._labels).splitlines() if self._labels.exists() else []

    def _write(self, lines: list[bytes]) -> None:
        replace_file(self._labels, b"".join(line + b"\n" for line in lines))


def _is_open_correction(opened: "OpenDraft") -> bool:
    """A correction may be abandoned, so it changes no label until it is saved."""
    draft = opened.draft
    return draft.game is not None and draft.game.entry is not None and not draft.saved


def _encoded(line: _Line) -> bytes:
    return json.dumps(line, ensure_ascii=False).encode()


def _cards_in(opened: "OpenDraft", photo: str) -> _Line | None:
    """Gives a label's fields for the cards of one photo, or None if nobody can be sure what it shows."""
    draft = opened.draft
    takers = [seat for seat in draft.playing if photo in draft.seats[seat].pile.photos]
    if len(takers) != 1 or draft.photos[photo].piles:  # it was removed, or shows more than one pile
        return None
    pile, holding, detection = draft.seats[takers[0]].pile, opened.holdings[takers[0]], draft.photos[photo]
    if pile.tapped and len(pile.photos) > 1:  # nobody knows which photo shows the added cards
        return None
    boxes = []
    for seen in (seen for seen in pile.sightings if seen.photo == photo):
        card, held = detection.cards[seen.index], holding.find(seen.key)
        if held.unsure if held else not (seen.confirmed or card.sure):
            return None
        corners = [[round(x / detection.width, 4), round(y / detection.height, 4)] for x, y in card.corners]
        boxes.append({"card": held.code if held else seen.confirmed or card.card, "corners": corners})
    fields: _Line = {"cards": sorted([*(box["card"] for box in boxes), *pile.tapped])}
    # Beside other boxes, a card without one would be taught as part of the table.
    if not pile.tapped:
        fields["boxes"] = boxes
    if draft.saved:  # the game is named by a digest, because its id is its key
        pile_cards = sorted(holding.codes)
        fields["saved"] = {
            "game": fingerprint(draft.saved.game),
            "entry": draft.saved.entry,
            "pile": pile_cards,
        }
    return fields if boxes else None


def _relabelled(line: _Line, opened: "OpenDraft") -> _Line | None:
    cards = _cards_in(opened, Path(line["photo"]).stem)
    return cards and {field: value for field, value in line.items() if field != "boxes"} | cards


def _corrected(line: _Line, game: Game) -> _Line | None:
    """Players may have been renamed or swapped, so the photo's pile is the one with most of its cards."""
    saved, was = line["saved"], Counter(line["saved"]["pile"])
    now = max(
        map(Counter, _piles_of(game, saved["entry"])), key=lambda pile: (pile & was).total(), default=None
    )
    if now == was:
        return line
    if now is None or Counter(line["cards"]) != was or 2 * (now & was).total() <= was.total():
        return None
    cards, gone, come = sorted(now.elements()), list((was - now).elements()), list((now - was).elements())
    revised: _Line = line | {"cards": cards, "saved": saved | {"pile": cards}}
    boxes = revised.pop("boxes", None)
    # Only where one card took the place of one other is it known which box that is.
    if boxes and len(gone) == len(come) == 1 and was[gone[0]] == 1:
        revised["boxes"] = [box | {"card": come[0]} if box["card"] == gone[0] else box for box in boxes]
    return revised


def _piles_of(game: Game, entry: int) -> list[Sequence[str]]:
    bookings = (each for each in game.bookings if each.number == entry and not each.undone)
    rounds = (booking.entry.round for booking in bookings if isinstance(booking.entry, PlayedRound))
    return [player.cards for round in rounds for player in round.players if player.cards]
