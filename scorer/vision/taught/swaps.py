"""Finds months and cards that the namer takes to be in each other's places."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from scorer.cards import CODES, DECK, month_of
from scorer.problems import N_, Problem
from scorer.vision.assignment import assign
from scorer.vision.taught.layout import PLACES, LaidCard

_MONTH = 4  # cards
_OF_MONTH = np.array([[month_of(code) == month for month in range(1, 13)] for code in CODES])
_FAMILIAR = 0.6  # the share of cards that the namer knows, from which its word counts for more
_SURE_MONTH, _SURE_CARD, _SURE_OF_STRANGE_ART = 0.55, 0.7, 0.93

_MONTHS = N_("Months {names} seem to be in each other's places.")
_CARDS = N_("The cards {names} seem to be in each other's places.")


@dataclass(frozen=True)
class Swap:
    """`moves` says for each card, by its number as laid, whose place it seems to belong in."""

    moves: dict[int, int]
    problem: Problem

    @property
    def of_months(self) -> bool:
        return self.problem.template == _MONTHS

    def mended(self, codes: Sequence[str]) -> list[str]:
        return [codes[self.moves.get(index, index)] for index in range(len(codes))]


def find_swaps(cards: Sequence[LaidCard]) -> list[Swap]:
    """Months first. The swaps of cards are those that remain once the months are put right."""
    chances = np.array([card.chances for card in cards])
    swaps, places = [], np.arange(len(DECK))
    by_month = (chances @ _OF_MONTH).reshape(-1, _MONTH, 12).mean(axis=1)
    for cycle in _cycles(by_month, _SURE_MONTH):
        moves = {a * _MONTH + card: b * _MONTH + card for a, b in cycle.items() for card in range(_MONTH)}
        places[list(moves)] = list(moves.values())
        swaps.append(_swap(moves, _MONTHS, [str(month + 1) for month in sorted(cycle)]))
    by_card = chances[:, PLACES[places]]
    familiar = by_card.diagonal().mean() > _FAMILIAR
    for cycle in _cycles(by_card, _SURE_CARD if familiar else _SURE_OF_STRANGE_ART):
        swaps.append(_swap(cycle, _CARDS, [DECK[places[index]] for index in sorted(cycle)]))
    return swaps


def _swap(moves: dict[int, int], template: str, names: Sequence[str]) -> Swap:
    return Swap(moves, Problem("cards-swapped", template, {"names": ", ".join(names)}))


def _cycles(chances: np.ndarray, sure: float) -> Iterator[dict[int, int]]:
    """The rings of moves in the likeliest order of all, where the namer is sure of them."""
    reluctance = 0.5 * (1 - np.eye(len(chances)))
    targets = assign(reluctance - np.log(chances + 0.02)).tolist()
    moves = {index: target for index, target in enumerate(targets) if index != target}
    while moves:
        cycle, index = {}, min(moves)
        while index in moves:
            cycle[index] = moves.pop(index)
            index = cycle[index]
        there, here = chances[list(cycle), list(cycle.values())], chances[list(cycle), list(cycle)]
        if there.mean() >= sure and (here < there).all():
            yield cycle
