"""Changes what a game is played for, either from now on or for the rounds already played too."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from typing import Any

from scorer.ledger.game import Game, Step
from scorer.problems import N_, Problem, Refusal
from scorer.rules.money import Wager

_ONLY_WHOLE_GAME = N_(
    "Adding money, taking it away or changing the currency holds for earlier rounds too. "
    "Choose the whole game, or settle up and start another."
)
_WHOLE_CHIPS = N_(
    "The chips on the table are worth {value} each, so from now on a point must be a multiple of that. "
    "Choose such an amount, or settle up and start another game."
)
_UNEVEN = N_("That amount cannot be shared evenly between the {chips:,} chips of a point.")


@dataclass(frozen=True)
class NewStake:
    """This is the wager that the table asks for. `in_money` says that only a point's value matters."""

    wager: Wager
    in_money: bool
    whole_game: bool


def change_terms(
    game: Game, terms: Mapping[str, Any], stake: NewStake, now: datetime, number: int | None = None
) -> Step:
    """Add an entry with the stake and the other `terms`, or correct the one with that number."""
    table, wanted = game.clerk(number).table, stake.wager
    wager, parts = table.terms.wager(table.mode), 1
    in_money = stake.in_money or game.in_money
    is_same = in_money and (wager.point_value, wager.currency) == (wanted.point_value, wanted.currency)
    if table.mode == "points" or is_same:
        changes: dict[str, Any] = {}
    elif not game.has_amounts or not (wager.has_money or wanted.has_money):
        changes = wanted.model_dump(exclude={"mode"})
    elif stake.whole_game:
        changes = _for_whole_game(wager, wanted) if in_money else wanted.model_dump(exclude={"mode"})
    else:
        chips = _chips_from_now_on(wager, wanted)
        changes, parts = {"chips_per_point": chips.numerator}, chips.denominator
    entry = {"kind": "terms", **terms, **changes}
    if entry.get("ends") == "total" and in_money and wanted.has_money:  # it came in the wanted chips
        chip_value = Fraction(entry.get("chip_value", wager.chip_value)) / parts
        entry["ends_at"] = math.ceil(Fraction(wanted.worth(entry["ends_at"])) / chip_value)
    if parts == 1:
        return game.correct(number, entry, now) if number else game.add(entry, now)
    # Chips that people hold cannot be split.
    if number or table.has_chips or not (step := game.add_with_split_chips(entry, parts, now)):
        value = f"{wager.chip_value} {wager.currency}"
        raise Refusal(Problem("uneven-stake", _WHOLE_CHIPS, {"value": value}))
    return step


def _for_whole_game(wager: Wager, wanted: Wager) -> dict[str, Any]:
    """A point stays as many chips as it was, so that earlier and later rounds are priced alike."""
    value = wanted.point_value / wager.chips_per_point
    if round(value, 8) != value:
        raise Refusal(Problem("uneven-stake", _UNEVEN, {"chips": wager.chips_per_point}))
    return {"chip_value": value.normalize(), "currency": wanted.currency}


def _chips_from_now_on(wager: Wager, wanted: Wager) -> Fraction:
    """A chip keeps its value, so that earlier rounds keep theirs, and a point becomes more or fewer chips."""
    if not (wager.has_money and wanted.has_money) or wager.currency not in ("", wanted.currency):
        raise Refusal(Problem("whole-game-only", _ONLY_WHOLE_GAME))
    return Fraction(wanted.point_value) / Fraction(wager.chip_value)
