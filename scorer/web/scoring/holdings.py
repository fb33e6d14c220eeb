"""The cards that each player of a draft holds: their photos fitted to one deck, and what was tapped in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scorer.cards import sort_cards
from scorer.problems import Problem
from scorer.vision.detections import Corners, Detection, FoundCard
from scorer.vision.fitting import is_confirmed
from scorer.vision.piles import PileCard, fit_round
from scorer.web.scoring.draft import Draft, Shot, ShotCard


class Sighting(NamedTuple):
    """One card of one photo."""

    shot: Shot
    number: int

    @property
    def card(self) -> ShotCard:
        return self.shot.cards[self.number]

    @property
    def key(self) -> str:
        return f"{self.shot.id}.{self.number}"

    @property
    def place(self) -> "Place":
        return Place(self.shot, self.card.corners)


class Place(NamedTuple):
    shot: Shot
    corners: Corners


@dataclass(frozen=True)
class Held:
    """A card in a pile. One that was tapped in has no sightings, and its code is its key."""

    code: str
    found: FoundCard | None = None
    sightings: tuple[Sighting, ...] = ()
    may_repeat: Sighting | None = None  # a card of another photo, which this may be

    @property
    def key(self) -> str:
        return self.sightings[0].key if self.sightings else self.code

    @property
    def place(self) -> Place | None:
        return self.sightings[0].place if self.sightings else None

    @property
    def unsure(self) -> bool:
        return self.found is not None and not self.found.sure

    @property
    def certain(self) -> bool:
        """Whether a person, and not the reader, named it."""
        return self.found is None or is_confirmed(self.found)


@dataclass(frozen=True)
class Holding:
    cards: tuple[Held, ...] = ()
    warnings: tuple[Problem, ...] = ()

    @property
    def codes(self) -> tuple[str, ...]:
        return sort_cards(held.code for held in self.cards)

    def find(self, key: str) -> Held | None:
        return next(
            (held for held in self.cards if key in (held.key, *(seen.key for seen in held.sightings))), None
        )


def holdings(draft: Draft) -> dict[int, Holding]:
    """For each seat that plays."""
    names = draft.names()
    piles = {seat: draft.seats[seat].pile for seat in draft.playing}
    seen = {seat: [_counted(shot) for shot in pile.shots] for seat, pile in piles.items()}
    photos = {names[seat]: list(map(_detection, pile.shots, seen[seat])) for seat, pile in piles.items()}
    read = fit_round(photos, taken=[code for pile in piles.values() for code in pile.tapped])
    return {
        seat: Holding(
            (*(_held(card, seen[seat]) for card in read[names[seat]].cards), *map(Held, pile.tapped)),
            read[names[seat]].warnings,
        )
        for seat, pile in piles.items()
    }


def _counted(shot: Shot) -> list[Sighting]:
    return [
        Sighting(shot, number)
        for number, card in enumerate(shot.cards)
        if not (card.removed or card.seen_twice)
    ]


def _detection(shot: Shot, sightings: Sequence[Sighting]) -> Detection:
    return Detection(shot.id, shot.width, shot.height, tuple(seen.card.as_found() for seen in sightings))


def _held(card: PileCard, seen: Sequence[Sequence[Sighting]]) -> Held:
    sightings = tuple(seen[photo][index] for photo, index in card.places)
    answered = any(sighting.card.seen_twice is False for sighting in sightings)
    twin = seen[card.maybe_repeat[0]][card.maybe_repeat[1]] if card.maybe_repeat and not answered else None
    return Held(card.found.card, card.found, sightings, twin)
