"""What the ledger keeps, in the database and in an export alike: booked entries, and each change to them."""

from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, Field

from scorer.ledger.entries import MOST_CHANGES, Entry, EntryNumber, Stake
from scorer.ledger.settling import Transfer
from scorer.rules import HouseRules
from scorer.rules.fields import Name, Record, whole
from scorer.rules.round import MAX_NAGARI

Version = Annotated[int, whole(0, MOST_CHANGES)]
Action = Literal["add", "correct", "undo", "redo"]
Totals = dict[str, int]


class Pricing(Record):
    """The terms under which an entry was first made. It keeps them, whatever is changed later."""

    rules: HouseRules
    chips_per_point: Stake


class Scoring(Record):
    """A round's payout, from `Payout.to_record`, with what it took from other entries."""

    nagari: Annotated[int, whole(0, MAX_NAGARI)]
    dokbak: Name | None = None
    payout: dict[str, Any]


class Booking(Record):
    """An entry as it now stands. `owed` is before any payment is stopped at a last chip."""

    number: EntryNumber
    at: AwareDatetime
    version: Version  # the game's, when someone last changed this entry
    undone: bool = False
    entry: Entry
    pricing: Pricing | None = None
    scoring: Scoring | None = None
    owed: tuple[Transfer, ...] = ()


class Result(Record):
    """What an entry came to."""

    paid: tuple[Transfer, ...] = ()
    logged: Totals = Field(default_factory=dict)
    carry: int = 1


class Effect(Record):
    """An entry's result before and after a change. It has none while it is undone."""

    number: EntryNumber
    before: Result | None = None
    after: Result | None = None


class Change(Record):
    """One step of the history. Steps are only ever added."""

    version: Version
    at: AwareDatetime
    action: Action
    number: EntryNumber
    entry: Entry
    replaced: Entry | None = None
    effects: tuple[Effect, ...]
    totals_before: Totals
    totals_after: Totals
