"""What a person can do with a photo of several piles: lay it on the round, move its cards, and hand them out.

A table photo's piles are `loose`, and count for nobody, until a person has said whose they are.
"""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain
from typing import Literal

from scorer.app.draft import Draft, Pile, Sighting, TablePhoto, Undo
from scorer.problems import N_, Problem, Refusal
from scorer.vision.detections import Detection, FoundCard, centre_of

Trouble = Literal["too-many", "too-few", "unsure-split"]

TABLE_CHANGED = Problem("round-changed", N_("The photo of the table has just changed. Look at it again."))

_NO_CARDS = Problem(
    "no-cards", N_("No cards were found. Photograph the table from above, with every pile face up.")
)
_LEFT_OUT = Problem(
    "left-out", N_("Only the outlined cards are counted. Add any others that are this pile's.")
)
SAME_PILE = 0.6  # the share of its cards that a pile must have in common with a player's, to be theirs


def lay(draft: Draft, photo: str, camera: str = "") -> None:
    """Make one of the draft's photos its table photo. A retake's piles go to those who had the same cards."""
    found, earlier = draft.photos[photo], draft.table
    if not found.cards:
        raise Refusal(_NO_CARDS)
    piles = [_pile_of(photo, indices) for indices in found.piles]
    owners = _owners_by_cards(draft, piles) if is_seated(draft) else None
    for seat in draft.seats:
        if earlier and earlier.photo in seat.pile.photos:
            seat.undo, seat.pile = Undo(pile=seat.pile, photo=photo, lost=False), Pile()
    replaced = earlier and earlier.model_copy(update={"replaced": None})
    draft.table = TablePhoto(photo=photo, loose=piles, camera=camera, replaced=replaced)
    draft.way, draft.ending = "table", "stop"
    if earlier and owners:
        hand_out(draft, owners, None if earlier.only_said is None else _said_again(earlier, owners))


def take_back(draft: Draft, photo: str) -> None:
    """Leave the round as if this table photo had never arrived."""
    table = draft.table
    if table and table.replaced and table.replaced.photo == photo:
        table.replaced = None
    if table is None or table.photo != photo:
        return
    for seat in draft.seats:
        if seat.undo and seat.undo.photo == photo:
            seat.pile, seat.undo = seat.undo.pile, None
        else:
            _set_cards(seat.pile, photo, [])
    draft.table = table.replaced
    draft.way = "table" if draft.table else "piles"


def follow_reading(draft: Draft, old: str, new: str) -> None:
    """The table photo was read again. Its cards have stayed with their owners, so the split is settled."""
    if draft.table and draft.table.photo == old and draft.table.owners:
        draft.table.photo = new
        draft.accept(trouble_key(draft.table, "unsure-split"))


def is_seated(draft: Draft) -> bool:
    """Say whether the table photo's piles are with those who now play."""
    return draft.table is not None and sorted(draft.table.owners) == draft.playing


def piles_of(draft: Draft) -> list[Pile]:
    """Return the table photo's piles, and an empty one for each player whose pile it lacks."""
    table = table_of(draft)
    piles = [draft.seats[seat].pile for seat in table.owners] or list(table.loose)
    while len(piles) > len(draft.playing) and not all(pile.given for pile in piles):
        piles.remove(next(pile for pile in piles if not pile.given))
    return piles + [Pile() for _ in draft.playing[len(piles) :]]


def table_of(draft: Draft, photo: str | None = None) -> TablePhoto:
    """`photo` is the one that a person saw, which another phone may have replaced since."""
    if draft.table is None or photo not in (None, draft.table.photo):
        raise Refusal(TABLE_CHANGED)
    return draft.table


def cards_in(pile: Pile, photo: str) -> list[int]:
    return [seen.index for seen in pile.sightings if seen.photo == photo]


def codes_in(draft: Draft, pile: Pile) -> list[str]:
    """Return a pile's cards as they were read or corrected, before they are fitted to one deck."""
    read = [seen.confirmed or draft.photos[seen.photo].cards[seen.index].card for seen in pile.sightings]
    return read + pile.tapped


