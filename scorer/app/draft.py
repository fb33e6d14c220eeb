"""A draft is a round while it is being entered. It is also the stored form: see `draft_versions`."""

import hashlib
import secrets
from collections.abc import Iterable, Sequence
from typing import Any, Final, Literal

from pydantic import BaseModel, Field

from scorer.app.clients import Client
from scorer.inputs.fields import name_key
from scorer.problems import N_, Translate
from scorer.rules import (
    ENDINGS_WITHOUT_WINNER,
    Bak,
    Ending,
    Round,
    answers_in,
    asks_seven_yul,
    parse_rules,
    typed_baks,
)
from scorer.rules.house import DEFAULT_PRESET
from scorer.rules.money import Wager
from scorer.rules.round import MAX_GO, Counts
from scorer.vision.detections import Detection

VERSION: Final = 2
DEFAULT_NAMES = (N_("North"), N_("South"), N_("East"), N_("West"))
KEYS_REMEMBERED = 200
BEFORE_GO = "before-go"  # the warning about a pile that was given while play went on

Way = Literal["points", "piles", "table"]


def new_id() -> str:
    return secrets.token_hex(16)


def fingerprint(*values: object) -> str:
    """Return an id that is the same whenever the values are."""
    return hashlib.sha256(repr(values).encode()).hexdigest()[:32]


class Sighting(BaseModel):
    """A sighting is one card of one photo, with what a person has since said about it."""

    photo: str
    index: int
    confirmed: str | None = None
    seen_twice: bool | None = None  # the answer, where it may be a card of another photo

    @property
    def key(self) -> str:
        return f"{self.photo}.{self.index}"


class Pile(BaseModel):
    """Sightings and tapped cards add up, and counts stand in for both.

    Piles may share a photo. Each takes some of its cards, and those that none takes are not counted.
    """

    photos: list[str] = []
    sightings: list[Sighting] = []
    maybe_retakes: list[str] = []  # photos that may show the earlier ones' cards again
    tapped: list[str] = []
    ticked: dict[str, list[int]] = {}  # which copies of a card were ticked in the picker
    empty: bool = False  # said to be empty, which is not the same as not given
    counts: Counts | None = None
    unchecked: bool = False  # it is from a round that a game took while its payout was in doubt
    before_go: bool = False  # play went on after it was given

    @property
    def given(self) -> bool:
        return bool(self.sightings or self.tapped or self.empty or self.counts)


class Undo(BaseModel):
    """This is a pile as it was before something was thrown away, or before `photo` arrived."""

    pile: Pile
    photo: str | None = None
    lost: bool = True  # whether the change threw anything away


class Seat(BaseModel):
    name: str = ""  # left empty, it is shown as a default in the reader's language
    playing: bool = True
    go: int = 0
    shakes: int = 0
    bombs: int = 0
    baks: tuple[Bak, ...] = ()  # these count only with typed points
    pile: Pile = Field(default_factory=Pile)
    undo: Undo | None = None


class TablePhoto(BaseModel):
    """This is a photo of the whole table. Its piles are `loose` until they have `owners`, who then hold them.

    Where the losers pay the same whichever pile is whose, only the pile number `only_said` was asked about.
    """

    photo: str
    loose: list[Pile] = []
    owners: list[int] = []  # the seat of each pile
    only_said: int | None = None
    camera: str = ""  # it tells the phones apart, since each sees the table from its own side
    replaced: "TablePhoto | None" = None  # what a Cancel brings back


class PileSeen(BaseModel):
    photos: list[str]
    cards: list[str]


class CallsSaw(BaseModel):
    """This is the round as it stood when a person last answered its calls on the screen."""

    piles: dict[int, PileSeen]  # by seat
    go: int  # of all the players together
    typed: bool


class GameLink(BaseModel):
    """A link names the game of a draft. A correction also names its entry, and the version that it saw."""

    game: str
    entry: int | None = None
    version: int = 0


