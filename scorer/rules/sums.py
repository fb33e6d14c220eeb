"""The arithmetic from hand points to what each loser pays. Every step leaves a line."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from scorer.rules.hands import Tally
from scorer.rules.payout import Line, Operation, Payment
from scorer.rules.piles import YUL_FOR_BAK
from scorer.rules.round import Player, Round
from scorer.rules.wording import Phrase

Lines = tuple[Line, ...]


class Debt(NamedTuple):
    """Why one loser's share differs from the score. Each bak's code is its rule."""

    baks: Mapping[str, Phrase]
    exempt: bool = False


def _start(rule: str, points: int, **values: int | str) -> Lines:
    return (Line(rule, Phrase(rule, values), "=", points, points),)


def _then(lines: Lines, rule: str, why: Phrase, op: Operation, operand: int, inner: Lines = ()) -> Lines:
    """One more step, unless it changes nothing."""
    before = lines[-1].value
    value = before + operand if op == "+" else before * operand if op == "×" else min(before, operand)
    return lines if value == before else (*lines, Line(rule, why, op, operand, value, inner))


def score_after_stop(round: Round, winner: Player, pile: Tally, hand_points: int) -> Lines:
    lines = _with_go(_start("hand-points", hand_points), winner, round.rules.go_bonus)
    lines = _with_shakes(lines, winner, round.rules.shakes)
    lines = _with_carry(lines, round)
    if round.rules.yul_bak == "winner-seven" and pile.yul >= YUL_FOR_BAK:
        lines = _then(lines, "yul-bak", Phrase("seven-yul", {"name": winner.name, "count": pile.yul}), "×", 2)
    return lines


def score_without_hands(round: Round) -> Lines:
    """President and three ppeok have a fixed price."""
    return _with_carry(_start(round.ending, round.rule(round.ending.replace("-", "_"))), round)


def _with_go(lines: Lines, winner: Player, bonus: str) -> Lines:
    go = winner.go
    if not go:
        return lines
    added = go if go < 3 else {"keep-two": 2, "add-each": go, "double-only": 0, "flat": go}[bonus]
    lines = _then(lines, "go", Phrase("go", {"name": winner.name, "count": go}), "+", added)
    if go < 3 or bonus == "flat":
        return lines
    return _then(lines, "go", Phrase("go-doubles", {"count": go}), "×", 2 ** (go - 2))


def _with_shakes(lines: Lines, winner: Player, rule: str) -> Lines:
    shakes, bombs = winner.shakes, 0 if rule == "shakes-only" else winner.bombs
    if not shakes + bombs:
        return lines
    sentence = "shakes-and-bombs" if shakes and bombs else "shakes" if shakes else "bombs"
    why = Phrase(sentence, {"name": winner.name, "shakes": shakes, "bombs": bombs})
    return _then(lines, "shakes", why, "×", 2 if rule == "once" else 2 ** (shakes + bombs))


def _with_carry(lines: Lines, round: Round) -> Lines:
    if not round.nagari:
        return lines
    return _then(
        lines, "nagari", Phrase("nagari", {"count": round.nagari}), "×", round.rules.carry(round.nagari)
    )


class GoBak(NamedTuple):
    """`callers` suffer it. `doubled` gives the caller to blame for each share that doubles."""

    callers: Sequence[str]
    doubled: Mapping[str, str]
    covers: str | None = None


def go_bak(round: Round, debts: Mapping[str, Debt]) -> GoBak:
    rule = round.rule("go_bak")
    callers = [loser.name for loser in round.losers if loser.go and not debts[loser.name].exempt]
    if not callers or rule == "off" or round.ending != "stop":
        return GoBak([], {})
    both_split = len(callers) == 2 and round.rules.two_callers == "split"
    if len(debts) == 1 or round.mode == "points" or both_split:
        return GoBak([], {}) if rule == "cover" else GoBak(callers, {name: name for name in callers})
    if len(callers) == 2:
        order = [name for name in round.go_order if name in callers]
        callers = [order[0 if round.rules.two_callers == "first" else -1]]
    [caller] = callers
    doubled = {"cover": [], "double-own": callers, "double-all": list(debts)}[rule]
    return GoBak(callers, dict.fromkeys(doubled, caller), caller)


def _share(round: Round, score: Lines, baks: Mapping[str, Phrase], caller: str | None) -> Lines:
    lines = score
    for rule, why in baks.items():
        lines = _then(lines, rule, why, "×", 2)
    if caller is not None:
        lines = _then(lines, "go-bak", Phrase("go-bak", {"name": caller}), "×", 2)
    if round.rules.share_cap:
        lines = _then(lines, "cap", Phrase("cap"), "cap", round.rules.share_cap)
    return lines


def logged_points(round: Round, score: Lines, debts: Mapping[str, Debt], go: GoBak) -> Lines:
    """In points mode a bak counts only when every loser has it."""
    first, *others = debts.values()
    baks = {rule: why for rule, why in first.baks.items() if all(rule in other.baks for other in others)}
    if others:
        baks = {rule: Phrase(f"{rule}-all", {"safe": round.rule("pi_bak_max") + 1}) for rule in baks}
    return _share(round, score, baks, min(go.callers, default=None))


def payments(round: Round, winner: str, score: Lines, debts: Mapping[str, Debt], go: GoBak) -> list[Payment]:
    shares = {
        name: _then(score, "exempt", Phrase("exempt", {"name": name}), "×", 0)
        if debt.exempt
        else _share(round, score, debt.baks, go.doubled.get(name))
        for name, debt in debts.items()
    }
    if payer := round.dokbak or go.covers:
        [other] = shares.keys() - {payer}
        rule = "dokbak" if round.dokbak else "cover"
        why = Phrase(rule, {"name": payer, "other": other})
        shares = {payer: _then(shares[payer], rule, why, "+", shares[other][-1].value, shares[other])}
    paid = []
    for name, lines in shares.items():
        if points := lines[-1].value:
            lines = _then(lines, "stake", Phrase("stake"), "×", round.chips_per_point)
            paid.append(Payment(name, winner, points, lines[-1].value, lines))
    return paid