def trouble(draft: Draft) -> Trouble | None:
    """Return what is wrong with the table photo's split, unless a person has looked into it."""
    table, piles = table_of(draft), piles_of(draft)
    if len(piles) > len(draft.playing):
        return "too-many"
    lacks_a_pile = not is_seated(draft) and not all(pile.given for pile in piles)
    if lacks_a_pile and trouble_key(table, "too-few") not in draft.accepted:
        return "too-few"
    if disputed(draft) and trouble_key(table, "unsure-split") not in draft.accepted:
        return "unsure-split"
    return None


def trouble_key(table: TablePhoto, trouble: Trouble) -> str:
    return f"{table.photo}.{trouble}"


def disputed(draft: Draft) -> list[int]:
    """Return the cards of the table photo that may well belong elsewhere."""
    warnings = draft.photos[table_of(draft).photo].warnings
    return [index for each in warnings if each.code == "unsure-split" for index in each.details["cards"]]


def move(draft: Draft, cards: Collection[int], target: int | None) -> None:
    """Move cards of the table photo to the pile with this number, or to the field for None."""
    table, piles = table_of(draft), _loosened(draft)
    count = len(draft.photos[table.photo].cards)
    if target not in (None, *range(len(piles))) or not all(0 <= index < count for index in cards):
        raise Refusal(TABLE_CHANGED)
    said = {seen.index: seen for pile in piles for seen in pile.sightings if seen.photo == table.photo}
    for number, pile in enumerate(piles):
        held = set(cards_in(pile, table.photo))
        after = held | set(cards) if number == target else held - set(cards)
        if after != held:
            sightings = [
                said.get(index) or Sighting(photo=table.photo, index=index) for index in sorted(after)
            ]
            _set_cards(pile, table.photo, sightings)
            if table.owners:
                draft.seats[table.owners[number]].undo = None  # putting that pile back would lose this move


def hand_out(draft: Draft, owners: Sequence[int], only_said: int | None = None) -> None:
    """Give each pile to the seat at its place in `owners`. See `TablePhoto` for `only_said`."""
    table, piles = table_of(draft), _loosened(draft)
    if sorted(owners) != draft.playing or len(piles) != len(owners):
        raise Refusal(TABLE_CHANGED)
    if table.owners and list(owners) != table.owners:
        draft.answers = {}
    for number, pile in zip(owners, piles, strict=True):
        seat = draft.seats[number]
        if table.owners and seat.pile is not pile:
            seat.pile, seat.undo = pile, None
        elif not table.owners and pile.given:  # whoever has no pile in the photo keeps what they gave
            seat.undo = Undo(pile=seat.pile, photo=table.photo) if seat.pile.given else seat.undo
            seat.pile = pile
    table.loose, table.owners, table.only_said = [], list(owners), only_said
    draft.way = "table"


def _loosened(draft: Draft) -> list[Pile]:
    """Return the piles to change. They are taken from their owners if the players have changed since."""
    table, piles = table_of(draft), piles_of(draft)
    if not is_seated(draft):
        for seat in table.owners:
            draft.seats[seat].pile, draft.seats[seat].undo = Pile(), None
        table.loose, table.owners, table.only_said = piles, [], None
    return piles


def _pile_of(photo: str, cards: Sequence[int]) -> Pile:
    return Pile(photos=[photo], sightings=[Sighting(photo=photo, index=index) for index in cards])


def _set_cards(pile: Pile, photo: str, sightings: list[Sighting]) -> None:
    """A pile that has no card left of a photo lets go of it, and so never passes for an empty pile."""
    pile.sightings = [seen for seen in pile.sightings if seen.photo != photo] + sightings
    if sightings:
        pile.photos, pile.counts, pile.empty = list(dict.fromkeys([*pile.photos, photo])), None, False
    else:
        pile.photos = [each for each in pile.photos if each != photo]
        pile.maybe_retakes = [each for each in pile.maybe_retakes if each in pile.photos[1:]]


