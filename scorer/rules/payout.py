"""What a round pays, line by line."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError

from scorer.cards import COPIES
from scorer.problems import N_, Problem, Refusal, Translate
from scorer.rules.hands import HANDS
from scorer.rules.round import Bak, CountedAs, Ending, Mode
from scorer.rules.wording import SENTENCES, Phrase

Operation = Literal["=", "+", "×", "cap"]
LineRule = Bak | Literal[
    "hand-points", "president", "three-ppeok", "go", "reverse-go", "shakes", "nagari", "multiplier",
    "go-bak", "exempt", "cap", "cover", "dokbak", "round-cap", "stake",
]  # fmt: skip
Baks = tuple[Bak | Literal["go-bak"], ...]
Money = Callable[[int], str]  # It words a number of chips as money.

_SIGNS = {"=": "", "+": "+", "×": "×", "cap": "≤ "}
_EACH_POINT = N_("Each point")
_DAMAGED = N_("A stored payout is damaged.")
_NEWER = N_("This payout is from a newer version of the scorer. Update the scorer to see it.")


@dataclass(frozen=True)
class Line:
    """One step of a sum. A share that is paid for another player has its own `lines`."""

    rule: LineRule
    why: Phrase
    op: Operation
    operand: int
    value: int
    lines: tuple["Line", ...] = ()

    def text(self, translate: Translate = N_) -> str:
        return f"{self.why.message(translate)}: {self.step}"

    @property
    def step(self) -> str:
        return f"{_SIGNS[self.op]}{self.operand}"

    def to_json(self, translate: Translate = N_, money: Money | None = None) -> dict[str, Any]:
        """`step` and `shown` are the operand and the value as text, which is money at the stake's line."""
        why, step, shown = self.why.message(translate), self.step, str(self.value)
        if money and self.rule == "stake":
            why, step, shown = translate(_EACH_POINT), f"×{money(self.operand)}", money(self.value)
        line = {"rule": self.rule, "why": why, "op": self.op, "operand": self.operand, "value": self.value}
        line |= {"text": f"{why}: {step}", "step": step, "shown": shown}
        if self.lines:
            line["lines"] = _worded(self.lines, translate)
        return line


@dataclass(frozen=True)
class ScoredHand:
    """A hand of the winner's, who has `count` of its kind. A counted pile names `cards` only in a set."""

    hand: str
    points: int
    count: int
    cards: tuple[str, ...]

    def to_json(self, translate: Translate = N_) -> dict[str, Any]:
        name = translate(HANDS[self.hand].name)
        return {
            "hand": self.hand,
            "name": name,
            "points": self.points,
            "count": self.count,
            "cards": list(self.cards),
        }


@dataclass(frozen=True)
class Payment:
    payer: str
    payee: str
    points: int
    chips: int
    lines: tuple[Line, ...]

    def to_json(self, translate: Translate = N_, money: Money | None = None) -> dict[str, Any]:
        amounts = {"from": self.payer, "to": self.payee, "points": self.points, "chips": self.chips}
        return {**amounts, "lines": [line.to_json(translate, money) for line in self.lines]}


@dataclass(frozen=True)
class Payout:
    """What a round pays. Its `lines` lead to `score`. Each payment's, and `logged`, go on from them."""

    winner: str | None
    ending: Ending
    mode: Mode
    totals: Mapping[str, int]
    hands: tuple[ScoredHand, ...] = ()
    hand_points: int = 0
    score: int = 0
    lines: tuple[Line, ...] = ()
    payments: tuple[Payment, ...] = ()
    logged: tuple[Line, ...] = ()
    baks: Mapping[str, Baks] = field(default_factory=dict)
    piles: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    readings: Mapping[str, Mapping[str, CountedAs]] = field(default_factory=dict)
    notes: tuple[Phrase, ...] = ()
    warnings: tuple[Phrase | Problem, ...] = ()

    @property
    def typed(self) -> bool:
        """Whether the hand points were typed, and not counted from a pile."""
        return bool(self.lines) and self.lines[0].why.code == "typed-points"

    def to_json(self, translate: Translate = N_, money: Money | None = None) -> dict[str, Any]:
        logged = self.logged and {"points": self.logged[-1].value, "lines": _worded(self.logged, translate)}
        return {
            "winner": self.winner,
            "ending": self.ending,
            "mode": self.mode,
            "typed": self.typed,
            "hands": _worded(self.hands, translate),
            "hand_points": self.hand_points,
            "score": self.score,
            "lines": _worded(self.lines, translate),
            "payments": [payment.to_json(translate, money) for payment in self.payments],
            "logged": logged or None,
            "totals": dict(self.totals),
            "baks": {name: list(baks) for name, baks in self.baks.items()},
            "piles": {name: list(cards) for name, cards in self.piles.items()},
            "readings": {name: dict(reading) for name, reading in self.readings.items()},
            "notes": _worded(self.notes, translate),
            "warnings": _worded(self.warnings, translate),
        }

    def to_record(self) -> dict[str, Any]:
        """JSON to store, in no language. Warnings about photos are left behind with the photos."""
        warnings = tuple(warning for warning in self.warnings if isinstance(warning, Phrase))
        return _records().dump_python(replace(self, warnings=warnings), mode="json")

    @staticmethod
    def from_record(record: Any) -> "Payout":
        """A record may come from an imported file, so it is trusted only once it can be worded."""
        try:
            payout = _records().validate_python(record)
            if _names_only_what_exists(payout):
                payout.to_json()
                return payout
        except (ValueError, KeyError):
            pass
        raise Refusal(
            Problem("newer-version", _NEWER) if _is_newer(record) else Problem("bad-payout", _DAMAGED)
        )


def _is_newer(record: Any) -> bool:
    """Whether a stored payout names an ending, a bak, a hand or a sentence that this version lacks."""
    try:
        payout = _records().validate_python(record)
    except ValidationError as failure:
        return any(
            each["type"] == "literal_error" and isinstance(each["input"], str) for each in failure.errors()
        )
    lines = every_line(
        (*payout.lines, *payout.logged, *(line for each in payout.payments for line in each.lines))
    )
    phrases = [*(line.why for line in lines), *payout.notes, *payout.warnings]
    return any(each.code not in SENTENCES for each in phrases if isinstance(each, Phrase)) or any(
        scored.hand not in HANDS for scored in payout.hands
    )


def every_line(lines: Iterable[Line]) -> Iterator[Line]:
    """The lines, with those of any share that is paid for another player."""
    for line in lines:
        yield line
        yield from every_line(line.lines)


def _names_only_what_exists(payout: Payout) -> bool:
    piles = [*payout.piles.values(), *(hand.cards for hand in payout.hands)]
    return all(code in COPIES for cards in piles for code in cards) and all(
        isinstance(warning, Phrase) for warning in payout.warnings
    )


def _worded(records: tuple[Any, ...], translate: Translate) -> list[dict[str, Any]]:
    return [record.to_json(translate) for record in records]


@cache
def _records() -> TypeAdapter[Payout]:
    return TypeAdapter(Payout)
