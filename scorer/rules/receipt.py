"""A payout as plain text. Nothing is aligned in columns, so it reads the same in a terminal and in a chat."""

from collections.abc import Iterator, Sequence

from scorer.inputs.typed_text import printable
from scorer.problems import N_, Translate
from scorer.rules.hands import HANDS, SETS
from scorer.rules.payout import Line, Payout, ScoredHand

_WINS = N_("{name} wins")
_SCORE = N_("Score: {score}")
_PAYS = N_("{payer} pays {payee} {chips}")
_LOGS = N_("{name} logs {points}")
_TOTALS = {"chips": N_("Chips: {totals}"), "points": N_("Points: {totals}")}
_CHECK = N_("Check: {warning}")


def receipt_text(payout: Payout, translate: Translate = N_) -> str:
    parts = [
        list(_score(payout, translate)),
        *_amounts(payout, translate),
        [note.message(translate) for note in payout.notes],
        [_totals(payout, translate)] if payout.winner else [],
        _checks(payout, translate),
    ]
    return "\n\n".join("\n".join(map(printable, rows)) for rows in parts if rows)


def one_line_receipt(payout: Payout, translate: Translate = N_) -> str:
    return printable("  ".join([_totals(payout, translate), *_checks(payout, translate)]))


def _checks(payout: Payout, translate: Translate) -> list[str]:
    return [translate(_CHECK).format(warning=warning.message(translate)) for warning in payout.warnings]


def _score(payout: Payout, translate: Translate) -> Iterator[str]:
    if payout.winner is None:
        return
    yield translate(_WINS).format(name=payout.winner)
    yield from (f"  {_hand(hand, translate)}" for hand in payout.hands)
    yield from _steps(payout.lines, 0, translate)
    yield translate(_SCORE).format(score=payout.score)


def _hand(scored: ScoredHand, translate: Translate) -> str:
    hand = HANDS[scored.hand]
    by_count = scored.hand not in SETS and hand.kind != "gwang"
    name = translate(hand.name) + (f" ({scored.count})" if by_count else "")
    return f"{name}: {scored.points}" + (f"  [{' '.join(scored.cards)}]" if scored.cards else "")


def _amounts(payout: Payout, translate: Translate) -> Iterator[list[str]]:
    shown = len(payout.lines)
    for payment in payout.payments:
        heading = translate(_PAYS).format(payer=payment.payer, payee=payment.payee, chips=payment.chips)
        yield [heading, *_steps(payment.lines, shown, translate)]
    if payout.logged:
        heading = translate(_LOGS).format(name=payout.winner, points=payout.logged[-1].value)
        yield [heading, *_steps(payout.logged, shown, translate)]


def _steps(lines: Sequence[Line], shown: int, translate: Translate) -> Iterator[str]:
    """The lines after the first `shown`, which are the score's and stand above already."""
    for line in lines[shown:]:
        yield f"  {line.text(translate)}" + ("" if line.op == "=" else f" → {line.value}")
        yield from (f"  {row}" for row in _steps(line.lines, shown, translate))


def _totals(payout: Payout, translate: Translate) -> str:
    totals = ", ".join(f"{name} {total:+}" if total else f"{name} 0" for name, total in payout.totals.items())
    return translate(_TOTALS[payout.mode]).format(totals=totals)
