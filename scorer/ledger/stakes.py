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
    "The chips on the table are worth {value} each, so a point must be a multiple of that. "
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
    no_money = not (wager.has_money or wanted.has_money)
    same_money = wager.has_money and wanted.has_money and wager.currency in ("", wanted.currency)
    if table.mode == "points" or is_same:
        changes: dict[str, Any] = {}
    elif not game.has_amounts or no_money or (stake.whole_game and not in_money):
        changes = wanted.model_dump(exclude={"mode"})
    elif same_money:
        # A chip keeps its value, so that what was entered as money keeps its own.
        chips = Fraction(wanted.point_value) / Fraction(wager.chip_value)
        changes, parts = {"chips_per_point": chips.numerator}, chips.denominator
    elif stake.whole_game:
        changes = _other_money(wager, wanted)
    else:
        raise Refusal(Problem("whole-game-only", _ONLY_WHOLE_GAME))
    entry = {"kind": "terms", **terms, **changes}
    per_point = entry.get("chips_per_point", wager.chips_per_point)
    # Real chips have changed hands, so another value for one of them moves none.
    if stake.whole_game and (in_money or per_point != wager.chips_per_point):
        pricings = [row.booking.pricing for row in table.rows if row.booking.pricing]
        entry["whole_game"] = any(each.chips_per_point * parts != per_point for each in pricings)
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


def _other_money(wager: Wager, wanted: Wager) -> dict[str, Any]:
    """Add money, remove it or change the currency. A point stays as many chips as it was."""
    value = wanted.point_value / wager.chips_per_point
    if round(value, 8) != value:
        raise Refusal(Problem("uneven-stake", _UNEVEN, {"chips": wager.chips_per_point}))
    return {"chip_value": value.normalize(), "currency": wanted.currency}
