"""Says where to draw on a photo: an outline for each card, and the close-up of one place."""

from dataclasses import dataclass

from flask import url_for

from scorer.app.pictures import Box, box_around
from scorer.app.rounds import OpenDraft
from scorer.cards import kind_of
from scorer.vision.detections import Corners
from scorer.web.context import services


@dataclass(frozen=True)
class Outline:
    """Its `style` is a card's kind, "unsure", "warned", or "repeat" for a card that another photo counts."""

    points: str
    style: str
    card: str | None = None  # the key of the card that a tap opens


@dataclass(frozen=True)
class MarkedPhoto:
    """`url` is None once the picture is no longer kept."""

    url: str | None
    width: int
    height: int
    outlines: list[Outline]


@dataclass(frozen=True)
class CloseUp:
    """The picture at `url` covers `covers` of the photo, and `box` is the part to show."""

    url: str
    covers: Box
    box: Box
    points: str


def marked_photo(opened: OpenDraft, seat: int, photo: str) -> MarkedPhoto:
    found, draft = opened.draft.photos[photo], opened.draft
    outlines = []
    for sighting in draft.seats[seat].pile.sightings:
        if sighting.photo == photo:
            held = opened.holdings[seat].find(sighting.key)
            counted = held and held.key == sighting.key
            style = ("unsure" if held.unsure else kind_of(held.code)) if held and counted else "repeat"
            outlines.append(
                Outline(points_text(found.cards[sighting.index].corners), style, held.key if held else None)
            )
    warned = [
        check.problem.details.get("corners") for check in opened.review.warnings if check.photo == photo
    ]
    outlines += [Outline(points_text(corners), "warned") for corners in warned if corners]
    return MarkedPhoto(picture_url(opened, photo), found.width, found.height, outlines)


def close_up(opened: OpenDraft, photo: str, place: int | Corners) -> CloseUp | None:
    """`place` is a card's index, or corners. There is no close-up where no picture of it is kept."""
    found = opened.draft.photos[photo]
    corners = found.cards[place].corners if isinstance(place, int) else place
    box = box_around(corners, found)
    if url := picture_url(opened, photo):
        return CloseUp(url, Box(0, 0, found.width, found.height), box, points_text(corners))
    if jpeg := opened.draft.close_ups.get(f"{photo}.{place}"):
        return CloseUp(f"data:image/jpeg;base64,{jpeg}", box, box, points_text(corners))
    return None


def picture_url(opened: OpenDraft, photo: str) -> str | None:
    return (
        url_for("piles.picture", draft_id=opened.id, photo=photo) if services().pictures.get(photo) else None
    )


def points_text(corners: Corners) -> str:
    return " ".join(f"{x:.0f},{y:.0f}" for x, y in corners)
