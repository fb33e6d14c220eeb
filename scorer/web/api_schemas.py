"""The shape of each answer of the API, for the OpenAPI file. A test holds real answers to them."""

from typing import Any, NotRequired

from pydantic import ConfigDict, with_config
from typing_extensions import TypedDict

from scorer.ledger.entries import Entry, GameEnd, Setup
from scorer.ledger.records import Action
from scorer.rules import Ending, HouseRules, Mode
from scorer.rules.payout import Baks, LineRule, Operation
from scorer.rules.round import CountedAs

ByPlayer = dict[str, int]

# `from` is a keyword, so this one cannot be written as a class.
Transfer = TypedDict("Transfer", {"from": str, "to": str, "chips": int})


@with_config(ConfigDict(extra="allow"))
class Message(TypedDict):
    """An error, a warning or a note. Some codes bring further keys, such as `field` or `corners`."""

    code: str
    message: str


class Refusal(TypedDict):
    """A refusal, with every problem of the input."""

    errors: list[Message]


class Line(TypedDict):
    """One step of a sum. A share that is paid for another player has `lines` of its own."""

    rule: LineRule
    why: str
    op: Operation
    operand: int
    value: int
    text: str
    step: str
    shown: str
    lines: NotRequired[list["Line"]]


class ScoredHand(TypedDict):
    hand: str
    name: str
    points: int
    count: int
    cards: list[str]


class Payment(Transfer):
    points: int
    lines: list[Line]


class LoggedPoints(TypedDict):
    points: int
    lines: list[Line]


class Payout(TypedDict):
    """The payout: hands, itemised payments, totals and warnings."""

    winner: str | None
    ending: Ending
    mode: Mode
    hands: list[ScoredHand]
    hand_points: int
    typed: bool
    score: int
    lines: list[Line]
    payments: list[Payment]
    logged: LoggedPoints | None
    totals: ByPlayer
    baks: dict[str, Baks]
    piles: dict[str, list[str]]
    readings: dict[str, dict[str, CountedAs]]
    notes: list[Message]
    warnings: list[Message]


class CardChance(TypedDict):
    card: str
    confidence: float


class FoundCard(CardChance):
    sure: bool
    corners: list[tuple[int, int]]
    alternatives: list[CardChance]


class Detection(TypedDict):
    """The cards of a photo. `piles`, `field` and `groups` hold indices into `cards`."""

    photo: str
    width: int
    height: int
    cards: list[FoundCard]
    piles: NotRequired[list[list[int]]]
    field: NotRequired[list[int]]
    groups: NotRequired[list[list[int]]]
    warnings: list[Message]


class TaughtDeck(TypedDict):
    """A deck whose file cannot be used has `errors`."""

    name: str
    jokers: list[str]
    errors: NotRequired[list[Message]]


class TaughtDecks(TypedDict):
    """The decks, each with its name and its jokers."""

    decks: list[TaughtDeck]


class OpenApiDocument(TypedDict):
    """An OpenAPI 3.1 document."""

    openapi: str
    info: dict[str, str]
    paths: dict[str, Any]
    components: dict[str, Any]


class StartedGame(TypedDict):
    """The game's `id`, and the `url` of its page."""

    id: str
    url: str


class DeletedGame(TypedDict):
    """The `id` of the game that is now deleted."""

    id: str
    deleted: bool


class Pulse(TypedDict):
    """A short text that changes whenever the game does."""

    pulse: str


class BriefEntry(TypedDict):
    """An entry in brief. The keys from `number` on are a round's."""

    entry: int
    kind: str
    at: str
    undone: bool
    text: str
    notes: list[str]
    payments: list[Transfer]
    totals: ByPlayer
    number: NotRequired[int | None]
    ending: NotRequired[Ending]
    winner: NotRequired[str | None]
    unsure: NotRequired[bool]
    hand_points: NotRequired[int]
    score: NotRequired[int]
    nagari: NotRequired[int]
    carry: NotRequired[int]
    multiplier: NotRequired[int]
    typed: NotRequired[bool]


class FullEntry(BriefEntry):
    """The entry with its `input`, the `rules` that it keeps and, for a round, its `payout`."""

    version: int
    input: Entry
    rules: NotRequired[HouseRules]
    chips_per_point: NotRequired[int]
    payout: NotRequired[Payout]


class TransferInMoney(Transfer):
    money: str


class BestRound(TypedDict):
    round: int
    amount: int


class Highlights(TypedDict):
    played: int
    wins: int
    best: BestRound | None
    baks: dict[str, int]


class Game(TypedDict):
    """The game: its terms, `rounds`, `entries`, `totals`, `transfers`, `dealer` and `carry`."""

    id: str
    version: int
    started: str
    imported: str | None
    players: list[str]
    mode: Mode
    buy_in: int
    rules: HouseRules
    chips_per_point: int
    chip_value: str
    currency: str
    ends: GameEnd
    ends_at: int
    deck: str | None
    dealer: str | None
    playing: list[str]
    dropped_last: list[str]
    nagari: int
    carry: int
    over: GameEnd | None
    winners: list[str]
    rematch: str | None
    totals: ByPlayer
    bought: ByPlayer
    chips: ByPlayer
    transfers: list[TransferInMoney]
    paid: list[TransferInMoney]
    highlights: dict[str, Highlights]
    rounds: list[BriefEntry]
    entries: list[BriefEntry]


class EntryResult(TypedDict):
    payments: list[Transfer]
    logged: ByPlayer
    carry: int


class Effect(TypedDict):
    """An entry's result before and after a change. It has none while it is undone."""

    entry: int
    before: EntryResult | None
    after: EntryResult | None


class Change(TypedDict):
    version: int
    at: str
    action: Action
    entry: int
    text: str
    notes: list[str]
    replaced: Entry | None
    effects: list[Effect]
    totals_before: ByPlayer
    totals_after: ByPlayer


class History(TypedDict):
    """The changes, oldest first, each with who was owed what before and after."""

    changes: list[Change]


class SavedEntry(TypedDict):
    """The entry in full, the change with all its effects, and the game's `version` and `totals`."""

    entry: FullEntry
    change: Change
    repeated: bool
    warnings: list[Message]
    version: int
    totals: ByPlayer


class ExportedGame(TypedDict):
    """The whole game with its history, and without its link. Its entries are meant only for importing."""

    format: str
    version: int
    started: str
    setup: Setup
    totals: ByPlayer
    entries: list[dict[str, Any]]
    history: list[dict[str, Any]]
