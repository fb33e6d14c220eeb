"""What happened in a round, as records. `parsing` makes them from what people type."""

from typing import Annotated, Any

from pydantic import Field, WithJsonSchema
from pydantic.json_schema import SkipJsonSchema

from scorer.cards import CODES
from scorer.inputs.fields import Name, Record, Switch, choice, whole
from scorer.rules.hands import SETS, Tally, count_pile
from scorer.rules.house import DEFAULT_PRESET, PRESET_TITLES, HouseRules
from scorer.rules.presets import PRESETS

MODES = ("chips", "points")
ENDINGS = ("stop", "president", "three-ppeok", "nagari", "void")
ENDINGS_WITHOUT_WINNER = ("nagari", "void")
MAX_GO = 20
MAX_SHAKES = 10
MAX_NAGARI = 100
MAX_CHIPS_PER_POINT = 1_000_000
MAX_PI = 45  # every pi, six jokers, the cup and the bridge

_CARDS_SCHEMA = {
    "description": "Codes or common names, as a list or as one string. An empty list is an empty pile.",
    "anyOf": [{"type": "array", "items": {"type": "string", "examples": list(CODES)}}, {"type": "string"}],
}
YulOrPi = Annotated[str, choice("yul", "pi")]
PiCount = Annotated[int, whole(0, MAX_PI)]


def nagari_after(nagari: int, ending: str) -> int:
    """How many nagari in a row the next round inherits."""
    return {"nagari": min(nagari + 1, MAX_NAGARI), "void": nagari}.get(ending, 0)


class Counts(Record):
    """A pile as its owner counted it. What is left out is 0."""

    gwang: Annotated[int, whole(0, 5)] = 0
    rain: Switch | None = None
    yul: Annotated[int, whole(0, 9)] = 0
    tti: Annotated[int, whole(0, 10)] = 0
    pi: PiCount = 0
    sets: tuple[Annotated[str, choice(*SETS)], ...] = ()

    def tally(self) -> Tally:
        rain = bool(self.rain) or self.gwang == 5
        return Tally(self.gwang, rain, self.yul, self.tti, self.pi, frozenset(self.sets))


class Answers(Record):
    """What is known of a loser's pile. What is left out is unknown."""

    has_cards: Switch | None = None
    has_gwang: Switch | None = None
    has_yul: Switch | None = None
    pi: PiCount | None = None


class Player(Record):
    """A pile is given by one of `cards`, `counts` and `answers`, or not at all."""

    name: Name
    go: Annotated[int, whole(0, MAX_GO)] = 0
    shakes: Annotated[int, whole(0, MAX_SHAKES)] = 0
    bombs: Annotated[int, whole(0, MAX_SHAKES)] = 0
    cup: YulOrPi | None = None
    bridge: YulOrPi | None = None
    cards: Annotated[tuple[str, ...] | None, WithJsonSchema(_CARDS_SCHEMA)] = None
    photos: SkipJsonSchema[tuple[str, ...]] = Field(default=(), exclude=True)
    counts: Counts | None = None
    answers: Answers | None = None

    def tally(self) -> Tally | None:
        """None unless the whole pile is known."""
        if self.cards is not None:
            return count_pile(self.cards)
        return self.counts.tally() if self.counts else None

    @property
    def knows_pi(self) -> bool:
        if self.answers:
            return self.answers.pi is not None or self.answers.has_cards is False
        return self.cards is not None or self.counts is not None


class _OrPresetName:
    """Adds to the schema what `read_rules` takes besides an object."""

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> dict[str, Any]:
        return {"anyOf": [{"type": "string", "enum": list(PRESET_TITLES)}, handler(schema)]}


class Round(Record):
    """One round. Only `players` is always needed, and `winner` unless the ending is nagari or void."""

    rules: Annotated[HouseRules, _OrPresetName()] = Field(default_factory=lambda: PRESETS[DEFAULT_PRESET])
    mode: Annotated[str, choice(*MODES)] = "chips"
    chips_per_point: Annotated[int, whole(1, MAX_CHIPS_PER_POINT)] = 1
    ending: Annotated[str, choice(*ENDINGS)] = "stop"
    winner: Name | None = None
    nagari: Annotated[int, whole(0, MAX_NAGARI)] = 0
    go_order: tuple[Name, ...] = ()
    dokbak: Name | None = None
    players: tuple[Player, ...] = Field(json_schema_extra={"minItems": 2, "maxItems": 3})

    @property
    def losers(self) -> list[Player]:
        return [player for player in self.players if player.name != self.winner]

    def player(self, name: str | None) -> Player:
        return next(player for player in self.players if player.name == name)

    def rule(self, pair: str) -> Any:
        """The value of a house rule that depends on the number of players."""
        return self.rules.at_table(pair, len(self.players))

    def with_player(self, name: str, **changes: Any) -> "Round":
        """A copy that is not validated again, to ask what would be paid if something were otherwise."""
        players = tuple(
            each.model_copy(update=changes) if each.name == name else each for each in self.players
        )
        return self.model_copy(update={"players": players})

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)
