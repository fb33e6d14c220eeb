"""How much money hangs on each card that may have been misread."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product

from scorer.cards import COPIES, JOKERS, kind_of, pi_value, sort_cards
from scorer.rules.round import Round
from scorer.rules.scenarios import scenarios

_MOST_PAIRS_TRIED = 200

Piles = dict[str, list[str]]
Guess = tuple[int, str | None]  # a doubt's index, and one of its alternatives


@dataclass(frozen=True)
class Doubt:
    """A card in `player`'s pile that may be another. The alternative None is no card at all."""

    player: str
    card: str
    alternatives: Sequence[str | None]
    place: tuple[int, int] | None = None


@dataclass(frozen=True)
class Stake:
    """What hangs on one doubt.

    `changes` is the most that any player's total moves, for each alternative that moves it.
    `together` marks a card that matters only if a second unsure card is wrong as well.
    """

    index: int
    doubt: Doubt
    changes: Mapping[str | None, int]
    together: bool = False

    @property
    def amount(self) -> int:
        return max(self.changes.values(), default=0)


def stakes(round: Round, doubts: Sequence[Doubt]) -> tuple[Stake, ...]:
    """The stake of each doubt, the largest first."""
    trial = _Trial(round, doubts)
    guesses = [(index, other) for index, doubt in enumerate(doubts) for other in doubt.alternatives]
    alone = {guess: trial.change(guess) for guess in guesses}
    # A threshold can take two cards to cross, such as two jokers that are each worth one more.
    quiet = [guess for guess in guesses if not alone[guess] and not _alike(doubts[guess[0]].card, guess[1])]
    quiet.sort(key=lambda guess: doubts[guess[0]].card not in JOKERS)  # the likeliest to be wrong come first
    pairs = [pair for pair in combinations(quiet, 2) if pair[0][0] != pair[1][0]]
    paired = dict.fromkeys(quiet, 0)
    for pair in pairs[:_MOST_PAIRS_TRIED]:
        change = trial.change(*pair)
        paired.update({guess: max(paired[guess], change) for guess in pair})

    found = []
    for index, doubt in enumerate(doubts):
        own, shared = (
            {other: change for (each, other), change in table.items() if each == index and change}
            for table in (alone, paired)
        )
        found.append(Stake(index, doubt, own or shared, together=bool(shared and not own)))
    return tuple(sorted(found, key=lambda stake: (stake.amount == 0, stake.together, -stake.amount)))


def _alike(card: str, other: str | None) -> bool:
    return other is not None and kind_of(card) == "pi" and pi_value(card) == pi_value(other)


class _Trial:
    """Scores the round again with some guesses taken as true."""

    def __init__(self, round: Round, doubts: Sequence[Doubt]) -> None:
        self.round = round
        self.doubts = doubts
        self.as_read = _bounds(round)

    def change(self, *guesses: Guess) -> int:
        most = 0
        for piles in self._piles_if(guesses):
            round = self.round
            for name, cards in piles.items():
                round = round.with_player(name, cards=sort_cards(cards))
            moves = (abs(now - before) for now, before in zip(_bounds(round), self.as_read, strict=True))
            most = max(most, max(moves, default=0))
        return most

    def _piles_if(self, guesses: Sequence[Guess]) -> Iterator[Piles]:
        """A card that the deck has no more of must come from another unsure card, which is then swapped."""
        piles = {player.name: list(player.cards) for player in self.round.players if player.cards is not None}
        if not all(_replace(piles, self.doubts[index], other) for index, other in guesses):
            return
        guessed = {index for index, _ in guesses}
        held = [code for cards in piles.values() for code in cards]
        swaps = [
            [
                (doubt, self.doubts[index].card)
                for each, doubt in enumerate(self.doubts)
                if doubt.card == other and each not in guessed
            ]
            for index, other in guesses
            if other is not None and held.count(other) > COPIES[other]
        ]
        for chosen in product(*swaps):
            swapped = {name: list(cards) for name, cards in piles.items()}
            if all(_replace(swapped, doubt, card) for doubt, card in chosen):
                yield swapped


def _replace(piles: Piles, doubt: Doubt, other: str | None) -> bool:
    cards = piles.get(doubt.player, [])
    if doubt.card not in cards:
        return False
    cards.remove(doubt.card)
    cards += [other] if other else []
    return True


def _bounds(round: Round) -> list[int]:
    """Each player's least and greatest total, which differ only while a pile is missing."""
    possible = scenarios(round, extremes=True) if round.ending == "stop" else []
    columns = zip(*(each.settlement.totals.values() for each in possible), strict=True)
    return [bound for totals in columns for bound in (min(totals), max(totals))]
