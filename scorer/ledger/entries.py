"""What a table can tell the ledger: how the game is set up, and each kind of entry."""

from typing import Annotated, Any, Literal, get_args

from pydantic import Field

from scorer.inputs.fields import BadValue, Checked, Name, Record, Switch, choice, whole
from scorer.inputs.typed_text import tidy_line
from scorer.limits import NOTE_LENGTH
from scorer.problems import N_
from scorer.rules import PRESETS, HouseRules
from scorer.rules.house import DEFAULT_PRESET
from scorer.rules.money import ChipValue, Currency
from scorer.rules.round import MAX_CHIPS_PER_POINT, MODES

MOST_SEATED = 6
MOST_PEOPLE = 12  # with those who have left; settling up tries every subset of them
MOST_ENTRIES = 5_000
MOST_CHANGES = 20_000
MOST_CHIPS = 10**12
HAND_SIZE = 7

_NOT_A_NOTE = N_("{field} must be one line of at most {most} characters, not {value}.")


def _read_note(value: Any) -> str:
    if isinstance(value, str) and (note := tidy_line(value, NOTE_LENGTH)) is not None:
        return note
    raise BadValue("bad-value", _NOT_A_NOTE, most=NOTE_LENGTH)


Note = Annotated[str, Checked(_read_note, {"type": "string", "maxLength": NOTE_LENGTH})]
Chips = Annotated[int, whole(1, MOST_CHIPS)]
ChipsOrNone = Annotated[int, whole(0, MOST_CHIPS)]
Stake = Annotated[int, whole(1, MAX_CHIPS_PER_POINT)]
EntryNumber = Annotated[int, whole(1, MOST_ENTRIES)]
Playing = Annotated[tuple[Name, ...], Field(max_length=MOST_SEATED, fail_fast=True)]
Ends = Annotated[str, choice("table", "rounds", "total", "out-of-chips")]


class Terms(Record):
    """What the table has agreed, and may agree otherwise later."""

    rules: HouseRules = Field(default_factory=lambda: PRESETS[DEFAULT_PRESET])
    chips_per_point: Stake = 1
    chip_value: ChipValue = "0"
    currency: Currency = ""
    ends: Ends = "table"
    ends_at: ChipsOrNone = 0  # the number of rounds, or the total


class Setup(Terms):
    """A new game. Only `players` is needed. `rules` may also be a preset's name."""

    players: tuple[Name, ...] = Field(json_schema_extra={"minItems": 2, "maxItems": MOST_SEATED})
    mode: Annotated[str, choice(*MODES)] = "chips"
    buy_in: ChipsOrNone = 0
    dealer: Name | None = None
    deck: Name | None = None


class PlayedRound(Record):
    """A round. The game supplies its rules, mode, stake and carry. `unsure` marks a payout in doubt."""

    kind: Literal["round"]
    round: dict[str, Any]
    unsure: Switch = False


class Opening(Record):
    """A ppeok or ttadak on a first turn. `turn` counts ppeok in a row."""

    kind: Literal["opening-ppeok", "opening-ttadak"]
    player: Name
    players: Playing = ()
    turn: Annotated[int, whole(1, 3)] = 1


class GwangSale(Record):
    """`player` sits out and sells to the three `players`. `extras` are ssangpi and jokers."""

    kind: Literal["gwang-sale"]
    player: Name
    players: Playing = ()
    dealer: Name | None = None
    gwang: Annotated[int, whole(0, 5)]
    extras: Annotated[int, whole(0, HAND_SIZE)] = 0


class Dokbak(Record):
    """`player` pays both shares of the round in that `entry`: by default, of the latest round."""

    kind: Literal["dokbak"]
    player: Name
    entry: EntryNumber | None = None


class FreeTransfer(Record):
    """`player` gives chips to another."""

    kind: Literal["transfer"]
    player: Name
    to: Name
    chips: Chips
    note: Note = ""


class BuyIn(Record):
    """More chips for a player. They are not winnings."""

    kind: Literal["buy-in"]
    player: Name
    chips: Chips


class Join(Record):
    """Someone sits down, or comes back. A newcomer's `chips` are by default the game's buy-in."""

    kind: Literal["join"]
    player: Name
    chips: ChipsOrNone | None = None


class Leave(Record):
    """Someone gets up. Their total stays, and is settled with the rest."""

    kind: Literal["leave"]
    player: Name


class NewTerms(Record):
    """Changes from now on. What is left out stays as it is."""

    kind: Literal["terms"]
    rules: HouseRules | None = None
    chips_per_point: Stake | None = None
    chip_value: ChipValue | None = None
    currency: Currency | None = None
    ends: Ends | None = None
    ends_at: ChipsOrNone | None = None

    def changes(self) -> dict[str, Any]:
        return {key: value for key, value in self if key != "kind" and value is not None}


class End(Record):
    """The table says that the game is over."""

    kind: Literal["end"]


_AnyEntry = PlayedRound | Opening | GwangSale | Dokbak | FreeTransfer | BuyIn | Join | Leave | NewTerms | End
Entry = Annotated[_AnyEntry, Field(discriminator="kind")]

KINDS: dict[str, type[Record]] = {
    kind: model for model in get_args(_AnyEntry) for kind in get_args(model.model_fields["kind"].annotation)
}


def playing_in(entry: Entry) -> tuple[str, ...]:
    """Who held cards, if the entry says."""
    if isinstance(entry, PlayedRound):
        return tuple(player["name"] for player in entry.round["players"])
    return entry.players if isinstance(entry, Opening | GwangSale) else ()


def named_in(entry: Entry) -> tuple[str, ...]:
    others = (getattr(entry, field, None) for field in ("player", "to"))
    return (*playing_in(entry), *filter(None, others))
