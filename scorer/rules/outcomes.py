"""Chooses each reading by what is paid, once for every way that the piles not given may be."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

from scorer.rules import sums
from scorer.rules.hands import Tally, hands_in
from scorer.rules.payout import Payment
from scorer.rules.piles import (
    PileReading,
    Standing,
    baks_of,
    exempts_empty_piles,
    possible_standings,
    readings_of,
    standing_of,
)
from scorer.rules.round import Player, Round
from scorer.rules.sums import Debt, Lines
from scorer.rules.wording import Phrase


class Settlement(NamedTuple):
    score: Lines
    payments: Sequence[Payment]
    logged: Lines
    totals: dict[str, int]
    baks: dict[str, tuple[str, ...]]


class LoserReading(NamedTuple):
    standing: Standing
    as_pi: tuple[str, ...] = ()


class Outcome(NamedTuple):
    """A stop, settled for one state of the losers' piles."""

    winner: PileReading
    losers: dict[str, LoserReading]
    hands: dict[str, int]
    hand_points: int
    settlement: Settlement


def settle(round: Round, score: Lines, debts: Mapping[str, Debt]) -> Settlement:
    assert round.winner is not None
    go = sums.go_bak(round, debts)
    totals = {player.name: 0 for player in round.players}
    baks = {
        name: () if debt.exempt else (*debt.baks, *["go-bak"] * (name in go.callers))
        for name, debt in debts.items()
    }
    if round.mode == "points":
        logged = sums.logged_points(round, score, debts, go)
        return Settlement(score, (), logged, totals | {round.winner: logged[-1].value}, baks)
    payments = sums.payments(round, round.winner, score, debts, go)
    for payment in payments:
        totals[payment.payer] -= payment.chips
        totals[payment.payee] += payment.chips
    return Settlement(score, payments, (), totals, baks)


def outcomes(round: Round, extra_points: int = 0) -> list[Outcome]:
    """All that a stop may come to, the fewest baks first. Empty while the winner's pile is not known."""
    winner = round.player(round.winner)
    readings = readings_of(winner, round.rules)
    if not readings:
        return []
    states = [_states(loser, round, readings) for loser in round.losers]
    return [_best_for_winner(round, winner, readings, state, extra_points) for state in product(*states)]


def _states(loser: Player, round: Round, winner: Sequence[PileReading]) -> list[list[LoserReading]]:
    """For each thing that the pile may be, the readings that its owner chooses among."""
    if readings := readings_of(loser, round.rules):
        return [[LoserReading(standing_of(reading.tally), reading.as_pi) for reading in readings]]
    return [[LoserReading(standing)] for standing in possible_standings(loser, round, winner)]


def _best_for_winner(
    round: Round,
    winner: Player,
    readings: Sequence[PileReading],
    state: Sequence[Sequence[LoserReading]],
    extra_points: int,
) -> Outcome:
    candidates = []
    seats = list(zip(round.losers, state, strict=True))
    for reading in readings:
        pile = reading.tally
        hands = hands_in(pile, round.rules)
        points = sum(hands.values()) + extra_points
        losers, debts = {}, {}
        for loser, choices in seats:
            losers[loser.name] = _best_for_loser(choices, pile, round)
            debts[loser.name] = _debt(loser, losers[loser.name].standing, pile, round)
        settlement = settle(round, sums.score_after_stop(round, winner, pile, points), debts)
        candidates.append(Outcome(reading, losers, hands, points, settlement))
    goal = round.rule("goal")
    # `max` keeps the first of equals, so a tie goes to yul.
    return max(candidates, key=lambda each: (each.hand_points >= goal, each.settlement.totals[winner.name]))


def _best_for_loser(choices: Sequence[LoserReading], winner: Tally, round: Round) -> LoserReading:
    if len(choices) == 1:
        return choices[0]
    return min(choices, key=lambda each: len(baks_of(each.standing, winner, round)))


def _debt(loser: Player, standing: Standing, winner: Tally, round: Round) -> Debt:
    baks = {bak: Phrase(bak, {"name": loser.name}) for bak in baks_of(standing, winner, round)}
    if "pi-bak" in baks:
        values: dict[str, int | str] = {"name": loser.name, "safe": round.rule("pi_bak_max") + 1}
        if loser.knows_pi:
            baks["pi-bak"] = Phrase("pi-bak", values | {"count": standing.pi})
        else:
            baks["pi-bak"] = Phrase("pi-bak-certain", values)
    return Debt(baks, exempt=not standing.has_cards and exempts_empty_piles(round))
