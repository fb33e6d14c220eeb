"""A round in, a payout out."""

from collections.abc import Iterator, Mapping
from typing import Any

from scorer.cards import CUP, kind_of
from scorer.problems import N_, Problem, Refusal
from scorer.rules import sums
from scorer.rules.asking import piles_needed, questions, questions_among
from scorer.rules.hands import HANDS, SETS, cards_of_hand
from scorer.rules.outcomes import Outcome, Settlement, outcomes, settle
from scorer.rules.parsing import Examined, examine_round
from scorer.rules.payout import Payout, ScoredHand
from scorer.rules.piles import FLEXIBLE_CARDS, baks_of, exempts_empty_piles
from scorer.rules.round import ENDINGS_WITHOUT_WINNER, Counts, Round, nagari_after
from scorer.rules.wording import Phrase

MAX_AMOUNT = 10**15  # browsers and spreadsheets still hold this exactly
_TOO_LARGE = N_("The payout is too large to be real. Check the Go, the shakes, the nagari and the stake.")


def score_round(round: Round | Any) -> Payout:
    """The payout of a round, given as JSON or from `parse_round`. Raises Refusal with all its problems."""
    if not isinstance(round, Round):
        examined = examine_round(round)
        if examined.round is None or examined.problems:
            raise Refusal(*all_problems(examined))
        round = examined.round
    if round.ending in ENDINGS_WITHOUT_WINNER:
        carry = round.rules.carry(nagari_after(round.nagari, round.ending))
        totals = {player.name: 0 for player in round.players}
        note = Phrase(f"ended-{round.ending}", {"carry": carry})
        return Payout(None, round.ending, round.mode, totals, piles=_piles(round), notes=(note,))
    if round.ending != "stop":
        debts = {loser.name: sums.Debt({}) for loser in round.losers}
        return _payout(round, settle(round, sums.score_without_hands(round), debts))
    possible = outcomes(round)
    if asked := questions_among(round, possible):
        raise Refusal(*piles_needed(asked))
    return _payout_after_stop(round, possible[0])


def all_problems(examined: Examined) -> list[Problem]:
    """The round's faults, and with them the piles that it will turn out to need."""
    if examined.round is None or not examined.payable:
        return list(examined.problems)
    given = examined.faulty | {player.name for player in examined.round.players if player.photos}
    # The order of the calls may be among the faults. It decides who pays, not which piles are needed.
    round = examined.round.model_copy(update={"go_order": [loser.name for loser in examined.round.losers]})
    asked = [question for question in questions(round) if question.player not in given]
    return [*examined.problems, *piles_needed(asked)]


def _piles(round: Round) -> dict[str, tuple[str, ...]]:
    return {player.name: player.cards for player in round.players if player.cards is not None}


def _payout(round: Round, settlement: Settlement, **of_a_stop: Any) -> Payout:
    if max(settlement.score[-1].value, *settlement.totals.values()) > MAX_AMOUNT:
        raise Refusal(Problem("payout-too-large", _TOO_LARGE))
    return Payout(
        winner=round.winner,
        ending=round.ending,
        mode=round.mode,
        totals=settlement.totals,
        score=settlement.score[-1].value,
        lines=settlement.score,
        payments=tuple(settlement.payments),
        logged=settlement.logged,
        baks=settlement.baks,
        piles=_piles(round),
        **of_a_stop,
    )


def _payout_after_stop(round: Round, outcome: Outcome) -> Payout:
    cards = round.player(round.winner).cards or ()
    pile, as_pi = outcome.winner
    hands = tuple(
        ScoredHand(
            hand,
            points,
            len(SETS[hand]) if hand in SETS else getattr(pile, HANDS[hand].kind),
            cards_of_hand(hand, cards, as_pi),
        )
        for hand, points in outcome.hands.items()
    )
    readings = _readings(round, outcome)
    return _payout(
        round,
        outcome.settlement,
        hands=hands,
        hand_points=outcome.hand_points,
        readings=readings,
        notes=tuple(_notes(round, outcome, readings)),
        warnings=tuple(_warnings(round, outcome)),
    )


def _readings(round: Round, outcome: Outcome) -> dict[str, dict[str, str]]:
    """How the cup counted for its holder, and the bridge where the rules give a choice."""
    readings: dict[str, dict[str, str]] = {}
    for player in round.players:
        as_pi = outcome.losers.get(player.name, outcome.winner).as_pi
        for key, card in FLEXIBLE_CARDS.items():
            if card in (player.cards or ()) and (card == CUP or round.rules.bridge == "either"):
                readings.setdefault(player.name, {})[key] = "pi" if card in as_pi else "yul"
    return readings


def _notes(round: Round, outcome: Outcome, readings: Mapping[str, Mapping[str, str]]) -> Iterator[Phrase]:
    for name, reading in readings.items():
        for key, kind in reading.items():
            yield Phrase(f"{key}-{kind}", {"name": name})
    for loser in round.losers:
        standing = outcome.losers[loser.name].standing
        if not standing.has_cards and exempts_empty_piles(round):
            yield Phrase("empty-pile", {"name": loser.name})
        elif standing.pi == 0 and loser.knows_pi and round.rules.pi_bak_zero_exempt:
            with_one = baks_of(standing._replace(pi=1), outcome.winner.tally, round)
            if "pi-bak" in with_one:
                yield Phrase("no-pi", {"name": loser.name})


def _warnings(round: Round, outcome: Outcome) -> Iterator[Phrase]:
    winner, goal = round.player(round.winner), round.rule("goal")
    if outcome.hand_points < goal:
        yield Phrase("below-goal", {"name": winner.name, "points": outcome.hand_points, "goal": goal})
    if winner.counts and _hides_a_set(winner.counts):
        yield Phrase("set-missing", {"name": winner.name})
    for player in round.players:
        for key, card in FLEXIBLE_CARDS.items():
            if getattr(player, key) == "pi" and card not in (player.cards or ()):
                yield Phrase("reading-unused", {"name": player.name, "card": card})


def _hides_a_set(counts: Counts) -> bool:
    """Each set that a pile lacks keeps at least one card of its kind out of the pile."""
    lacking = [kind_of(cards[0]) for name, cards in SETS.items() if name not in counts.sets]
    return counts.yul > 9 - lacking.count("yul") or counts.tti > 10 - lacking.count("tti")
