"""Reviews a draft: its piles, what must still be asked, what is in doubt and for how much, and its payout.

This is the one place where vision and the rules meet. The screen and the commands only word its result.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, product, starmap
from typing import Any

from scorer.app.draft import BEFORE_GO, Draft, fingerprint
from scorer.app.holdings import Held, Holding, all_pictured, holdings_of, photos_of
from scorer.app.missing_cards import Finding, findings, priced
from scorer.app.table_photo import warnings_on
from scorer.cards import JOKERS
from scorer.problems import N_, Problem, Refusal, Translate
from scorer.rules import (
    Doubt,
    Payout,
    Question,
    Round,
    Stake,
    asks_seven_yul,
    interview,
    parse_round,
    parse_rules,
    questions,
    score_round,
    stakes,
    typed_baks,
)
from scorer.rules.piles import pile_points
from scorer.vision.detections import FoundCard
from scorer.vision.months import OddMonth, odd_month_warning, odd_months

_WORTH_A_LOOK = 0.02  # a smaller chance would put large sums at stake on every unsure card
_ACCOUNTED_FOR = 0.9  # below this, the names that were offered leave too much chance to all the others
_MOST_MONTHS_OFFERED = 3  # with more odd months, the cards cannot be those of one round

SAME_PHOTO = N_("This photo shows {other}'s pile again. Take a photo of {player}'s own cards.")
_UNCHECKED = N_("This round was saved before it was sure. Is this pile right?")
_GIVEN_BEFORE_GO = N_("Play went on after this pile was given. Add what it has taken since.")
_GO_UNSAID = N_("{player} has {points} points, enough to stop. Did {player} call Go?")


@dataclass(frozen=True)
class CardCheck:
    """This is a card that may be another, no card at all, or a card of another photo."""

    seat: int
    held: Held
    alternatives: tuple[str | None, ...]
    stake: Stake | None = None  # unknown until the winner's pile is given
    matters: bool = True


@dataclass(frozen=True)
class PileCheck:
    """This is a warning about a photo, a pile, or all the piles. A person accepts it by its `key`."""

    key: str
    problem: Problem
    seat: int | None = None
    photo: str | None = None
    matters: bool = True
    findings: tuple[Finding, ...] = ()  # what would make an odd month even


@dataclass
class Review:
    """A review has no `round` until the winner is known, and no `payout` while a question is open."""

    names: list[str]
    holdings: dict[int, Holding]
    problems: tuple[Problem, ...] = ()
    round: Round | None = None
    questions: tuple[Question, ...] = ()  # all that apply, answered or not
    open: tuple[Question, ...] = ()
    cards: list[CardCheck] = field(default_factory=list)  # the largest stake comes first
    warnings: list[PileCheck] = field(default_factory=list)
    payout: Payout | None = None

    @property
    def checks(self) -> list[PileCheck | CardCheck]:
        """Return what can change the payout. A bad photo comes first, since a retake settles its cards.

        What is inferred from the cards comes last, since an answer about a card may settle it.
        """
        checks: list[PileCheck | CardCheck] = [*self.warnings, *self.cards]
        return sorted((check for check in checks if check.matters), key=_is_inferred)

    @property
    def unsure(self) -> bool:
        return bool(self.checks or (self.payout and self.payout.warnings))

    @property
    def fingerprint(self) -> str:
        """A save sends this back, to prove that it is of the round that the person saw."""
        return fingerprint(self.round and self.round.to_json(), len(self.checks))


def _is_inferred(check: PileCheck | CardCheck) -> bool:
    return isinstance(check, PileCheck) and check.problem.code in ("go-unsaid", "odd-month")


def review(draft: Draft, translate: Translate = N_) -> Review:
    """`translate` gives the default names of players who have none."""
    names = draft.names(translate)
    result = Review(names, holdings_of(draft, names))
    try:
        _refuse_same_photo(draft, names)
        if draft.winner is not None or not draft.has_winner:
            round = parse_round(round_json(draft, result.names, result.holdings))
            asked = interview(round, draft.answers, draft.playing)
            result.round, result.questions, result.open = asked.round, asked.questions, asked.open
            if not asked.open:
                result.payout = score_round(asked.round)
    except Refusal as refusal:
        result.problems = refusal.problems
    if draft.uses_piles:
        mattering = [seat for seat in draft.playing if _pile_matters(names[seat], result.round)]
        result.cards = _card_checks(result, mattering)
        result.warnings = list(_pile_checks(draft, result, mattering))
    return result


def round_json(draft: Draft, names: list[str], holdings: dict[int, Holding]) -> dict[str, Any]:
    """Return the round as the rules take it, before any of their questions is answered."""
    players = []
    rules = parse_rules(draft.rules)
    for number in draft.playing:
        seat, codes = draft.seats[number], holdings[number].codes
        player: dict[str, Any] = {"name": names[number]}
        if draft.ending == "stop":
            player |= seat.model_dump(include={"go", "shakes", "bombs"})
        if draft.typed and draft.points is not None:
            # What the rules have since turned off is no longer on the screen, so it cannot be refused.
            seven_yul = draft.seven_yul and asks_seven_yul(rules)
            won = {"points": draft.points, "seven_yul": seven_yul or None}
            lost = {"baks": [bak for bak in seat.baks if bak in typed_baks(rules)]}
            player |= won if number == draft.winner else lost
        elif draft.uses_piles and seat.pile.counts:
            player["counts"] = seat.pile.counts.model_dump(mode="json")
        elif draft.uses_piles and (codes or seat.pile.empty):
            player["cards"] = list(codes)
        players.append(player)
    data = draft.model_dump(include={"ending", "nagari"}) | {"rules": rules, "players": players}
    data |= draft.wager.model_dump(include={"mode", "chips_per_point"})
    if draft.has_winner and draft.winner is not None:
        data |= {"winner": names[draft.winner], "multiplier": draft.multiplier}
    return data


def likely_alternatives(found: FoundCard) -> tuple[str | None, ...]:
    """Return what an unsure card may be instead. None stands for no card at all."""
    names = [other.card for other in found.alternatives if other.confidence >= _WORTH_A_LOOK]
    if found.card in JOKERS:
        names += [joker for joker in JOKERS if joker not in (found.card, *names)]
    unnamed = 1 - sum(found.chances.values())
    return (*names, None) if unnamed >= _WORTH_A_LOOK else tuple(names)


def _refuse_same_photo(draft: Draft, names: list[str]) -> None:
    """One plain sentence says more than a refusal for each card that is in both piles."""
    pictured = {seat: pile for seat in draft.playing if (pile := draft.seats[seat].pile).photos}
    for first, second in combinations(pictured if draft.uses_piles else (), 2):
        from scorer.vision.retakes import same_pile

        ours, theirs = pictured[first], pictured[second]
        pairs = product(photos_of(draft, ours), photos_of(draft, theirs))
        # Piles that share a photo take different cards of it.
        if set(ours.photos).isdisjoint(theirs.photos) and any(starmap(same_pile, pairs)):
            values = {"other": names[first], "player": names[second]}
            raise Refusal(Problem("same-photo", SAME_PHOTO, values))


def _pile_matters(name: str, round: Round | None) -> bool:
    if round is None or name == round.winner:
        return True
    unseen = round.with_player(name, cards=None, counts=None, answers=None)
    return any(question.player in (name, round.winner) for question in questions(unseen))


def _card_checks(result: Review, mattering: list[int]) -> list[CardCheck]:
    checks = []
    for seat, holding in result.holdings.items():
        for held in holding.cards:
            others = likely_alternatives(held.found) if held.found and held.unsure else ()
            if held.may_repeat and None not in others:
                others = (*others, None)
            if held.unsure or held.may_repeat:
                checks.append(CardCheck(seat, held, others))
    round = result.round
    if not checks or round is None or round.player(round.winner).tally() is None:
        return checks
    doubts = [Doubt(result.names[check.seat], check.held.code, check.alternatives) for check in checks]
    priced = []
    for stake in stakes(round, doubts):
        check = checks[stake.index]
        matters = bool(stake.amount) or (check.seat in mattering and _may_be_anything(check))
        priced.append(CardCheck(check.seat, check.held, check.alternatives, stake, matters))
    return priced


def _may_be_anything(check: CardCheck) -> bool:
    found = check.held.found
    if found is None or found.sure:
        return False
    return sum(found.chances.values()) < _ACCOUNTED_FOR or not any(check.alternatives)


def _pile_checks(draft: Draft, result: Review, mattering: list[int]) -> Iterator[PileCheck]:
    """Yield the warnings that nobody has looked into yet. A shared photo's come once."""
    done = set(draft.accepted)
    for check in _warnings(draft, result, mattering):
        if check.key not in done:
            done.add(check.key)
            yield check


