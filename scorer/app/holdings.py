"""Works out the cards that each player holds: their photos fitted to one deck, and what was tapped in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from scorer.app.draft import Draft, Pile, Sighting
from scorer.cards import COPIES, sort_cards
from scorer.problems import Problem
from scorer.vision.detections import Detection, FoundCard


@dataclass(frozen=True)
class Held:
    """This is a card in a pile. One that was tapped in has no sightings, and its code is its key."""

    code: str
    found: FoundCard | None = None
    sightings: tuple[Sighting, ...] = ()
    may_repeat: Sighting | None = None  # a card of another photo, which this may be

    @property
    def key(self) -> str:
        return self.sightings[0].key if self.sightings else self.code

    @property
    def unsure(self) -> bool:
        return self.found is not None and not self.found.sure

    @property
    def certain(self) -> bool:
        """A card is certain when a person, and not the reader, named it."""
        return self.found is None or self.found.confirmed


@dataclass(frozen=True)
class Holding:
    """A holding is one player's cards, with the warnings that joining their photos gave."""

    cards: tuple[Held, ...] = ()
    warnings: tuple[Problem, ...] = ()

    @property
    def codes(self) -> tuple[str, ...]:
        return sort_cards(held.code for held in self.cards)

    def has_room_for(self, code: str) -> bool:
        """An unsure card takes no room, since it gives way to one that a person names."""
        return sum(held.code == code and not held.unsure for held in self.cards) < COPIES[code]

    def find(self, key: str) -> Held | None:
        matches = (held for held in self.cards if key in (held.key, *(seen.key for seen in held.sightings)))
        return next(matches, None)


def holdings_of(draft: Draft, names: Sequence[str]) -> dict[int, Holding]:
    """Return the holding of each seat that plays."""
    piles = {seat: draft.seats[seat].pile for seat in draft.playing}
    if not any(pile.photos for pile in piles.values()):
        return {seat: Holding(tuple(map(Held, pile.tapped))) for seat, pile in piles.items()}

    from scorer.vision.piles import fit_round  # it needs NumPy, which a round without photos never waits for

    photos = {names[seat]: photos_of(draft, pile) for seat, pile in piles.items()}
    tapped = [code for pile in piles.values() for code in pile.tapped]
    fitted = fit_round(photos, tapped, whole=all_pictured(draft))
    holdings = {}
    for seat, pile in piles.items():
        seen, read = [_counted(pile, photo) for photo in pile.photos], fitted[names[seat]]
        cards = []
        for card in read.cards:
            sightings = tuple(seen[photo][index] for photo, index in card.places)
            answered = any(sighting.seen_twice is False for sighting in sightings)
            twin = None if answered else card.maybe_repeat
            cards.append(Held(card.found.card, card.found, sightings, twin and seen[twin[0]][twin[1]]))
        holdings[seat] = Holding((*cards, *map(Held, pile.tapped)), read.warnings)
    return holdings


def photos_of(draft: Draft, pile: Pile) -> list[Detection]:
    """Return each photo of a pile with only the cards that the pile counts, named as they now stand."""
    photos = []
    for photo in pile.photos:
        whole, sightings = draft.photos[photo], _counted(pile, photo)
        cards = [(whole.cards[seen.index], seen.confirmed) for seen in sightings]
        named = tuple(card.confirmed_as(code) if code else card for card, code in cards)
        photos.append(replace(whole.part(()), cards=named))
    return photos


def all_pictured(draft: Draft) -> bool:
    """Say whether every pile comes from pictures, so that each month must have an even count."""
    return all(draft.seats[seat].pile.photos for seat in draft.playing)


def _counted(pile: Pile, photo: str) -> list[Sighting]:
    return [seen for seen in pile.sightings if seen.photo == photo and not seen.seen_twice]
