"""The ways a pile can count: the owner's choice of cup and bridge, and what an unseen pile may hold."""

from collections.abc import Collection, Sequence
from itertools import product
from typing import NamedTuple

from scorer.cards import BRIDGE, CUP
from scorer.rules.deck_checks import left_in_deck
from scorer.rules.hands import Tally, hands_in
from scorer.rules.house import HouseRules
from scorer.rules.round import Answers, Player, Round

FLEXIBLE_CARDS = {"cup": CUP, "bridge": BRIDGE}
YUL_FOR_BAK = 7


class PileReading(NamedTuple):
    tally: Tally
    as_pi: tuple[str, ...] = ()


class Standing(NamedTuple):
    """All that a loser's pile can do to a payout. The fields are those of Answers."""

    has_cards: bool
    has_gwang: bool
    has_yul: bool
    pi: int


def readings_of(player: Player, rules: HouseRules) -> list[PileReading]:
    """Every way that the owner may count the pile, yul before pi. Empty if the pile is not known."""
    tally = player.tally()
    if tally is None:
        return []
    choices: list[tuple[str, ...]] = [()]
    for key, card in FLEXIBLE_CARDS.items():
        chosen = getattr(player, key)
        if card in (player.cards or ()) and getattr(rules, key) == "either" and chosen != "yul":
            as_pi = [(*others, card) for others in choices]
            choices = as_pi if chosen == "pi" else choices + as_pi
    return [PileReading(tally.with_yul_as_pi(len(cards)), cards) for cards in choices]


def hand_points(cards: Collection[str], rules: HouseRules) -> int:
    """The most points that these cards make, with nothing known of the other piles."""
    readings = readings_of(Player(name="owner", cards=tuple(cards)), rules)
    return max(sum(hands_in(reading.tally, rules).values()) for reading in readings)


def standing_of(tally: Tally) -> Standing:
    return Standing(
        any((tally.gwang, tally.yul, tally.tti, tally.pi)), tally.gwang > 0, tally.yul > 0, tally.pi
    )


def baks_of(loser: Standing, winner: Tally, round: Round) -> tuple[str, ...]:
    rules = round.rules
    baks = []
    if rules.gwang_bak and winner.gwang >= 3 and not loser.has_gwang:
        baks.append("gwang-bak")
    if rules.pi_bak and winner.pi >= 10 and _short_of_pi(loser.pi, round):
        baks.append("pi-bak")
    if rules.yul_bak == "loser-none" and winner.yul >= YUL_FOR_BAK and not loser.has_yul:
        baks.append("yul-bak")
    return tuple(baks)


def _short_of_pi(pi: int, round: Round) -> bool:
    return pi <= round.rule("pi_bak_max") and not (pi == 0 and round.rules.pi_bak_zero_exempt)


def possible_standings(loser: Player, round: Round, winner: Sequence[PileReading]) -> list[Standing]:
    """What a pile that was not given may be like, the safest first.

    Only what the winner's pile threatens is varied, and only as far as the deck has cards left.
    """
    rules, known = round.rules, loser.answers or Answers()
    empty = Standing(False, False, False, 0)
    if known.has_cards is False:
        return [empty]
    tallies = [reading.tally for reading in winner]

    def any_of(kind: str, answer: bool | None, matters: bool) -> Sequence[bool]:
        if answer is not None:
            return [answer]
        if not matters:
            return [True]
        return [True, False] if left_in_deck(round, kind) > 0 else [False]

    gwang = any_of("gwang", known.has_gwang, rules.gwang_bak and tallies[0].gwang >= 3)
    yul = any_of("yul", known.has_yul, rules.yul_bak == "loser-none" and tallies[0].yul >= YUL_FOR_BAK)
    safe = round.rule("pi_bak_max") + 1
    pi = [safe if known.pi is None else known.pi]
    if known.pi is None and rules.pi_bak and tallies[-1].pi >= 10:
        left = max(0, left_in_deck(round, "pi"))
        pi = sorted(
            {min(safe, left), min(1, left), 0}, key=lambda count: (_short_of_pi(count, round), -count)
        )
    standings = [Standing(True, *facts) for facts in product(gwang, yul, pi)]
    may_be_empty = not (known.has_cards or known.has_gwang or known.has_yul or known.pi)
    return [*standings, empty] if may_be_empty and exempts_empty_piles(round) else standings


def exempts_empty_piles(round: Round) -> bool:
    return round.rules.empty_pile_exempt and round.mode == "chips"
