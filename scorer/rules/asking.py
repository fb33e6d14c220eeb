"""What must still be asked before a round can be paid, and why."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from scorer.problems import N_, Problem, Translate
from scorer.rules.outcomes import Outcome, outcomes
from scorer.rules.piles import FLEXIBLE_CARDS, Standing
from scorer.rules.round import Round

_WORDING = {
    "pile": (N_("{name}: which cards?"), N_("The winner's pile makes the score.")),
    "has_cards": (N_("{name}: any card at all?"), N_("A loser who captured nothing owes nothing.")),
    "has_gwang": (N_("{name}: any gwang?"), N_("{winner} scores with gwang, so having none is gwang bak.")),
    "has_yul": (N_("{name}: any yul?"), N_("{winner} has 7 or more yul, so having none is yul bak.")),
    "pi": (
        N_("{name}: how many pi?"),
        N_("{winner} scores with pi, so having under {safe} is pi bak. A ssangpi counts as 2."),
    ),
}
_MAY_BE_PI = {"cup": N_("So may the cup."), "bridge": N_("So may the bridge.")}
_PILE_NEEDED = N_("{name}'s pile is needed, since it can change the payout.")
_NEEDED_BECAUSE = {
    "has_cards": N_("{name}'s pile is needed: a loser who captured nothing owes nothing."),
    "has_gwang": N_("{name}'s pile is needed: with no gwang it is gwang bak."),
    "has_yul": N_("{name}'s pile is needed: with no yul it is yul bak."),
    "pi": N_("{name}'s pile is needed: with under {safe} pi it is pi bak."),
}


@dataclass(frozen=True)
class Question:
    """`ask` is the key of `answers` that settles it, or `pile` for the winner's whole pile."""

    player: str
    ask: str
    values: Mapping[str, Any]
    hints: tuple[str, ...] = ()

    def to_json(self, translate: Translate = N_) -> dict[str, Any]:
        text, why = (translate(template).format(**self.values) for template in _WORDING[self.ask])
        why = " ".join([why, *map(translate, self.hints)])
        return {"player": self.player, "ask": self.ask, "text": text, "why": why}


def questions(round: Round) -> tuple[Question, ...]:
    """Empty exactly when the round can be scored."""
    return questions_among(round, outcomes(round)) if round.ending == "stop" else ()


def questions_among(round: Round, possible: Sequence[Outcome]) -> tuple[Question, ...]:
    if not possible:
        return (_question(round, round.player(round.winner).name, "pile"),)
    if all(outcome.settlement.totals == possible[0].settlement.totals for outcome in possible):
        return ()
    return tuple(
        _question(round, loser.name, fact)
        for loser in round.losers
        if loser.tally() is None
        for fact in Standing._fields
        if _matters(loser.name, fact, possible)
    )


def _question(round: Round, name: str, ask: str) -> Question:
    values = {"name": name, "winner": round.winner, "safe": round.rule("pi_bak_max") + 1}
    seen = {code for player in round.players for code in player.cards or ()}
    hints = tuple(
        _MAY_BE_PI[key]
        for key, card in FLEXIBLE_CARDS.items()
        if ask == "pi" and card not in seen and getattr(round.rules, key) == "either"
    )
    return Question(name, ask, values, hints)


def _matters(name: str, fact: str, possible: Sequence[Outcome]) -> bool:
    """Whether two outcomes that differ only in this fact pay differently."""
    if len({getattr(outcome.losers[name].standing, fact) for outcome in possible}) == 1:
        return False
    totals = defaultdict(set)
    for outcome in possible:
        own = outcome.losers[name].standing
        others = tuple(each.standing for other, each in outcome.losers.items() if other != name)
        # An empty pile differs in every fact, so it is set against all the rest.
        rest = (
            () if fact == "has_cards" else tuple(getattr(own, each) for each in own._fields if each != fact)
        )
        totals[rest, others].add(tuple(outcome.settlement.totals.values()))
    return any(len(different) > 1 for different in totals.values())


def piles_needed(asked: Sequence[Question]) -> list[Problem]:
    """One refusal for each player who has something to answer."""
    problems = []
    for name in dict.fromkeys(question.player for question in asked):
        own = [question for question in asked if question.player == name]
        details = {"player": name, "asks": [question.ask for question in own]}
        problems.append(
            Problem("pile-needed", _NEEDED_BECAUSE.get(own[0].ask, _PILE_NEEDED), own[0].values, details)
        )
    return problems
