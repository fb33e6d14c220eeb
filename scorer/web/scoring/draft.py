"""A round while it is being entered. This is also the stored form, so a change needs a new VERSION."""

import secrets
from typing import Any, Final, Literal

from pydantic import BaseModel, Field

from scorer.inputs.fields import name_key
from scorer.problems import N_
from scorer.rules.house import DEFAULT_PRESET
from scorer.vision.detections import Alternative, Corners, FoundCard
from scorer.web.language import gettext

VERSION: Final = 1
DEFAULT_NAMES = (N_("North"), N_("South"), N_("East"), N_("West"))
KEYS_REMEMBERED = 60


def new_id() -> str:
    return secrets.token_hex(16)


class ShotCard(BaseModel):
    """A card as it was read from a photo, with what a person has since said about it."""

    card: str
    confidence: float
    sure: bool
    corners: Corners
    alternatives: dict[str, float] = {}
    confirmed: str | None = None
    removed: bool = False
    seen_twice: bool | None = None  # the answer, where it may be a card of another photo

    def as_found(self) -> FoundCard:
        if self.confirmed:
            return FoundCard(self.confirmed, 1.0, True, self.corners)
        alternatives = tuple(Alternative(*pair) for pair in self.alternatives.items())
        return FoundCard(self.card, self.confidence, self.sure, self.corners, alternatives)


class ShotWarning(BaseModel):
    code: str
    messages: dict[str, str]  # by language
    corners: Corners | None = None


class Shot(BaseModel):
    """What one photo was read as. The picture itself is not stored."""

    id: str = Field(default_factory=new_id)
    width: int
    height: int
    cards: list[ShotCard]
    warnings: list[ShotWarning] = []

    def warning_key(self, number: int) -> str:
        return f"{self.id}.w{number}"


class Pile(BaseModel):
    """Photos and tapped cards add up. Counts stand in for both, and answers for what is still unknown."""

    shots: list[Shot] = []
    tapped: list[str] = []
    ticked: dict[str, list[int]] = {}  # which copies of a card were ticked in the picker
    empty: bool = False  # said to be empty, which is not the same as not given
    counts: dict[str, Any] | None = None
    answers: dict[str, bool | int] = {}
    pi_or_more: bool = False  # the answer about pi is a lower bound
    accepted: list[str] = []  # keys of the warnings that a person has looked into
    unchecked: bool = False  # it is from a round that a game took while its payout was in doubt
    readings: dict[str, str] = {}  # of the cup and the bridge

    @property
    def touched(self) -> bool:
        return bool(self.shots or self.tapped or self.empty or self.answers) or self.counts is not None


class Seat(BaseModel):
    name: str = ""  # left empty, it is shown as a default in the reader's language
    playing: bool = True
    go: int = 0
    shakes: int = 0
    bombs: int = 0
    pile: Pile = Field(default_factory=Pile)


class GameLink(BaseModel):
    """`slot` tells one round of a game from another. Its meaning is the game's."""

    game: str
    slot: str


class Draft(BaseModel):
    """A player is known by the number of their seat, which never changes."""

    version: Literal[1] = VERSION
    seats: list[Seat] = Field(default_factory=lambda: [Seat(), Seat(), Seat(playing=False)])
    winner: int | None = 0
    ending: str = "stop"
    callers: dict[str, int] = {}  # which loser called Go "first", and which "last"
    dokbak: int | None = None

    rules: Any = DEFAULT_PRESET
    mode: str = "chips"
    chips_per_point: int = 1
    nagari: int = 0
    deck: str | None = None

    game: GameLink | None = None
    saved_url: str | None = None
    sample: bool = False
    revision: int = 0
    keys: list[str] = []  # of the latest posts, so that a retry changes nothing
    undo: tuple[int, Pile] | None = None  # a seat's pile before something was thrown away

    @property
    def touched(self) -> bool:
        return any(seat.pile.touched or seat.go or seat.shakes or seat.bombs for seat in self.seats)

    @property
    def playing(self) -> list[int]:
        return [number for number, seat in enumerate(self.seats) if seat.playing]

    @property
    def losers(self) -> list[int]:
        return [number for number in self.playing if number != self.winner]

    def names(self) -> list[str]:
        """Every seat's name, with defaults that nobody else has taken."""
        taken = {name_key(seat.name) for seat in self.seats}
        names: list[str] = []
        for number, seat in enumerate(self.seats):
            defaults = map(gettext, DEFAULT_NAMES[number:] + DEFAULT_NAMES)
            free = (name for name in defaults if name_key(name) not in taken and name not in names)
            names.append(seat.name or next(free))
        return names

    def keep_for_undo(self, seat: int) -> None:
        self.undo = (seat, self.seats[seat].pile.model_copy(deep=True))

    def is_repeat(self, key: str | None) -> bool:
        """Whether a post with this key was already applied. From now on, it was."""
        if key in self.keys:
            return True
        if key:
            self.keys = [*self.keys, key][-KEYS_REMEMBERED:]
        return False

    def at_same_table(self) -> "Draft":
        """A blank round with the same players, rules and stake."""
        named = any(seat.name for seat in self.seats)
        return Draft(
            seats=[Seat(name=seat.name, playing=seat.playing) for seat in self.seats],
            winner=None if named else 0,  # with real names, nobody is the winner by default
            **self.model_dump(include={"rules", "mode", "chips_per_point", "deck"}),
        )
