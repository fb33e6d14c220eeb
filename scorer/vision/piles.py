"""Joins each player's photos into a pile, and fits all piles of a round to one deck."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from scorer.cards import COPIES
from scorer.problems import N_, Problem
from scorer.vision.boxes import sides
from scorer.vision.detections import Detection, FoundCard
from scorer.vision.fitting import fit_to_deck, is_confirmed

Place = tuple[int, int]  # a photo of the pile, and a card of that photo


@dataclass(frozen=True)
class PileCard:
    """`repeats` are other sightings of this card. `maybe_repeat` may be one too: ask the player."""

    found: FoundCard
    photo: int
    index: int
    repeats: tuple[Place, ...] = ()
    maybe_repeat: Place | None = None

    @property
    def places(self) -> tuple[Place, ...]:
        return ((self.photo, self.index), *self.repeats)


@dataclass(frozen=True)
class ReadPile:
    """`warnings` are those of joining and fitting. Each photo's own stay with its detection."""

    cards: tuple[PileCard, ...]
    warnings: tuple[Problem, ...] = ()


def fit_round(photos: Mapping[str, Sequence[Detection]], taken: Iterable[str] = ()) -> dict[str, ReadPile]:
    """Each player's pile. `taken` are cards known to be elsewhere, such as those that were tapped in."""
    piles = {player: _join(player, detections) for player, detections in photos.items()}
    owned = [(player, card) for player, pile in piles.items() for card in pile.cards]
    fit = fit_to_deck([card.found for _, card in owned], taken)
    template = N_(
        "{card} was read more often in this round than the deck has it. Check it in {player}'s pile."
    )
    fitted = {}
    for player, pile in piles.items():
        mine = [index for index, (owner, _) in enumerate(owned) if owner == player]
        clashes = [
            Problem("seen-twice", template, {"card": code, "player": player})
            for code, indices in fit.clashes.items()
            if set(indices) & set(mine)
        ]
        cards = tuple(replace(owned[index][1], found=fit.cards[index]) for index in mine)
        fitted[player] = ReadPile(cards, (*pile.warnings, *clashes))
    return fitted


def _join(player: str, photos: Sequence[Detection]) -> ReadPile:
    pile: list[PileCard] = []
    warnings = []
    for number, photo in enumerate(photos):
        same, apart = _by_position(pile, photos, number)
        earlier = range(len(pile))
        counts = Counter(card.found.card for card in pile)
        counts.update(card.card for index, card in enumerate(photo.cards) if index not in same)
        for index, card in enumerate(photo.cards):
            twins = [i for i in earlier if pile[i].found.card == card.card and i not in same.values()]
            if index not in same and twins and counts[card.card] > COPIES[card.card]:
                same[index] = twins[0]
                counts[card.card] -= 1
                if not (card.sure and pile[twins[0]].found.sure):
                    template = N_(
                        "{card} seems to be in two of {player}'s photos, and was counted once. Check it."
                    )
                    warnings.append(Problem("counted-once", template, {"card": card.card, "player": player}))
            if index in same:
                pile[same[index]] = _seen_again(pile[same[index]], PileCard(card, number, index))
                continue
            asked = {other.maybe_repeat for other in pile[len(earlier) :]}
            doubts = [
                pile[i].places[0] for i in twins if (index, i) not in apart and pile[i].places[0] not in asked
            ]
            pile.append(PileCard(card, number, index, maybe_repeat=doubts[0] if doubts else None))
    return ReadPile(tuple(pile), tuple(warnings))


def _seen_again(card: PileCard, sighting: PileCard) -> PileCard:
    """The card, as its better sighting shows it."""
    best, other = sorted(
        (card, sighting), key=lambda seen: (not is_confirmed(seen.found), not seen.found.sure)
    )
    return replace(best, repeats=(*best.repeats, *other.places), maybe_repeat=card.maybe_repeat)


def _by_position(
    pile: Sequence[PileCard], photos: Sequence[Detection], number: int
) -> tuple[dict[int, int], set[tuple[int, int]]]:
    """Which cards of a photo lie where a card of the pile does, and which pairs surely lie apart."""
    same: dict[int, int] = {}
    apart: set[tuple[int, int]] = set()
    photo = photos[number]
    for before, earlier in enumerate(photos[:number]):
        motion = _motion(photo, earlier)
        if motion is None:
            continue
        owners = {
            index: at for at, card in enumerate(pile) for seen_in, index in card.places if seen_in == before
        }
        moved = cv2.transform(_centres(photo)[None], motion)[0]
        distances = np.linalg.norm(moved[:, None] - _centres(earlier), axis=2) / _widths(earlier)
        for index, other in zip(
            *np.unravel_index(np.argsort(distances, axis=None), distances.shape), strict=True
        ):
            new, old, pair = photo.cards[index], earlier.cards[other], (int(index), owners[int(other)])
            near = 0.6 if new.card == old.card else 0 if new.sure and old.sure else 0.3
            if distances[index, other] < near and pair[0] not in same and pair[1] not in same.values():
                same[pair[0]] = pair[1]
            elif distances[index, other] > 2 and not _inside(moved[index], earlier):
                apart.add(pair)
    return same, apart


def _motion(source: Detection, target: Detection) -> np.ndarray | None:
    """The turn, zoom and shift between two photos, from the one-of-a-kind cards that both show."""
    pairs = [
        (i, j)
        for i, first in enumerate(source.cards)
        for j, second in enumerate(target.cards)
        if first.card == second.card and COPIES[first.card] == 1 and first.sure and second.sure
    ]
    if len(pairs) < 2:
        return None
    starts, ends = _centres(source)[[i for i, _ in pairs]], _centres(target)[[j for _, j in pairs]]
    slack = 0.5 * float(np.median(_widths(target)))
    motion, agreeing = cv2.estimateAffinePartial2D(starts, ends, ransacReprojThreshold=slack)
    # Cards that disagree were moved between the photos, and then position tells nothing.
    return motion if motion is not None and np.isfinite(motion).all() and agreeing.mean() > 0.7 else None


def _corners(photo: Detection) -> np.ndarray:
    return np.array([card.corners or ((0, 0),) * 4 for card in photo.cards], np.float32).reshape(-1, 4, 2)


def _centres(photo: Detection) -> np.ndarray:
    return _corners(photo).mean(axis=1)


def _widths(photo: Detection) -> np.ndarray:
    return np.maximum(np.minimum(*sides(_corners(photo))), 1)


def _inside(point: np.ndarray, photo: Detection) -> bool:
    return bool(0 <= point[0] <= photo.width and 0 <= point[1] <= photo.height)
