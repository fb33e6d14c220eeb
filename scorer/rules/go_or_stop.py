"""The facts behind "Go or Stop?". It gives no advice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from scorer.cards.names import card_name
from scorer.problems import N_, Problem, Refusal, Translate
from scorer.rules.asking import piles_needed, questions_among
from scorer.rules.deck_checks import cards_named, left_in_deck
from scorer.rules.hands import HANDS, SETS, count_pile, hands_in
from scorer.rules.outcomes import Outcome, outcomes
from scorer.rules.round import Player, Round
from scorer.rules.round_checks import call_problems

_GWANG = HANDS["five-gwang"].example

_WHO_DECIDES = N_("Say who must choose between Go and Stop.")
_REACHED = N_("{name} has reached the goal of {goal}. Hand points: {points}.")
_NOT_REACHED = N_("{name} cannot stop yet: the goal is {goal}. Hand points: {points}.")
_AFTER_A_GO = N_("After a Go, stopping takes more points than at that Go.")
_STOP_NOW = {
    "chips": N_("Chips for stopping now: {amount}."),
    "points": N_("Points for stopping now: {amount}."),
}
_AFTER_GO = {
    "chips": N_("Chips after one more Go and one more point: {amount}."),
    "points": N_("Points after one more Go and one more point: {amount}."),
}
_RANGE = N_("{least} to {most}, depending on the other piles")
_NEAR = N_("{name} is one card from {hand}: {cards}.")
_OR = N_(" or ")


class Amounts(NamedTuple):
    """The two are equal unless a pile that matters is missing."""

    least: int
    most: int

    def text(self, translate: Translate) -> str:
        return str(self.least) if self.least == self.most else translate(_RANGE).format(**self._asdict())


@dataclass(frozen=True)
class NearSet:
    """Any one of `needs` completes the hand."""

    player: str
    hand: str
    needs: tuple[str, ...]

    def to_json(self, translate: Translate = N_) -> dict[str, Any]:
        name = translate(HANDS[self.hand].name)
        cards = translate(_OR).join(card_name(code, translate) for code in self.needs)
        text = translate(_NEAR).format(name=self.player, hand=name, cards=cards)
        return {
            "player": self.player,
            "hand": self.hand,
            "name": name,
            "needs": list(self.needs),
            "text": text,
        }


@dataclass(frozen=True)
class Outlook:
    player: str
    mode: str
    go: int
    hand_points: int
    goal: int
    stop_now: Amounts
    after_go: Amounts
    near_sets: tuple[NearSet, ...]

    @property
    def reached(self) -> bool:
        return self.hand_points >= self.goal

    def facts(self, translate: Translate = N_) -> list[str]:
        goal = translate(_REACHED if self.reached else _NOT_REACHED)
        facts = [goal.format(name=self.player, points=self.hand_points, goal=self.goal)]
        if self.reached:
            facts += [translate(_AFTER_A_GO)] if self.go else []
            facts.append(translate(_STOP_NOW[self.mode]).format(amount=self.stop_now.text(translate)))
            facts.append(translate(_AFTER_GO[self.mode]).format(amount=self.after_go.text(translate)))
        return facts

    def to_json(self, translate: Translate = N_) -> dict[str, Any]:
        return {
            "player": self.player,
            "hand_points": self.hand_points,
            "goal": self.goal,
            "reached": self.reached,
            "stop_now": self.stop_now._asdict(),
            "after_go": self.after_go._asdict(),
            "facts": self.facts(translate),
            "near_sets": [near.to_json(translate) for near in self.near_sets],
        }


def outlook(round: Round) -> Outlook:
    """For the round's `winner`, as the player who must decide. Only that player's pile is needed."""
    if round.winner is None:
        raise Refusal(Problem("winner-needed", _WHO_DECIDES))
    round = round.model_copy(update={"ending": "stop"})
    if problems := list(call_problems(round)):
        raise Refusal(*problems)
    player = round.player(round.winner)
    now = outcomes(round)
    if not now:
        raise Refusal(*piles_needed(questions_among(round, now)))
    later = outcomes(round.with_player(player.name, go=player.go + 1), extra_points=1)
    return Outlook(
        player=player.name,
        mode=round.mode,
        go=player.go,
        hand_points=now[0].hand_points,
        goal=round.rule("goal"),
        stop_now=_gains(player, now),
        after_go=_gains(player, later),
        near_sets=tuple(near for each in round.players for near in _near_sets(each, round)),
    )


def _gains(player: Player, possible: Sequence[Outcome]) -> Amounts:
    gains = [outcome.settlement.totals[player.name] for outcome in possible]
    return Amounts(min(gains), max(gains))


def _near_sets(player: Player, round: Round) -> Iterator[NearSet]:
    """A set is blocked once its last card lies in another pile."""
    cards = player.cards or ()
    captured = {code for each in round.players for code in cards_named(each)}
    gwang = [code for code in cards if code in _GWANG]
    completing: dict[str, list[str]] = {}
    for code in _GWANG:
        if code not in captured and left_in_deck(round, "gwang") > 0:
            for hand in hands_in(count_pile([*gwang, code]), round.rules):
                completing.setdefault(hand, []).append(code)
    for hand, members in SETS.items():
        lacking = [code for code in members if code not in cards]
        if len(lacking) == 1 and lacking[0] not in captured and left_in_deck(round, HANDS[hand].kind) > 0:
            completing[hand] = lacking
    for hand, needs in completing.items():
        yield NearSet(player.name, hand, tuple(needs))
