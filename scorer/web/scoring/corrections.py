"""Keeps the photos that players have checked, where the host has asked for that."""

import io

from flask import current_app
from PIL import Image

from scorer.vision.corrections import Corrections
from scorer.vision.detections import Detection, FoundCard
from scorer.web.context import services
from scorer.web.scoring import pictures
from scorer.web.scoring.checks import warnings_of
from scorer.web.scoring.draft import Shot
from scorer.web.scoring.holdings import Holding
from scorer.web.scoring.sitting import Sitting


def keep_checked_photos(sitting: Sitting) -> None:
    """Those of each pile that has no doubt left."""
    draft = sitting.draft
    if not services().settings.keep_corrections or draft.sample or draft.ending != "stop":
        return
    try:
        for seat, holding in sitting.holdings.items():
            if not (any(held.unsure for held in holding.cards) or any(warnings_of(sitting, seat))):
                _keep_pile(sitting, seat)
    except OSError as error:  # a full disk must not hold up the receipt
        current_app.logger.warning("A checked photo could not be kept: %s", error)


def _keep_pile(sitting: Sitting, seat: int) -> None:
    corrections, pile = Corrections(current_app.config["DATA_DIR"]), sitting.draft.seats[seat].pile
    for shot in pile.shots:
        if pile.tapped and len(pile.shots) > 1:  # nobody knows which photo shows the added cards
            corrections.forget(shot.id)
        elif (picture := pictures.picture_of(shot.id)) and picture.as_taken:
            corrected = _corrected(shot, sitting.holdings[seat], picture.jpeg)
            corrections.keep(shot.id, picture.jpeg, corrected, pile.tapped, sitting.draft.deck)


def _corrected(shot: Shot, holding: Holding, jpeg: bytes) -> Detection:
    """The photo's cards as they now stand, in the pixels of `jpeg`."""
    width, height = Image.open(io.BytesIO(jpeg)).size
    named = {seen.key: held.code for held in holding.cards for seen in held.sightings}
    cards = []
    for number, card in enumerate(shot.cards):
        if not card.removed:
            corners = tuple((x * width / shot.width, y * height / shot.height) for x, y in card.corners)
            code = named.get(f"{shot.id}.{number}") or card.as_found().card
            cards.append(FoundCard(code, 1.0, True, corners))
    return Detection(shot.id, width, height, tuple(cards))
