"""One game at one version, and the changes that lead to the next. Nothing here touches the disk."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Any

from pydantic import ValidationError

from scorer.inputs.fields import name_key
from scorer.ledger import rounds
from scorer.ledger.booking import Clerk
from scorer.ledger.entries import (
    CLOSING_ROOM,
    MOST_CHANGES,
    MOST_ENTRIES,
    MOST_PEOPLE,
    MOST_SEATED,
    Dokbak,
    End,
    Handover,
    Join,
    NewTerms,
    Rename,
    Setup,
    named_in,
)
from scorer.ledger.evening import Evening, Row
from scorer.ledger.records import Action, Booking, Change, Effect
from scorer.ledger.repricing import repriced
from scorer.ledger.rewriting import renamed, split
from scorer.ledger.settling import Transfer, transfers_left
from scorer.ledger.terms import NO_CHANGE
from scorer.problems import N_, Problem, Refusal
from scorer.rules.money import Wager

_HANDOVERS_FOLLOWED = 20  # each one is worked through whenever the transfers are shown

_UNKNOWN_ENTRY = N_("This game has no entry {number}.")
_UNDONE = N_("That entry is undone. Restore it first.")
_NOT_UNDONE = N_("That entry is not undone.")
FULL = N_("This game has as many entries as it can hold. End it, settle up, and start a rematch.")
_CROWDED = N_("At most {seated} people can be at the table, and {people} over the whole game.")
_TWO_SPELLINGS = N_("Later entries spell that name as {name}. Spell it the same way.")
_TWO_DOKBAK = N_("That round already has a dokbak. Correct or undo that one.")
_ABSENT = N_("{name} would then have played or paid without being at the table. Change those entries first.")
_NAME_TAKEN = N_("Someone else in this game is called {name}.")
_RENAME_AGAIN = N_("That renaming cannot be changed now. Rename the person again instead.")
_ALREADY_PAID = N_("Money has been paid at the present value. Undo those payments before you change it.")


@dataclass(frozen=True)
class Game:
    id: str
    started: datetime
    setup: Setup
    bookings: tuple[Booking, ...] = ()
    version: int = 0  # how many changes it has had
    deck: str | None = None
    rematch: str | None = None
    latest: Change | None = None
    imported: datetime | None = None  # when this copy was made from an export

    @cached_property
    def evening(self) -> Evening:
        return Evening(self.setup, self.bookings)

    @cached_property
    def wager(self) -> Wager:
        return self.evening.terms.wager(self.setup.mode)

    @cached_property
    def transfers(self) -> list[Transfer]:
        """These settle what has not been paid yet."""
        if self.setup.mode == "points":
            return []
        handovers = self.evening.handovers
        followed = min(self.evening.handovers_since_play, _HANDOVERS_FOLLOWED)
        return transfers_left(self.evening.unpaid(), handovers[len(handovers) - followed :])

    @property
    def in_money(self) -> bool:
        """This is true where people count in money alone, and hold no chips."""
        return self.wager.has_money and (self.wager.plays_for == "money" or not self.evening.has_chips)

    @property
    def has_amounts(self) -> bool:
        """This is true once the game holds an amount that another value for a chip would change."""
        priced = any(booking.pricing or booking.owed for booking in self.bookings)
        return priced or self.evening.has_chips or bool(self.evening.handovers)

    @property
    def is_full(self) -> bool:
        return len(self.bookings) >= MOST_ENTRIES or self.version >= MOST_CHANGES

    @property
    def can_play(self) -> bool:
        return len(self.evening.seated) > 1 and not self.evening.over and not self.is_full

    def row(self, number: int) -> Row:
        if not 1 <= number <= len(self.bookings):
            raise Refusal(Problem("unknown-entry", _UNKNOWN_ENTRY, {"number": number}))
        return self.evening.rows[number - 1]

    def clerk(self, number: int | None = None) -> Clerk:
        """Return the clerk for the next entry, or for a correction of the one with that number."""
        if number is None:
            return Clerk(self.evening, self.wager)
        old = self.row(number).booking
        return Clerk(Evening(self.setup, self.bookings[: number - 1]), self.wager, old)

    def add(self, data: Any, now: datetime) -> "Step":
        fields = self.clerk().book(data)
        entry, number = fields["entry"], len(self.bookings) + 1
        _check_room(entry, number, MOST_ENTRIES)
        renaming = (entry.player, entry.to) if isinstance(entry, Rename) else None
        return self._step("add", Booking(number=number, at=now, version=0, **fields), now, renaming)

    def add_with_split_chips(self, data: Any, parts: int, now: datetime) -> "Step | None":
        """Split every chip into parts, and then add the entry. Return None if they cannot be split so."""
        try:
            setup, bookings = split(self.setup, parts), [split(booking, parts) for booking in self.bookings]
        except ValidationError:
            return None
        for index, booking in enumerate(bookings):
            if was := self.bookings[index].scoring:
                bookings[index] = rounds.scored(booking, setup.mode, was.nagari, was.dokbak)
        step = replace(self, setup=setup, bookings=tuple(bookings)).add(data, now)
        change = step.change.model_copy(update={"split": parts})
        return Step(replace(step.game, latest=change), change)

    def correct(self, number: int, data: Any, now: datetime) -> "Step":
        old = self.row(number).booking
        if old.undone:
            raise Refusal(Problem("entry-undone", _UNDONE))
        if isinstance(old.entry, Rename):
            raise Refusal(Problem("rename-again", _RENAME_AGAIN))
        clerk = self.clerk(number)
        new, renaming = old.model_copy(update=clerk.book(data)), None
        if isinstance(old.entry, Join) and isinstance(new.entry, Join):
            was, now_called = old.entry.player, new.entry.player
            if was not in clerk.table.totals and now_called not in self.evening.totals:
                renaming = was, now_called  # it is the same newcomer, whose name was mistyped
        return self._step("correct", new, now, renaming)

    def correct_whole_round(self, number: int, entry: dict[str, Any], now: datetime) -> list["Step"]:
        """Correct a round so that it pays just what it says, whatever dokbak was entered for it apart."""
        game, steps, round = self, [], entry["round"]
        for booking in self._dokbak_entries(number):
            if named_in(booking.entry) == (round.get("dokbak"),):
                round = {**round, "dokbak": None}
            else:
                steps.append(game.set_undone(booking.number, True, now))
                game = steps[-1].game
        return [*steps, game.correct(number, {**entry, "round": round}, now)]

    def set_undone(self, number: int, undone: bool, now: datetime) -> "Step":
        old = self.row(number).booking
        if old.undone == undone:
            raise Refusal(Problem("entry-undone", _UNDONE) if undone else Problem("not-undone", _NOT_UNDONE))
        renaming = self._renaming_for(number, old.entry, undone) if isinstance(old.entry, Rename) else None
        return self._step(
            "undo" if undone else "redo", old.model_copy(update={"undone": undone}), now, renaming
        )

    def rematch_setup(self) -> Setup:
        """Return the same table on today's terms. If nearly all have left, everyone who played comes back."""
        evening = self.evening
        players = evening.seated if len(evening.seated) > 1 else list(evening.totals)[:MOST_SEATED]
        dealer = evening.dealer if evening.dealer in players else players[0]
        buy_in = evening.buy_in
        if not buy_in and (evening.terms.ends == "out-of-chips" or evening.terms.rules.stop_at_last_chip):
            buy_in = max(evening.bought.values())  # they bought in only after the start
        changes = {"players": tuple(players), "dealer": dealer, "deck": self.deck, "buy_in": buy_in}
        return self.setup.model_copy(update={**dict(evening.terms), **changes})

    def check_table(self) -> None:
        """Undoing a leaving, or correcting a joining, can bring about what no new entry could."""
        people = self.evening.totals
        if len(self.evening.seated) > MOST_SEATED or len(people) > MOST_PEOPLE:
            raise Refusal(Problem("table-full", _CROWDED, {"seated": MOST_SEATED, "people": MOST_PEOPLE}))
        spellings = Counter(map(name_key, people))
        for name in reversed(people):
            if spellings[name_key(name)] > 1:
                raise Refusal(Problem("duplicate-player", _TWO_SPELLINGS, {"name": name}))

    def _step(
        self, action: Action, booking: Booking, now: datetime, renaming: tuple[str, str] | None
    ) -> "Step":
        number, version = booking.number, self.version + 1
        _check_room(booking.entry, version, MOST_CHANGES)
        before = self._renamed(*renaming) if renaming else self
        booking = booking.model_copy(update={"version": version})
        bookings = (*before.bookings[: number - 1], booking, *before.bookings[number:])
        if isinstance(booking.entry, NewTerms):
            bookings = repriced(bookings, self.setup.mode)
        game = replace(before, bookings=rounds.reworked(bookings, self.setup.mode, number), version=version)
        game._check_step(before, booking)
        change = Change(
            version=version,
            at=now,
            action=action,
            number=number,
            entry=booking.entry,
            replaced=self.bookings[number - 1].entry if action == "correct" else None,
            effects=_effects(before.evening, game.evening, number),
            totals_before=before.evening.totals,
            totals_after=game.evening.totals,
            renamed=renaming,
        )
        return Step(replace(game, latest=change), change)

    def _check_step(self, before: "Game", changed: Booking) -> None:
        self.check_table()
        if absent := self.evening.absentees - before.evening.absentees:
            raise Refusal(Problem("player-absent", _ABSENT, {"name": min(absent)[1]}))
        was, now = before.wager, self.wager
        revalued = was.has_money and (was.chip_value, was.currency) != (now.chip_value, now.currency)
        if revalued and self.evening.handovers:
            raise Refusal(Problem("already-paid", _ALREADY_PAID))
        if isinstance(changed.entry, Dokbak) and not changed.undone:
            row = self.row(changed.entry.entry or 0)
            if len(self._dokbak_entries(row.booking.number)) + bool(row.round and row.round.dokbak) > 1:
                raise Refusal(Problem("bad-dokbak", _TWO_DOKBAK))

    def _dokbak_entries(self, number: int) -> list[Booking]:
        live = (booking for booking in self.bookings[number:] if not booking.undone)
        return [each for each in live if isinstance(each.entry, Dokbak) and each.entry.entry == number]

    def _renaming_for(self, number: int, entry: Rename, undone: bool) -> tuple[str, str]:
        """Return the old name and the new, unless a later renaming leaves it unclear who is meant."""
        old, new = (entry.to, entry.player) if undone else (entry.player, entry.to)
        later = [each.entry for each in self.bookings[number:] if not each.undone]
        touched = any(old in (each.player, each.to) for each in later if isinstance(each, Rename))
        if touched or old not in self.evening.totals:
            raise Refusal(Problem("rename-again", _RENAME_AGAIN))
        return old, new

    def _renamed(self, old: str, new: str) -> "Game":
        if old == new:
            raise Refusal(NO_CHANGE)
        others = set(self.evening.totals)
        for booking in self.bookings:  # an undone entry may name someone whose joining is undone too
            if old in (names := named_in(booking.entry)):
                others.update(names)
        if name_key(new) in {name_key(name) for name in others - {old}}:
            raise Refusal(Problem("duplicate-player", _NAME_TAKEN, {"name": new}))
        bookings = tuple(renamed(booking, old, new) for booking in self.bookings)
        return replace(self, setup=renamed(self.setup, old, new), bookings=bookings)


@dataclass(frozen=True)
class Step:
    """A step is one change, with the game that it leads to."""

    game: Game
    change: Change


def _check_room(entry: object, count: int, most: int) -> None:
    if count > most + (CLOSING_ROOM if isinstance(entry, End | Handover) else 0):
        raise Refusal(Problem("game-full", FULL))


def _effects(before: Evening, after: Evening, changed: int) -> tuple[Effect, ...]:
    """Return the effect on the changed entry, and then on each other one that now comes to something else."""
    old = before.rows[changed - 1].result() if changed <= len(before.rows) else None
    effects = [Effect(number=changed, before=old, after=after.rows[changed - 1].result())]
    for was, now in zip(before.rows, after.rows, strict=False):
        differs = (was.paid, was.logged, was.carry) != (now.paid, now.logged, now.carry)
        if differs and now.booking.number != changed:
            effects.append(Effect(number=now.booking.number, before=was.result(), after=now.result()))
    return tuple(effects)
