"""Where to draw on a photo: an outline and a tag for each card, and close-ups."""

import math
from dataclasses import dataclass, field

from flask import url_for

from scorer.cards import JOKERS, pi_value
from scorer.cards.names import kind_name
from scorer.vision.detections import Corners
from scorer.web.language import gettext
from scorer.web.scoring import pictures
from scorer.web.scoring.draft import Shot
from scorer.web.scoring.holdings import Held, Place
from scorer.web.scoring.sitting import Sitting

# The room that a photo has on a small phone, in CSS pixels. Tags are sized to be read there.
_SHOWN_WIDTH, _SHOWN_HEIGHT = 334, 416
_TAG_SCALE = 1.15
_SMALLEST_TAG = 0.75


@dataclass(frozen=True)
class Mark:
    outline: str
    state: str  # "sure", "unsure", or "repeat" for a card that another photo counts
    label: str
    x: int
    y: int
    width: float
    scale: float
    opens: str | None


@dataclass
class MarkedPhoto:
    id: str
    url: str
    width: int
    height: int
    kept: bool  # the browser may still have a picture that the server has not
    marks: list[Mark] = field(default_factory=list)
    warned: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class CloseUp:
    photo: MarkedPhoto
    box: str
    outline: str


def marked_photo(sitting: Sitting, seat: int, shot: Shot) -> MarkedPhoto:
    photo = _photo(sitting, shot)
    for held in sitting.holdings[seat].cards:
        for sighting in held.sightings:
            if sighting.shot is shot:
                state = "unsure" if held.unsure else "sure" if sighting.key == held.key else "repeat"
                opens = f"/{seat}/cards/{held.key}"
                photo.marks.append(_mark(sighting.place, state, _labels(held, state), opens))
    photo.marks += [
        _mark(Place(shot, card.corners), "repeat", ["="], None) for card in shot.cards if card.seen_twice
    ]
    accepted = sitting.draft.seats[seat].pile.accepted
    for number, warning in enumerate(shot.warnings):
        if warning.corners and shot.warning_key(number) not in accepted:
            photo.warned.append(_outline(warning.corners))
    return photo


def close_up(place: Place, sitting: Sitting) -> CloseUp:
    x, y = _centre(place.corners)
    reach = 1.2 * max((max(abs(px - x), abs(py - y)) for px, py in place.corners), default=1)
    box = f"{x - reach:.0f} {y - reach:.0f} {2 * reach:.0f} {2 * reach:.0f}"
    return CloseUp(_photo(sitting, place.shot), box, _outline(place.corners))


def _photo(sitting: Sitting, shot: Shot) -> MarkedPhoto:
    url = url_for("scoring_piles.picture", draft_id=sitting.id, shot_id=shot.id)
    return MarkedPhoto(shot.id, url, shot.width, shot.height, pictures.picture_of(shot.id) is not None)


def _labels(held: Held, state: str) -> list[str]:
    """From the fullest to the shortest. The kind is what scores, and what a glance can check."""
    if state == "repeat":
        return ["="]
    kind = f"+{pi_value(held.code)}" if held.code in JOKERS else kind_name(held.code, gettext)
    return [f"{kind}?", "?"] if state == "unsure" else [kind, kind[0] if kind.isalpha() else kind]


def _mark(place: Place, state: str, labels: list[str], opens: str | None) -> Mark:
    shot, corners = place
    scale = _TAG_SCALE * max(shot.width / _SHOWN_WIDTH, shot.height / _SHOWN_HEIGHT)
    room = min(map(math.dist, corners, corners[1:]), default=0) / scale
    label = next((label for label in labels if _tag_width(label) * _SMALLEST_TAG <= room * 1.1), labels[-1])
    scale *= min(1, max(_SMALLEST_TAG, room / _tag_width(label)))
    x, y = _centre(corners)
    return Mark(
        _outline(corners), state, label, round(x), round(y), _tag_width(label), round(scale, 2), opens
    )


def _tag_width(label: str) -> float:
    return max(14, 6 + sum(3 if letter in " ilt" else 6.5 if letter.isascii() else 10 for letter in label))


def _centre(corners: Corners) -> tuple[float, float]:
    count = max(len(corners), 1)
    return sum(x for x, _ in corners) / count, sum(y for _, y in corners) / count


def _outline(corners: Corners) -> str:
    return " ".join(f"{x:.0f},{y:.0f}" for x, y in corners)