class Draft(BaseModel):
    """A player is known by the number of their seat, which never changes."""

    version: Literal[2] = VERSION
    seats: list[Seat] = Field(default_factory=lambda: [Seat(), Seat(), Seat(playing=False)])
    photos: dict[str, Detection] = {}
    table: TablePhoto | None = None
    close_ups: dict[str, str] = {}  # a small JPEG in Base64 for each unsure sighting's key
    accepted: list[str] = []  # keys of the warnings that a person has looked into

    way: Way | None = None
    ending: Ending = "stop"
    winner: int | None = None
    points: int | None = None
    seven_yul: bool = False
    calls_asked: bool = False
    calls_saw: CallsSaw | None = None
    multiplier: int = 1
    answers: dict[str, str] = {}  # by the keys of the rules' questions

    rules: Any = DEFAULT_PRESET
    wager: Wager = Wager()
    nagari: int = 0
    deck: str | None = None

    game: GameLink | None = None
    game_version: int = 0  # at which the names were last read, so that they follow a rename
    saved: GameLink | None = None  # where its game booked it, which is what a correction needs
    sample: bool = False
    owner: Client | None = None  # whose share of the store it takes
    revision: int = 0
    keys: list[str] = []  # of the latest posts, so that a retry changes nothing

    @property
    def playing(self) -> list[int]:
        return [number for number, seat in enumerate(self.seats) if seat.playing]

    @property
    def losers(self) -> list[int]:
        return [number for number in self.playing if number != self.winner]

    @property
    def has_winner(self) -> bool:
        return self.ending not in ENDINGS_WITHOUT_WINNER

    @property
    def typed(self) -> bool:
        return self.ending == "stop" and self.way == "points"

    @property
    def uses_piles(self) -> bool:
        return self.ending == "stop" and self.way != "points"

    @property
    def touched(self) -> bool:
        began = self.winner is not None or self.ending != "stop" or self.way or self.photos
        return bool(began) or any(seat.pile.given for seat in self.seats)

    def names(self, translate: Translate = N_) -> list[str]:
        """Return every seat's name, with defaults that nobody else has taken."""
        taken = {name_key(seat.name) for seat in self.seats}
        names: list[str] = []
        for number, seat in enumerate(self.seats):
            defaults = map(translate, DEFAULT_NAMES[number:] + DEFAULT_NAMES)
            free = (name for name in defaults if name_key(name) not in taken and name not in names)
            names.append(seat.name or next(free))
        return names

    def is_repeat(self, key: str | None) -> bool:
        """Say whether a post with this key was already applied. From now on, it was."""
        if key in self.keys:
            return True
        if key:
            self.keys = [*self.keys, key][-KEYS_REMEMBERED:]
        return False

    def accept(self, key: str) -> None:
        """Note that a person has looked into the warning with this key."""
        self.accepted = [*self.accepted, key[:64]][-KEYS_REMEMBERED:]

    def choose_winner(self, seat: int | None) -> None:
        """Calls, baks and answers are given with a winner in mind, so they are asked again for another."""
        if seat != self.winner:
            self.answers = {}
        if seat != self.winner and self.calls_asked:
            self.forget_calls()
        self.winner = seat

    def forget_calls(self) -> None:
        self.calls_asked = False
        for each in self.seats:
            each.go, each.shakes, each.bombs, each.baks = 0, 0, 0, ()

    def choose_players(self, playing: Sequence[int]) -> None:
        """Nobody has asked whether a newcomer called Go, so the calls are asked again."""
        if set(playing) - set(self.playing):
            self.calls_asked = False
        for number, seat in enumerate(self.seats):
            seat.playing = number in playing
        if self.winner not in self.playing:
            self.choose_winner(None)

    def choose_rules(self, rules: Any) -> None:
        """Nobody has asked about a bak that the old rules did not play, so typed points are shown again."""
        if self.typed and rules != self.rules:
            old, new = parse_rules(self.rules), parse_rules(rules)
            if set(typed_baks(new)) - set(typed_baks(old)) or asks_seven_yul(new) > asks_seven_yul(old):
                self.calls_asked = False
        self.rules = rules

    def call_go(self, seat: int) -> None:
        """Play goes on, so whatever was said about the piles and the winner may no longer hold."""
        self.seats[seat].go = min(self.seats[seat].go + 1, MAX_GO)
        self.ending, self.winner, self.calls_asked, self.calls_saw = "stop", None, False, None
        self.doubt_piles(range(len(self.seats)))

    def doubt_piles(self, seats: Iterable[int]) -> None:
        """Play went on after these piles were given, and after any question was answered."""
        self.answers = {}
        for seat in seats:
            self.seats[seat].pile.before_go = self.seats[seat].pile.given
        self.accepted = [key for key in self.accepted if not key.startswith(BEFORE_GO)]

    def forget_unused_photos(self) -> None:
        piles = [seat.pile for seat in self.seats] + [seat.undo.pile for seat in self.seats if seat.undo]
        used = {photo for pile in piles for photo in pile.photos}
        if self.table and self.table.owners and self.table.photo not in used:
            self.table, self.way = None, "piles" if self.way == "table" else self.way
        used |= {table.photo for table in (self.table, self.table and self.table.replaced) if table}
        self.photos = {photo: found for photo, found in self.photos.items() if photo in used}
        self.close_ups = {key: jpeg for key, jpeg in self.close_ups.items() if key.split(".")[0] in used}

    def at_same_table(self) -> "Draft":
        """Return a blank round with the same players, rules, wager and deck."""
        seats = [Seat(name=seat.name, playing=seat.playing) for seat in self.seats]
        return Draft(seats=seats, rules=self.rules, wager=self.wager, deck=self.deck)


def draft_of(round: Round, people: Sequence[str] = ()) -> Draft:
    """Return the draft that gives this round again. `people` take the first seats, playing or not."""
    names = list(dict.fromkeys([*people, *(player.name for player in round.players)]))
    seats = [Seat(name=name, playing=False) for name in names]
    draft = Draft(
        seats=seats,
        ending=round.ending,
        winner=names.index(round.winner) if round.winner else None,
        calls_asked=round.ending == "stop",
        multiplier=round.multiplier,
        answers=answers_in(round, [names.index(player.name) for player in round.players]),
        rules=round.rules.to_json(),
        wager=Wager(mode=round.mode, chips_per_point=round.chips_per_point),
        nagari=round.nagari,
    )
    for player in round.players:
        seat = seats[names.index(player.name)]
        seat.playing, seat.baks = True, player.baks or ()
        seat.go, seat.shakes, seat.bombs = player.go, player.shakes, player.bombs
        seat.pile = Pile(tapped=list(player.cards or ()), empty=player.cards == (), counts=player.counts)
        if player.points is not None:
            draft.way, draft.points, draft.seven_yul = "points", player.points, bool(player.seven_yul)
    return draft
