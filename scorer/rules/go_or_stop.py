"""The facts behind "Go or Stop?": what stopping pays now, and after a Go and each card that can come."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from scorer.cards import KINDS, kind_of, sort_cards
from scorer.cards.names import card_name
from scorer.problems import N_, Problem, Translate
from scorer.rules.asking import Question, in_every_order, questions
from scorer.rules.hands import HANDS, count_pile
from scorer.rules.next_cards import NearSet, near_sets, next_cards
from scorer.rules.parsing import examine_round
from scorer.rules.payout import Line, LineRule, Money, every_line
from scorer.rules.piles import most_points, ways_to_count
from scorer.rules.receipt import for_people
from scorer.rules.round import BAK_TITLES, Bak, Mode, Player, Round
from scorer.rules.scenarios import Scenario, scenarios, settle_as_typed
from scorer.rules.sums import Settlement
from scorer.rules.wording import Phrase

_MOST_CARDS_NAMED = 2
_NO_REASONS: tuple[LineRule, ...] = ("hand-points", "go", "stake")

_WHO_DECIDES = N_("Say who must choose between Go and Stop.")
_CARDS_NEEDED = N_("To see what a Go could bring, give {name}'s cards or counts.")
_STILL_OPEN = N_("Not known yet: {question}")
_REACHED = N_("{name} has reached the goal of {goal}. Hand points: {points}.")
_NOT_REACHED = N_("{name} cannot stop yet: the goal is {goal}. Hand points: {points}.")
_AFTER_A_GO = N_("After a Go, stopping takes more points than at that Go.")
_STOP_NOW: dict[Mode, str] = {
    "chips": N_("Stopping now pays {amount}."),
    "points": N_("Stopping now logs {amount}."),
}
_AFTER_GO = N_("After one more Go and one more card, if the other piles stay as they are:")
_NO_CARD_HELPS = N_("No single card that is left would add a point.")
_RANGE = N_("{least} to {most}")
_WITH_CARD = N_("{card}: {amount}. Hand points: {points}.")
_MAKES = N_("It makes {hand}.")
_PERHAPS = N_("{bak} may come too.")
_ANY_OF_KIND = {"gwang": N_("A gwang"), "yul": N_("A yul"), "tti": N_("A tti")}
_ANY_PI = {1: N_("A pi"), 2: N_("A card worth 2 pi"), 3: N_("A joker worth 3 pi")}
_NEAR = N_("{name} is one card from {hand}: {cards}.")
_NEAR_BY_COUNTS = N_("{name} is one card from {hand}.")
_OR = N_(" or ")


class Amounts(NamedTuple):
    """What the player would get. The two are equal unless a fact that matters is missing."""

    least: int
    most: int

    def text(self, translate: Translate, money: Money | None) -> str:
        least, most = map(money or str, self)
        return least if self.least == self.most else translate(_RANGE).format(least=least, most=most)


@dataclass(frozen=True)
class AfterGo:
    """What a Stop pays after one more Go and any one of `cards`.

    The card makes or grows `hands`. It brings the doublings in `reasons` for certain, and those in
    `perhaps` if piles that were not given are weak. `any_card` is a template that describes all the cards.
    """

    amounts: Amounts
    hand_points: int
    hands: tuple[str, ...]
    reasons: tuple[Phrase, ...]
    perhaps: tuple[Bak, ...]
    any_card: str
    cards: list[str] = field(default_factory=list, compare=False)

    def text(self, translate: Translate = N_, money: Money | None = None) -> str:
        few = len(self.cards) <= _MOST_CARDS_NAMED
        opening = translate(_WITH_CARD).format(
            card=_either(self.cards, translate) if few else translate(self.any_card),
            amount=self.amounts.text(translate, money),
            points=self.hand_points,
        )
        # That a pi adds to the pi goes without saying.
        named = (HANDS[hand].name for hand in self.hands if hand not in KINDS)
        made = [translate(_MAKES).format(hand=translate(name)) for name in named]
        reasons = [f"{reason.message(translate)}." for reason in self.reasons]
        perhaps = [translate(_PERHAPS).format(bak=translate(BAK_TITLES[bak])) for bak in self.perhaps]
        return " ".join([opening, *made, *reasons, *perhaps])


@dataclass(frozen=True)
class Outlook:
    """The facts for the player who must decide. It gives no advice.

    `lacks` has the faults and the open questions that keep an amount from being given, or from being exact.
    Without the player's pile or points, there is nothing else.
    """

    lacks: tuple[Problem | Question, ...]
    player: str | None = None
    mode: Mode = "chips"
    go: int = 0
    goal: int = 0
    hand_points: int | None = None
    stop_now: Amounts | None = None
    after_go: tuple[AfterGo, ...] | None = None
    near_sets: tuple[NearSet, ...] = ()

    @property
    def reached(self) -> bool:
        return self.hand_points is not None and self.hand_points >= self.goal

    def facts(self, translate: Translate = N_, money: Money | None = None) -> list[str]:
        """The sentences that stand above the amounts of `after_go`."""
        if self.stop_now is None:
            return []
        goal = translate(_REACHED if self.reached else _NOT_REACHED)
        facts = [goal.format(name=self.player, points=self.hand_points, goal=self.goal)]
        if self.reached:
            facts += [translate(_AFTER_A_GO)] if self.go else []
            facts.append(translate(_STOP_NOW[self.mode]).format(amount=self.stop_now.text(translate, money)))
            if self.after_go is not None:
                facts.append(translate(_AFTER_GO if self.after_go else _NO_CARD_HELPS))
        return facts

    def to_json(self, translate: Translate = N_, money: Money | None = None) -> dict[str, Any]:
        money = money if self.mode == "chips" else None
        return {
            "player": self.player,
            "hand_points": self.hand_points,
            "goal": self.goal,
            "reached": self.reached,
            "stop_now": self.stop_now and self.stop_now._asdict(),
            "facts": self.facts(translate, money),
            "after_go": [
                {**each.amounts._asdict(), "cards": list(each.cards), "text": each.text(translate, money)}
                for each in self.after_go or ()
            ],
            "near_sets": [
                {**near._asdict(), "needs": list(near.needs), "text": _near_text(near, translate)}
                for near in self.near_sets
            ],
            "lacks": [_lack_text(lack, translate) for lack in self.lacks],
        }


def outlook(round: Round | Any) -> Outlook:
    """The outlook for the round's `winner`, as the player who must decide. It refuses no round."""
    data = round.to_json() if isinstance(round, Round) else round
    if isinstance(data, dict):
        if not data.get("winner"):
            return Outlook((Problem("winner-needed", _WHO_DECIDES),))
        data = {**data, "ending": "stop"}
    examined = examine_round(data)
    if examined.round is None or examined.problems:
        return Outlook(examined.problems)
    return _outlook(examined.round)


