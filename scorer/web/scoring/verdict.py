"""What can be said of a draft so far: its payout, or what is still needed, and what should be checked."""

from dataclasses import dataclass, field
from typing import Any

from scorer.cards.names import with_card_named
from scorer.problems import Problem, Refusal
from scorer.rules import Payout, Question, Round, parse_round, questions, score_round
from scorer.rules.piles import FLEXIBLE_CARDS
from scorer.rules.round import ENDINGS_WITHOUT_WINNER
from scorer.rules.round_checks import needs_go_order
from scorer.web.language import gettext
from scorer.web.scoring.checks import Check, checks_of
from scorer.web.scoring.sitting import Sitting, fingerprint


@dataclass
class Verdict:
    has_winner: bool
    round: Round | None = None
    payout: Payout | None = None
    problems: tuple[Problem, ...] = ()
    asked: tuple[Question, ...] = ()  # all that matters about the piles that were not given
    open: tuple[Question, ...] = ()  # those of them without an answer
    caller: str | None = None  # "first" or "last", where the rules ask which loser called Go when
    caller_needed: bool = False
    checks: list[Check] = field(default_factory=list)
    harmless_doubts: int = 0

    @property
    def unsure(self) -> bool:
        return bool(self.checks or (self.payout and self.payout.warnings))

    @property
    def fingerprint(self) -> str:
        """Lets a save prove that it is of the round that the person saw."""
        return fingerprint(self.round and self.round.to_json(), len(self.checks))


def judge(sitting: Sitting) -> Verdict:
    draft = sitting.draft
    verdict = Verdict(has_winner=draft.ending not in ENDINGS_WITHOUT_WINNER)
    if not (verdict.has_winner and draft.winner is None):
        try:
            _score(sitting, verdict)
        except Refusal as refusal:
            verdict.problems = tuple(with_card_named(problem, gettext) for problem in refusal.problems)
    if draft.ending == "stop":
        verdict.checks, verdict.harmless_doubts = checks_of(sitting, verdict.round)
    return verdict


def may_be_dokbak(sitting: Sitting) -> bool:
    draft = sitting.draft
    three_for_chips = len(draft.playing) == 3 and draft.mode == "chips"
    won = draft.winner is not None and draft.ending not in ENDINGS_WITHOUT_WINNER
    return three_for_chips and won and sitting.rules.dokbak


def _score(sitting: Sitting, verdict: Verdict) -> None:
    data = _round_json(sitting)
    unanswered = parse_round(data)
    verdict.asked = questions(unanswered)
    if needs_go_order(unanswered):
        verdict.caller = unanswered.rules.two_callers
        verdict.caller_needed = sitting.draft.callers.get(verdict.caller) not in sitting.draft.losers
    else:
        data.pop("go_order")
    for seat, player in zip(sitting.draft.playing, data["players"], strict=True):
        if answers := usable_answers(sitting, seat, verdict.asked):
            player["answers"] = answers
    verdict.round = parse_round(data)
    verdict.open = questions(verdict.round)
    if not (verdict.open or verdict.caller_needed):
        verdict.payout = score_round(verdict.round)


def usable_answers(sitting: Sitting, seat: int, asked: tuple[Question, ...]) -> dict[str, bool | int]:
    """A seat's answers to these questions. "5 or more" is no answer once the rules ask about 8."""
    pile = sitting.draft.seats[seat].pile
    answers = {}
    for question in asked:
        if question.player == sitting.names[seat] and question.ask in pile.answers:
            answer = pile.answers[question.ask]
            if not (question.ask == "pi" and pile.pi_or_more and answer < question.values["safe"]):
                answers[question.ask] = answer
    return {"has_cards": False} if answers.get("has_cards") is False else answers


def _round_json(sitting: Sitting) -> dict[str, Any]:
    draft, names = sitting.draft, sitting.names
    data = draft.model_dump(include={"rules", "mode", "chips_per_point", "nagari", "ending"})
    data["players"] = [_player_json(sitting, seat) for seat in draft.playing]
    if draft.winner is not None and draft.ending not in ENDINGS_WITHOUT_WINNER:
        data["winner"] = names[draft.winner]
    if draft.dokbak is not None and draft.dokbak in draft.losers and may_be_dokbak(sitting):
        data["dokbak"] = names[draft.dokbak]
    # Only the first or the last call decides anything, so the others may stand in any order.
    which = sitting.rules.two_callers
    callers = sorted(draft.losers, key=lambda seat: (seat == draft.callers.get(which)) != (which == "first"))
    data["go_order"] = [names[seat] for seat in callers for _ in range(draft.seats[seat].go)]
    return data


def _player_json(sitting: Sitting, number: int) -> dict[str, Any]:
    seat = sitting.draft.seats[number]
    player = {"name": sitting.names[number], **seat.model_dump(include={"go", "shakes", "bombs"})}
    if sitting.draft.ending != "stop":
        return player  # no pile counts, and none is on the screen to be mended
    codes = sitting.holdings[number].codes
    if seat.pile.counts is not None:
        player["counts"] = seat.pile.counts
    elif codes or seat.pile.empty:
        player["cards"] = list(codes)
    player.update({card: seat.pile.readings.get(card) for card in flexible_cards(sitting, number)})
    return player


def flexible_cards(sitting: Sitting, seat: int) -> list[str]:
    """Which of "cup" and "bridge" this player holds, and may count either way."""
    rules, codes = sitting.rules, sitting.holdings[seat].codes
    return [
        card for card, code in FLEXIBLE_CARDS.items() if code in codes and getattr(rules, card) == "either"
    ]
