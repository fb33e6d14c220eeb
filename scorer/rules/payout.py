"""What a round pays, line by line."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Literal

from pydantic import TypeAdapter

from scorer.cards import COPIES
from scorer.problems import N_, Problem, Refusal, Translate
from scorer.rules.hands import HANDS
from scorer.rules.round import ENDINGS, MODES
from scorer.rules.wording import Phrase

Operation = Literal["=", "+", "×", "cap"]

_SIGNS = {"=": "", "+": "+", "×": "×", "cap": "≤ "}
_BAD_RECORD = N_("A stored payout is damaged, or comes from a newer version.")


@dataclass(frozen=True)
class Line:
    """One step of a sum. A share that is paid for another player has its own `lines`."""

    rule: str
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

    def to_json(self, translate: Translate = N_) -> dict[str, Any]:
        why = self.why.message(translate)
        line = {"rule": self.rule, "why": why, "op": self.op, "operand": self.operand, "value": self.value}
        line["text"] = f"{why}: {self.step}"
        if self.lines:
            line["lines"] = _worded(self.lines, translate)
        return line


@dataclass(frozen=True)
class ScoredHand:
    """`count` is how many of its kind the pile has. A counted pile names no `cards`, except in a set."""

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

    def to_json(self, translate: Translate = N_) -> dict[str, Any]:
        amounts = {"from": self.payer, "to": self.payee, "points": self.points, "chips": self.chips}
        return {**amounts, "lines": _worded(self.lines, translate)}


@dataclass(frozen=True)
class Payout:
    """`lines` lead to `score`. Those of each payment, and `logged` in points mode, start with them."""

    winner: str | None
    ending: str
    mode: str
    totals: Mapping[str, int]
    hands: tuple[ScoredHand, ...] = ()
    hand_points: int = 0
    score: int = 0
    lines: tuple[Line, ...] = ()
    payments: tuple[Payment, ...] = ()
    logged: tuple[Line, ...] = ()
    baks: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    piles: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    readings: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    notes: tuple[Phrase, ...] = ()
    warnings: tuple[Phrase | Problem, ...] = ()

    def to_json(self, translate: Translate = N_) -> dict[str, Any]:
        logged = self.logged and {"points": self.logged[-1].value, "lines": _worded(self.logged, translate)}
        return {
            "winner": self.winner,
            "ending": self.ending,
            "mode": self.mode,
            "hands": _worded(self.hands, translate),
            "hand_points": self.hand_points,
            "score": self.score,
            "lines": _worded(self.lines, translate),
            "payments": _worded(self.payments, translate),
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
        raise Refusal(Problem("bad-payout", _BAD_RECORD))


def _names_only_what_exists(payout: Payout) -> bool:
    piles = [*payout.piles.values(), *(hand.cards for hand in payout.hands)]
    return (
        payout.mode in MODES
        and payout.ending in ENDINGS
        and all(code in COPIES for cards in piles for code in cards)
        and all(isinstance(warning, Phrase) for warning in payout.warnings)
    )


def _worded(records: tuple[Any, ...], translate: Translate) -> list[dict[str, Any]]:
    return [record.to_json(translate) for record in records]


@cache
def _records() -> TypeAdapter[Payout]:
    return TypeAdapter(Payout)
