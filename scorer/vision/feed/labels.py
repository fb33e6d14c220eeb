"""Fits the followed cards to one deck, and holds their names still from frame to frame."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from scorer.cards import CODES, COPIES
from scorer.vision.detections import FoundCard
from scorer.vision.feed.tracks import Track
from scorer.vision.fitting import chances_of, doubted, fit_to_deck, found_card

_LEAD = 1.5  # how much likelier than the shown name another must be, to take its place
_NEVER_CERTAIN = 0.9999  # a confidence of 1 would say that a person confirmed the card


@dataclass(frozen=True)
class Labels:
    """`cards` are by track number. `clashes` are codes that were read too often, each with one such track."""

    cards: dict[int, FoundCard]
    clashes: dict[str, Track]

    def following(self, tracks: Sequence[Track]) -> "Labels":
        """The labels for the next frame."""
        fit = fit_to_deck([_card(track) for track in tracks])
        names = Counter(card.card for card in fit.cards)
        cards = {}
        for track, card in zip(tracks, fit.cards, strict=True):
            shown = self.cards[track.number].card if track.number in self.cards else card.card
            chances = chances_of(card)
            if names[shown] < COPIES[shown] and card.confidence < _LEAD * chances.get(shown, 0):
                names.update({shown: 1, card.card: -1} if shown != card.card else {})
                held = found_card(chances, card.corners, shown)
                card = held if card.sure or not held.sure else doubted(held)
            cards[track.number] = card
        return Labels(cards, {code: tracks[indices[-1]] for code, indices in fit.clashes.items()})


def _card(track: Track) -> FoundCard:
    chances = dict(zip(CODES, (track.chances * _NEVER_CERTAIN).tolist(), strict=True))
    card = found_card(chances, tuple(map(tuple, track.corners.tolist())))
    return card if track.solid else doubted(card)