def _warnings(draft: Draft, result: Review, mattering: list[int]) -> Iterator[PileCheck]:
    for seat in sorted(draft.playing, key=lambda seat: seat not in mattering):
        pile, matters = draft.seats[seat].pile, seat in mattering
        if pile.unchecked:
            yield PileCheck(f"unchecked-{seat}", Problem("unchecked", _UNCHECKED), seat, None, matters)
        if pile.before_go:
            yield PileCheck(f"{BEFORE_GO}-{seat}", Problem(BEFORE_GO, _GIVEN_BEFORE_GO), seat, None, matters)
        for photo in pile.photos:
            for key, warning in warnings_on(draft, pile, photo).items():
                yield PileCheck(key, warning, seat, photo, matters)
        for warning in result.holdings[seat].warnings:
            key = fingerprint(warning.code, warning.values.get("card"), pile.photos)[:16]
            yield PileCheck(key, warning, seat, None, matters)
    yield from _unsaid_go(draft, result)
    held = [code for holding in result.holdings.values() for code in holding.codes]
    if all_pictured(draft) and (odd := odd_months(held)):
        yield _month_check(draft, result, odd)


def _unsaid_go(draft: Draft, result: Review) -> Iterator[PileCheck]:
    """A loser who reached the goal had to say Go. The switch for that is easily passed over on the screen."""
    round, payout = result.round, result.payout
    if round is None or payout is None or draft.calls_saw is None:
        return
    for seat in draft.losers:
        name, counts = result.names[seat], draft.seats[seat].pile.counts
        points = pile_points(result.holdings[seat].codes, counts, round.rules)
        if points >= round.goal and not draft.seats[seat].go and _go_would_matter(round, name, payout):
            problem = Problem("go-unsaid", _GO_UNSAID, {"player": name, "points": points})
            yield PileCheck(f"go-unsaid-{seat}-{points}", problem, seat)


def _go_would_matter(round: Round, name: str, payout: Payout) -> bool:
    try:
        return score_round(round.with_player(name, go=1)).totals != payout.totals
    except Refusal:  # the rules would first have to ask something
        return True


def _month_check(draft: Draft, result: Review, odd: Sequence[OddMonth]) -> PileCheck:
    """One odd month matters if a card of it could change the payout. Several may hide a misread card."""
    key, warning = fingerprint(odd), odd_month_warning(odd)
    round, payout = result.round, result.payout
    if round is None or payout is None or len(odd) > _MOST_MONTHS_OFFERED:
        return PileCheck(key, warning, matters=payout is not None)
    found = tuple(priced(each, round, result.names) for each in findings(draft, result.holdings, odd[0]))
    at_stake = any(each.payout is None or each.payout.totals != payout.totals for each in found)
    return PileCheck(key, warning, matters=at_stake or len(odd) > 1, findings=found)
