"""Gives a round another deck, and reads its photos again as that deck's cards."""

import math
from contextlib import suppress
from dataclasses import replace

from scorer.app import pictures, table_photo
from scorer.app.clients import Client
from scorer.app.draft import Sighting, new_id
from scorer.app.rounds import OpenDraft, change, open_draft
from scorer.app.services import Services
from scorer.cards import JOKERS
from scorer.problems import Refusal
from scorer.vision.detections import Detection, FoundCard, centre_of

_SAME_PLACE = 0.25  # of a card's diagonal
# A live camera learnt these from its frames, and no reading of its one picture would give them again.
_FROM_FRAMES = {"cards-dropped", "cut-off", "far-apart", "glare", "on-the-line", "open-end", "unsteady"}


def use_deck(services: Services, draft_id: str, deck_key: str, client: Client) -> None:
    """Makes this the deck of the round, and of its game. A round that was saved meanwhile stays as it is."""
    draft = open_draft(services, draft_id).draft
    if draft.game:
        services.evenings.choose_deck(draft.game.game, deck_key)
    if not draft.saved:
        change(services, draft_id, lambda opened: setattr(opened.draft, "deck", deck_key), client, None)


def read_photos_again(services: Services, draft_id: str, client: Client) -> int:
    """Gives the number of photos that could not be read again, such as those from before a restart."""
    draft = open_draft(services, draft_id).draft
    in_use = dict.fromkeys(photo for seat in draft.seats for photo in seat.pile.photos if not draft.saved)
    unread = len(in_use)
    for photo in in_use:
        with suppress(Refusal):  # the reader may be busy, and the first reading then stands
            unread -= _read_again(services, draft_id, photo, client)
    return unread


def _read_again(services: Services, draft_id: str, photo: str, client: Client) -> bool:
    draft, copy = open_draft(services, draft_id).draft, services.pictures.get(photo)
    if copy is None or (old := draft.photos.get(photo)) is None:
        return False
    deck = services.decks.open_if_present(draft.deck)
    with services.photos.turn() as vision:
        # At the first reading's size, the corners of both readings can be compared.
        opened_copy = replace(vision.open_photo(copy.jpeg, old.photo), width=old.width, height=old.height)
        new = vision.reader.read(opened_copy, deck, table=bool(draft.table and draft.table.photo == photo))
        close_ups = pictures.close_ups(vision, new, opened_copy.pixels)
    if not new.cards:
        return False
    if not copy.as_taken:
        told = [warning for warning in old.warnings if warning.code in _FROM_FRAMES]
        fresh = [each for each in new.warnings if all(each.code != other.code for other in told)]
        new = replace(new, warnings=(*told, *fresh))
    successor = new_id()
    services.pictures.put(successor, copy)

    def succeed(opened: OpenDraft) -> None:
        if photo in opened.draft.photos and not opened.draft.saved:
            opened.draft.photos[successor] = new
            opened.draft.close_ups |= {f"{successor}.{index}": jpeg for index, jpeg in close_ups.items()}
            for seat, sightings in _carried_over(opened, photo, successor).items():
                opened.pile(seat).swap_photo(photo, successor, sightings)
            table_photo.follow_reading(opened.draft, photo, successor)

    change(services, draft_id, succeed, client, None)
    return True


def _carried_over(opened: OpenDraft, photo: str, successor: str) -> dict[int, list[Sighting]]:
    """Gives each new card to the pile that had the card in its place, with what a person said of that."""
    draft = opened.draft
    old, new = draft.photos[photo], draft.photos[successor]
    piles = {seat: draft.seats[seat].pile for seat in draft.playing if photo in draft.seats[seat].pile.photos}
    taken = {s.index: (seat, s) for seat, pile in piles.items() for s in pile.sightings if s.photo == photo}
    carried: dict[int, list[Sighting]] = {seat: [] for seat in piles}
    for index, card in enumerate(new.cards):
        nearest, same = _nearest(card, old)
        sighting = Sighting(photo=successor, index=index)
        if nearest in taken:
            seat, earlier = taken[nearest]
            # The deck knows better than a person who only let a guess stand, or gave a false joker its value.
            corrected = earlier.confirmed not in (old.cards[nearest].card, *JOKERS)
            if same and (corrected or not card.sure):
                sighting.confirmed = earlier.confirmed
            carried[seat].append(sighting)
        elif not same and len(piles) == 1 and not old.piles:  # it only lies beside a card that was removed
            carried[next(iter(piles))].append(sighting)
    return carried


def _nearest(card: FoundCard, photo: Detection) -> tuple[int, bool]:
    """Gives the index of the photo's nearest card, and whether that lies in the same place."""
    gaps = [math.dist(centre_of(card.corners), centre_of(other.corners)) for other in photo.cards]
    return gaps.index(min(gaps)), min(gaps) < _SAME_PLACE * math.dist(card.corners[0], card.corners[2])
