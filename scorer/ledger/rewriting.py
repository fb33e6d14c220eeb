"""Rewrites a game's records for the two changes that reach into its past: a new name, and smaller chips.

Neither moves any money. Afterwards no reader has to know that the name or the chip was ever different.
"""

import json
from decimal import Decimal
from typing import Any, TypeVar

from pydantic import BaseModel

from scorer.ledger.records import EXPORT, Change

Model = TypeVar("Model", bound=BaseModel)

# These keys mean the same in set-ups, entries, payouts and changes.
_HOLD_NAMES = {"name", "other", "player", "to", "dealer", "winner", "dokbak", "payer", "payee"}
_HOLD_NAMES |= {"players", "dropped", "go_order"}
_HOLD_CHIPS = {"chips", "chips_per_point", "first_stake", "buy_in"}
_HOLD_TOTALS = {"totals", "totals_before", "totals_after", "logged"}
_KEYED_BY_NAME = {*_HOLD_TOTALS, "baks", "piles", "readings"}


def rewritten(record: Model, change: Change) -> Model:
    """Return an earlier record as it reads after `change`."""
    if change.renamed:
        return renamed(record, *change.renamed)
    return split(record, change.split) if change.split else record


def renamed(record: Model, old: str, new: str) -> Model:
    """Return the record with `new` wherever `old` names a person, or the record itself if it nowhere does."""
    data = _as_json(record)
    changed = _renamed(data, "", old, new)
    return record if changed == data else record.model_validate(changed)


def split(record: Model, parts: int) -> Model:
    """Return the record with each chip split into so many parts. A round then has to be scored again."""
    return record.model_validate(_split(_as_json(record) | _unscored(record), "", parts))


def _unscored(record: BaseModel) -> dict[str, None]:
    return {"scoring": None} if "scoring" in type(record).model_fields else {}


def _as_json(record: BaseModel) -> dict[str, Any]:
    return json.loads(record.model_dump_json(exclude_none=True, context=EXPORT))


def _renamed(value: Any, key: str, old: str, new: str) -> Any:
    if isinstance(value, list):
        return [_renamed(each, key, old, new) for each in value]
    if not isinstance(value, dict):
        return new if value == old and key in _HOLD_NAMES else value
    if key in _KEYED_BY_NAME:
        return {new if name == old else name: each for name, each in value.items()}
    if value.get("kind") == "rename":  # it tells what the names were then
        return value
    return {inner: _renamed(each, inner, old, new) for inner, each in value.items()}


def _split(value: Any, key: str, parts: int) -> Any:
    if isinstance(value, list):
        return [_split(each, key, parts) for each in value]
    if key == "chip_value":
        return Decimal(value) / parts
    if not isinstance(value, dict):
        return value * parts if key in _HOLD_CHIPS else value
    if key in _HOLD_TOTALS:
        return {name: chips * parts for name, chips in value.items()}
    target = {"ends_at": value["ends_at"] * parts} if value.get("ends") == "total" else {}
    return {inner: _split(each, inner, parts) for inner, each in value.items()} | target