def _outlook(round: Round) -> Outlook:
    player = round.player(round.winner)
    lacks: list[Problem | Question] = [question for question in questions(round) if question.choices]
    if not player.has_pile:
        lacks.append(Problem("pile-needed", _CARDS_NEEDED, {"name": player.name}))
    after_go = None
    if player.has_pile:
        now = _extremes(in_every_order(round))
        points, settlements = now[0].hand_points, [each.settlement for each in now]
        after_go = _after_go(round, player, now) if points >= round.goal else ()
    elif player.points is not None:
        points, settlements = player.points, [settle_as_typed(each) for each in in_every_order(round)]
    else:
        return Outlook(tuple(lacks), player.name)
    return Outlook(
        lacks=tuple(lacks),
        player=player.name,
        mode=round.mode,
        go=player.go,
        goal=round.goal,
        hand_points=points,
        stop_now=_gains(player, settlements),
        after_go=after_go,
        near_sets=tuple(near for each in round.players for near in near_sets(each, round)),
    )


def _extremes(rounds: Iterable[Round]) -> list[Scenario]:
    return [scenario for round in rounds for scenario in scenarios(round, extremes=True)]


def _gains(player: Player, settlements: Sequence[Settlement]) -> Amounts:
    gains = [settlement.totals[player.name] for settlement in settlements]
    return Amounts(min(gains), max(gains))


