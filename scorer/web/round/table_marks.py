"""Says how to draw a photo of several piles: each pile's tint and label, and the part to show."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scorer.app import seating, table_photo
from scorer.app.pictures import Box
from scorer.app.rounds import OpenDraft
from scorer.vision.detections import Corners, Detection, centre_of
from scorer.web.round.marks import picture_url, points_text

_MARGIN = 0.1  # of the longer side of what the cards cover, which leaves room for the labels
_LETTERS_ACROSS = 17
_LONGEST_LABEL = 12


class TablePile(NamedTuple):
    """`number` counts from 0. The `seat` is None until somebody has said whose the pile is."""

    number: int
    cards: Sequence[int]
    points: int
    seat: int | None = None


@dataclass(frozen=True)
class Tint:
    """A tint covers one card. Its `pile` is None on the field."""

    index: int
    code: str
    pile: int | None
    points: str
    drawing: str  # a transform that lays the card's drawing in its place, from the unit square
    marked: bool


class Label(NamedTuple):
    pile: int
    text: str
    x: int
    y: int
    anchor: str


@dataclass(frozen=True)
class TintedPhoto:
    """`url` is None once the picture is no longer kept, and the cards are then drawn."""

    url: str | None
    width: int
    height: int
    box: Box
    tints: list[Tint]
    labels: list[Label]
    letter: int  # the labels' height


def table_piles(opened: OpenDraft) -> list[TablePile]:
    draft = opened.draft
    table, points = table_photo.table_of(draft), seating.points_of_piles(draft)
    is_seated = table_photo.is_seated(draft)
    return [
        TablePile(
            number,
            table_photo.cards_in(pile, table.photo),
            points[number],
            table.owners[number] if is_seated and table.only_said in (None, number) else None,
        )
        for number, pile in enumerate(table_photo.piles_of(draft))
    ]


def card_codes(opened: OpenDraft, photo: str) -> list[str]:
    """Return the name of each card of a photo, as it now counts."""
    codes = [card.card for card in opened.draft.photos[photo].cards]
    for holding in opened.holdings.values():
        for held in holding.cards:
            for seen in held.sightings:
                if seen.photo == photo:
                    codes[seen.index] = held.code
    return codes


def tinted_photo(
    opened: OpenDraft,
    photo: str,
    piles: Sequence[TablePile],
    marked: Collection[int] = (),
    around: Collection[int] = (),
    whole: bool = False,
) -> TintedPhoto:
    """It shows the `whole` photo, or the part `around` some cards without labels, or else all the cards."""
    found = opened.draft.photos[photo]
    holder = {index: pile.number for pile in piles for index in pile.cards}
    tints = [
        Tint(index, code, holder.get(index), points_text(card.corners), _laid(card.corners), index in marked)
        for index, (card, code) in enumerate(zip(found.cards, card_codes(opened, photo), strict=True))
    ]
    box = _covering(found, around or range(len(found.cards)))
    margin = round(max(box.width, box.height) * (4 * _MARGIN if len(around) == 1 else _MARGIN))
    box = Box(box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin)
    box = Box(0, 0, found.width, found.height) if whole else box
    letter = max(box.width, box.height) // _LETTERS_ACROSS
    labels = [_label(opened, found, pile, box, letter) for pile in piles if pile.cards and not around]
    return TintedPhoto(picture_url(opened, photo), found.width, found.height, box, tints, labels, letter)


def _covering(found: Detection, cards: Collection[int]) -> Box:
    xs, ys = zip(*(corner for index in cards for corner in found.cards[index].corners), strict=True)
    return Box(round(min(xs)), round(min(ys)), round(max(xs) - min(xs)), round(max(ys) - min(ys)))


def _label(opened: OpenDraft, found: Detection, pile: TablePile, view: Box, letter: int) -> Label:
    """A label stands above or below its pile, on the side away from the middle, so that it hides no card."""
    name = "" if pile.seat is None else opened.names[pile.seat]
    name = name if len(name) <= _LONGEST_LABEL else f"{name[: _LONGEST_LABEL - 1]}…"
    box = _covering(found, pile.cards)
    is_low = box.y + box.height / 2 > view.y + view.height / 2
    y = box.y + box.height + letter if is_low else box.y - letter // 3
    y = min(max(y, view.y + letter), view.y + view.height - letter // 4)
    third = min(2, max(0, 3 * (box.x + box.width // 2 - view.x) // max(view.width, 1)))
    x = box.x + third * box.width // 2
    return Label(pile.number, f"{pile.number + 1} {name}".strip(), x, y, ("start", "middle", "end")[third])


def _laid(corners: Corners) -> str:
    first, second, *_, last = corners
    across, down = sorted(
        ((x - first[0], y - first[1]) for x, y in (second, last)), key=lambda v: math.hypot(*v)
    )
    if across[0] * down[1] < across[1] * down[0]:  # it would be a mirror image
        across = (-across[0], -across[1])
    x, y = centre_of(corners)
    origin = (x - (across[0] + down[0]) / 2, y - (across[1] + down[1]) / 2)
    return f"matrix({' '.join(f'{value:.0f}' for value in (*across, *down, *origin))})"
