"""What a photo was read as. These records are plain, so a draft can store them and no NumPy is needed."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from scorer.problems import N_, Problem, Translate

Corners = tuple[tuple[float, float], ...]
Indices = tuple[int, ...]  # into the cards of a detection

# These warnings are about which pile a card belongs to, so no single pile inherits them.
SPLIT_WARNINGS = ("several-piles", "unsure-split", "one-pile")


@dataclass(frozen=True)
class Alternative:
    card: str
    confidence: float


@dataclass(frozen=True)
class FoundCard:
    """One card of a photo.

    `corners` outline the showing part, in pixels of the photo as a person sees it.
    `look` is a thumbnail in ASCII, by which `looks.recall` knows the card again.
    """

    card: str
    confidence: float
    sure: bool
    corners: Corners
    alternatives: tuple[Alternative, ...] = ()
    look: str = ""

    @property
    def chances(self) -> dict[str, float]:
        """The chance of each name. What they lack of 1 is the chance of another name, or of no card."""
        return {**{other.card: other.confidence for other in self.alternatives}, self.card: self.confidence}

    @property
    def confirmed(self) -> bool:
        """Whether a person named the card, so that nothing may rename it."""
        return self.confidence == 1 and not self.alternatives

    def confirmed_as(self, code: str) -> "FoundCard":
        return replace(self, card=code, confidence=1.0, sure=True, alternatives=())

    def to_json(self) -> dict[str, Any]:
        return {
            "card": self.card,
            "confidence": round(self.confidence, 4),
            "sure": self.sure,
            "corners": [[round(x), round(y)] for x, y in self.corners],
            "alternatives": [
                {"card": other.card, "confidence": round(other.confidence, 4)} for other in self.alternatives
            ],
        }


@dataclass(frozen=True)
class KnownCard:
    """A card that a person named earlier in a game, with the look that it had."""

    card: str
    look: str


@dataclass(frozen=True)
class Detection:
    """The cards of one photo. A warning about one place in it has `corners` among its details.

    A photo of a whole table, or one with the warning `several-piles`, is split. `piles` then go clockwise
    from the one nearest the camera, and `field` holds the cards that belong to nobody. Each of `groups`
    holds cards that touch, which one tap moves together.
    """

    photo: str
    width: int
    height: int
    cards: tuple[FoundCard, ...]
    warnings: tuple[Problem, ...] = ()
    piles: tuple[Indices, ...] = ()
    field: Indices = ()
    groups: tuple[Indices, ...] = ()

    def moved(self, indices: Iterable[int], pile: int | None) -> "Detection":
        """Move cards to a pile, or to the field for None. The number after the last pile starts a new one.

        A pile that is emptied keeps its number.
        """
        moving = set(indices)
        if not moving <= set(range(len(self.cards))) or pile not in (None, *range(len(self.piles) + 1)):
            raise IndexError("The photo has no such card or pile.")

        def after(held: Indices, receives: bool) -> Indices:
            return tuple(sorted({*held, *moving} if receives else set(held) - moving))

        piles = (*self.piles, ()) if pile == len(self.piles) else self.piles
        return replace(
            self,
            piles=tuple(after(held, number == pile) for number, held in enumerate(piles)),
            field=after(self.field, pile is None),
        )

    def part(self, indices: Sequence[int]) -> "Detection":
        """These cards as a photo of their own, with the warnings that concern them."""
        warnings = tuple(
            warning
            for warning in self.warnings
            if warning.code not in SPLIT_WARNINGS and self._concerns(warning, indices)
        )
        return Detection(self.photo, self.width, self.height, tuple(self.cards[i] for i in indices), warnings)

    def _concerns(self, warning: Problem, indices: Sequence[int]) -> bool:
        """A warning with a place concerns the card that lies nearest to it."""
        if not (self.cards and warning.details.get("corners")):
            return True
        place = centre_of(warning.details["corners"])
        distances = [math.dist(place, centre_of(card.corners)) for card in self.cards]
        return distances.index(min(distances)) in indices

    def to_json(self, translate: Translate = N_, table: bool = False) -> dict[str, Any]:
        """With `table`, the split is given even where there is no card to split."""
        split = {
            "piles": [list(pile) for pile in self.piles],
            "field": list(self.field),
            "groups": [list(group) for group in self.groups],
        }
        return {
            "photo": self.photo,
            "width": self.width,
            "height": self.height,
            "cards": [card.to_json() for card in self.cards],
            **(split if table or self.groups else {}),
            "warnings": [warning.to_json(translate) for warning in self.warnings],
        }


def centre_of(corners: Sequence[Sequence[float]]) -> tuple[float, float]:
    count = max(len(corners), 1)
    return sum(x for x, _ in corners) / count, sum(y for _, y in corners) / count
