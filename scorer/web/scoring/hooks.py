"""What the other parts of the app may do with a round, and hear of it."""

import io
from dataclasses import dataclass

import numpy as np
from blinker import Namespace
from flask import current_app, request
from PIL import Image

from scorer.problems import Refusal
from scorer.vision.detections import Detection, FoundCard
from scorer.web.scoring import pictures, store
from scorer.web.scoring.checks import warnings_of
from scorer.web.scoring.draft import Draft, Shot
from scorer.web.scoring.pile_edits import PileEditor
from scorer.web.scoring.sitting import Sitting, editing

LAST_ROUND_COOKIE = "round"

photos_checked = Namespace().signal(
    "photos-checked", doc="Sent by the app, with `photos`: a list of CheckedPhoto."
)


@dataclass(frozen=True)
class CheckedPhoto:
    """A photo of a pile with no doubt left. `detection` has the corrected cards, in pixels of `jpeg`."""

    id: str
    jpeg: bytes
    detection: Detection
    added: tuple[str, ...]  # tapped into the pile, so that they have no place in a photo
    only_photo: bool
    deck: str | None


def last_round() -> tuple[str, Draft] | None:
    """The round outside a game that this browser last worked on."""
    draft_id = request.cookies.get(LAST_ROUND_COOKIE, "")
    try:
        return draft_id, store.load(draft_id)
    except Refusal:
        return None


def new_round() -> str:
    """A blank round with this browser's last players and rules. Gives its draft's id."""
    last = last_round()
    return store.create(last[1].at_same_table() if last else Draft())


def add_reading(
    draft_id: str,
    seat: int,
    detection: Detection,
    pixels: np.ndarray,
    key: str | None = None,
    replace: bool = False,
) -> str:
    """Put a read picture into a pile, once for each `key`. Gives the URL at which to check it."""
    with editing(draft_id) as sitting:
        if not sitting.draft.is_repeat(key):
            shot = PileEditor(sitting, seat).add_photo(detection, replacing=replace)
            pictures.keep(shot.id, pixels)
    return f"{sitting.url}#seat-{seat}"


def announce_checked_photos(sitting: Sitting) -> None:
    if sitting.draft.sample or sitting.draft.ending != "stop" or not photos_checked.receivers:
        return
    photos = []
    for seat, holding in sitting.holdings.items():
        if any(held.unsure for held in holding.cards) or any(warnings_of(sitting, seat)):
            continue
        for shot in sitting.draft.seats[seat].pile.shots:
            if jpeg := pictures.jpeg_of(shot.id):
                photos.append(_checked(sitting, seat, shot, jpeg))
    if photos:
        photos_checked.send(current_app._get_current_object(), photos=photos)  # type: ignore[attr-defined]


def _checked(sitting: Sitting, seat: int, shot: Shot, jpeg: bytes) -> CheckedPhoto:
    pile = sitting.draft.seats[seat].pile
    width, height = Image.open(io.BytesIO(jpeg)).size
    named = {seen.key: held.code for held in sitting.holdings[seat].cards for seen in held.sightings}
    cards = []
    for number, card in enumerate(shot.cards):
        if not card.removed:
            corners = tuple((x * width / shot.width, y * height / shot.height) for x, y in card.corners)
            code = named.get(f"{shot.id}.{number}") or card.as_found().card
            cards.append(FoundCard(code, 1.0, True, corners))
    detection = Detection(shot.id, width, height, tuple(cards))
    return CheckedPhoto(
        shot.id, jpeg, detection, tuple(pile.tapped), len(pile.shots) == 1, sitting.draft.deck
    )