def _after_go(round: Round, player: Player, now: Sequence[Scenario]) -> tuple[AfterGo, ...]:
    """Each different thing that a Stop can come to after the next Go, the smallest first."""
    found: list[AfterGo] = []
    tried: dict[object, AfterGo | None] = {}
    for card, rounds in next_cards(player, round):
        # Cards of one kind that leave the same tallies pay the same, so only the first is scored.
        ways = (way for later in rounds for way in ways_to_count(later.player(player.name), round.rules))
        key = (kind_of(card), *(way.tally for way in ways))
        if key not in tried:
            tried[key] = _after_card(card, rounds, round, now)
        if after := tried[key]:
            if after not in found:
                found.append(after)
            cards = found[found.index(after)].cards
            cards[:] = sort_cards({*cards, card})
    return tuple(sorted(found, key=lambda each: each.amounts))


def _after_card(card: str, ways: Sequence[Round], round: Round, now: Sequence[Scenario]) -> AfterGo | None:
    """What this card brings, or None if it adds no point, and so allows no Stop."""
    player, rules = round.player(round.winner), round.rules
    if all(most_points(way.player(player.name), rules) <= most_points(player, rules) for way in ways):
        return None
    each_way = [_extremes(map(_with_one_more_go, in_every_order(way))) for way in ways]
    later = max(each_way, key=lambda possible: _gains(player, [each.settlement for each in possible]))
    certain = [line for line in _lines(later[0]) if _is_always(line, later) and not _is_always(line, now)]
    possible_now = {line.rule for each in now for line in _lines(each)} | {line.rule for line in certain}
    possible_later = {line.rule for each in later for line in _lines(each)}
    return AfterGo(
        amounts=_gains(player, [each.settlement for each in later]),
        hand_points=later[0].hand_points,
        hands=tuple(hand for hand, points in later[0].hands.items() if points > now[0].hands.get(hand, 0)),
        reasons=tuple(_without_repeats([line.why for line in certain])),
        perhaps=tuple(bak for bak in BAK_TITLES if bak in possible_later - possible_now),
        any_card=_ANY_OF_KIND.get(kind_of(card)) or _ANY_PI[count_pile([card], rules).pi],
    )


def _with_one_more_go(round: Round) -> Round:
    """The round after the winner's next Go, which is later than every other call."""
    player = round.player(round.winner)
    losers = [name for name in round.go_order if name != player.name]
    calls = losers or [loser.name for loser in round.losers for _ in range(loser.go)]
    later = round.model_copy(update={"go_order": (*calls, *[player.name] * (player.go + 1))})
    return later.with_player(player.name, go=player.go + 1)


def _lines(scenario: Scenario) -> list[Line]:
    """The steps of a scenario that can be the reason for an amount."""
    settlement = scenario.settlement
    lines = [*settlement.logged, *(line for payment in settlement.payments for line in payment.lines)]
    return [line for line in every_line(lines) if line.rule not in _NO_REASONS]


def _is_always(line: Line, possible: Sequence[Scenario]) -> bool:
    """Whether every scenario has this step, for the same player."""
    step = (line.why.code, line.why.values.get("name"))
    return all(
        step in {(each.why.code, each.why.values.get("name")) for each in _lines(one)} for one in possible
    )


def _without_repeats(phrases: Sequence[Phrase]) -> Iterator[Phrase]:
    return (phrase for place, phrase in enumerate(phrases) if phrase not in phrases[:place])


def _either(cards: Sequence[str], translate: Translate) -> str:
    return translate(_OR).join(card_name(code, translate) for code in cards)


def _near_text(near: NearSet, translate: Translate) -> str:
    hand, cards = translate(HANDS[near.hand].name), _either(near.needs, translate)
    return translate(_NEAR if cards else _NEAR_BY_COUNTS).format(name=near.player, hand=hand, cards=cards)


def _lack_text(lack: Problem | Question, translate: Translate) -> str:
    if isinstance(lack, Question):
        return translate(_STILL_OPEN).format(question=lack.text(translate))
    return for_people(lack, translate).message(translate)
