"""A deck file holds a deck's name and faces as JSON, both in the data folder and as an export.

It holds nothing that a model computed, so it outlives the models. Importing this loads no NumPy.
"""

import base64
import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from scorer.cards import COPIES, DECK, JOKERS, pi_value
from scorer.inputs.json_text import decode_json
from scorer.inputs.typed_text import is_invisible, tidy_line
from scorer.limits import DECK_BYTES, NAME_LENGTH
from scorer.problems import N_, Problem, Refusal

FORMAT, VERSION = "gostop-scorer-deck", 1
FACE_SIZE = (160, 248)
_FIELDS = {"version": int, "name": str, "faces": list}
_JPEG_START = b"\xff\xd8"
UNVALUED_JOKER = "joker"  # nobody has said what it is worth
MOST_JOKERS = sum(COPIES[joker] for joker in JOKERS)

_NOT_A_DECK = N_("This file is not a deck that was exported from the scorer.")
_NEWER = N_("This deck was saved by a newer scorer. Update the scorer to use it.")
_BAD_FIELD = N_("The field “{field}” of this deck is missing, or has the wrong kind of value.")
_BAD_FACE = N_("Picture {number} of this deck is damaged. Export or teach the deck again.")
_WRONG_CARDS = N_("This deck lacks cards, or has too many of them: {cards}.")


@dataclass(frozen=True)
class Face:
    card: str  # a code, or UNVALUED_JOKER
    jpeg: bytes

    @property
    def is_joker(self) -> bool:
        return self.card not in DECK


@dataclass(frozen=True)
class DeckFile:
    """`faces` are in the order of the layout: the 48 cards of `DECK`, then the jokers."""

    name: str
    faces: tuple[Face, ...]

    @property
    def jokers(self) -> tuple[Face, ...]:
        return self.faces[len(DECK) :]

    def to_bytes(self) -> bytes:
        faces = [{"card": face.card, "jpeg": base64.b64encode(face.jpeg).decode()} for face in self.faces]
        document = {"format": FORMAT, "version": VERSION, "name": self.name, "faces": faces}
        return json.dumps(document, ensure_ascii=False, indent=1).encode() + b"\n"

    @classmethod
    def from_bytes(cls, data: bytes) -> "DeckFile":
        """Checks all but the pictures themselves, which `face_pictures` does."""
        document = _document(data)
        faces = [_face(number, entry) for number, entry in enumerate(document["faces"], 1)]
        _check_cards(faces)
        faces.sort(key=lambda face: len(DECK) if face.is_joker else DECK.index(face.card))
        return cls(tidy_name(document["name"], stored=True), tuple(faces))


def joker_values(cards: Iterable[str]) -> str:
    """Lists the values as in "2, ?, 3"."""
    return ", ".join("?" if card == UNVALUED_JOKER else str(pi_value(card)) for card in cards)


def _document(data: bytes) -> dict[str, Any]:
    try:
        document = decode_json(data, DECK_BYTES)
    except Refusal as refusal:
        raise Refusal(Problem("bad-deck", _NOT_A_DECK), *refusal.problems) from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise _bad_deck(_NOT_A_DECK)
    version = document.get("version")
    if type(version) is int and version > VERSION:
        raise Refusal(Problem("deck-newer", _NEWER))
    for field, kind in _FIELDS.items():
        if type(document.get(field)) is not kind or (kind is int and document[field] < 1):
            raise _bad_deck(_BAD_FIELD, field=field)
    return document


def _face(number: int, entry: Any) -> Face:
    try:
        face = Face(entry["card"], base64.b64decode(entry["jpeg"], validate=True))
    except (KeyError, TypeError, ValueError):
        raise bad_face(number) from None
    if face.card not in (*COPIES, UNVALUED_JOKER) or not face.jpeg.startswith(_JPEG_START):
        raise bad_face(number)
    return face


def _check_cards(faces: list[Face]) -> None:
    held = Counter(face.card for face in faces)
    wrong = [code for code in dict.fromkeys(DECK) if held[code] != COPIES[code]]
    wrong += [joker for joker in JOKERS if held[joker] > COPIES[joker]]
    if not wrong and len(faces) > len(DECK) + MOST_JOKERS:
        wrong = [UNVALUED_JOKER]
    if wrong:
        raise _bad_deck(_WRONG_CARDS, cards=", ".join(wrong))


def bad_face(number: int) -> Refusal:
    return _bad_deck(_BAD_FACE, number=number)


def _bad_deck(template: str, **values: object) -> Refusal:
    return Refusal(Problem("bad-deck", template, values))


def tidy_name(text: str, stored: bool = False) -> str:
    """A name that shows nothing is refused, unless it is `stored` already."""
    name = tidy_line(text, NAME_LENGTH)
    if not name or (is_invisible(name) and not stored):
        template = N_("A deck's name needs 1 to {limit} characters, and no control characters.")
        raise Refusal(Problem("bad-deck-name", template, {"limit": NAME_LENGTH}))
    return name


def file_name_of(name: str) -> str:
    """Names a download of the deck. A deck's own name is never used as a path."""
    return "-".join(["deck", *re.findall(r"\w+", name)]) + ".json"