def _owners_by_cards(draft: Draft, piles: Sequence[Pile]) -> list[int] | None:
    held = {seat: Counter(codes_in(draft, draft.seats[seat].pile)) for seat in draft.playing}
    owners = [
        seat
        for cards in (Counter(codes_in(draft, pile)) for pile in piles)
        for seat, theirs in held.items()
        if (cards & theirs).total() >= SAME_PILE * max(cards.total(), theirs.total())
    ]
    return owners if len(owners) == len(piles) and sorted(owners) == draft.playing else None


def _said_again(earlier: TablePhoto, owners: list[int]) -> int:
    """Return the number that the one pile whose owner was said has in the new photo."""
    return owners.index(earlier.owners[earlier.only_said or 0])


def crowded_photo(draft: Draft) -> tuple[int, str] | None:
    """Return the seat and the id of the first photo that was given for one pile, and shows several."""
    for seat in draft.playing:
        pile = draft.seats[seat].pile
        for photo in pile.photos:
            for key, warning in warnings_on(draft, pile, photo).items():
                if (
                    warning.code == "several-piles"
                    and draft.photos[photo].piles
                    and key not in draft.accepted
                ):
                    return seat, photo
    return None


def keep_one_pile(draft: Draft, seat: int, photo: str, number: int) -> None:
    """Of a photo that shows several piles, count only the one with this number."""
    holder = draft.seats[seat]
    if photo not in holder.pile.photos or number >= len(draft.photos[photo].piles):
        raise Refusal(TABLE_CHANGED)
    found = draft.photos[photo]
    if set(cards_in(holder.pile, photo)) == set(own := found.piles[number]):
        return
    holder.undo = Undo(pile=holder.pile.model_copy(deep=True))
    said = {seen.index: seen for seen in holder.pile.sightings if seen.photo == photo}
    _set_cards(holder.pile, photo, [said.get(index) or Sighting(photo=photo, index=index) for index in own])
    # With no whole table, the count of months cannot tell whether a card beside the pile is the field's.
    if _LEFT_OUT not in found.warnings and any(_nearest_owned(found, index) in own for index in found.field):
        draft.photos[photo] = replace(found, warnings=(*found.warnings, _LEFT_OUT))


def _nearest_owned(found: Detection, index: int) -> int:
    centres = [centre_of(card.corners) for card in found.cards]
    return min(chain(*found.piles), key=lambda other: math.dist(centres[index], centres[other]))


def take_as_table(draft: Draft, seat: int, photo: str) -> None:
    """Take a photo that was given for one pile as the photo of the whole table."""
    holder = draft.seats[seat]
    if draft.table and draft.table.photo == photo:
        return
    if photo not in holder.pile.photos or not draft.photos[photo].piles:
        raise Refusal(TABLE_CHANGED)
    _set_cards(holder.pile, photo, [])
    holder.undo = None
    lay(draft, photo)


def warnings_on(draft: Draft, pile: Pile, photo: str) -> dict[str, Problem]:
    """Return the warnings of a photo that concern this pile, by the keys with which they are accepted."""
    found, cards = draft.photos[photo], set(cards_in(pile, photo))
    is_table = draft.table is not None and draft.table.photo == photo
    parts = sum(not cards.isdisjoint(part) for part in (*found.piles, found.field))
    own = found.part(sorted(cards)).warnings if is_table or parts == 1 else found.warnings
    return {
        f"{photo}.w{number}": warning
        for number, warning in enumerate(found.warnings)
        if warning in own or any(_may_hide(warning, found.cards[index]) for index in cards)
    }


def _may_hide(warning: Problem, card: FoundCard) -> bool:
    """A hand or a shadow may hide this card's neighbours, even if its middle lies nearer to the field."""
    if warning.code not in ("covered", "shadow") or not (corners := warning.details.get("corners")):
        return False
    middle = centre_of(corners)
    reach = max(math.dist(middle, corner) for corner in corners) + math.dist(*card.corners[::2]) / 2
    return math.dist(middle, centre_of(card.corners)) < reach
