"""One game at one version, and the changes that lead to the next. Nothing here touches the disk."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Any

from scorer.inputs.fields import name_key
from scorer.ledger import rounds
from scorer.ledger.booking import Clerk
from scorer.ledger.entries import MOST_CHANGES, MOST_ENTRIES, MOST_PEOPLE, MOST_SEATED, Dokbak, Setup
from scorer.ledger.evening import Evening, Row
from scorer.ledger.records import Action, Booking, Change, Effect
from scorer.ledger.settling import Transfer, fewest_transfers
from scorer.problems import N_, Problem, Refusal

_UNKNOWN_ENTRY = N_("This game has no entry {number}.")
_UNDONE = N_("That entry is undone. Restore it first.")
_NOT_UNDONE = N_("That entry is not undone.")
_FULL = N_("This game has as many entries as it can hold. Settle up, and start a rematch.")
_CROWDED = N_("At most {seated} people can be at the table, and {people} over the whole game.")
_TWO_SPELLINGS = N_("Later entries spell that name as {name}. Spell it the same way.")
_TWO_DOKBAK = N_("That round already has a dokbak. Correct or undo that one.")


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

    @cached_property
    def evening(self) -> Evening:
        return Evening(self.setup, self.bookings)

    @cached_property
    def transfers(self) -> list[Transfer]:
        return fewest_transfers(self.evening.totals) if self.setup.mode == "chips" else []

    def row(self, number: int) -> Row:
        if not 1 <= number <= len(self.bookings):
            raise Refusal(Problem("unknown-entry", _UNKNOWN_ENTRY, {"number": number}))
        return self.evening.rows[number - 1]

    def clerk(self, number: int | None = None) -> Clerk:
        """For the next entry, or for a correction of that one."""
        if number is None:
            return Clerk(self.evening, self.setup.buy_in)
        old = self.row(number).booking
        return Clerk(Evening(self.setup, self.bookings[: number - 1]), self.setup.buy_in, old)

    def add(self, data: Any, now: datetime) -> "Step":
        if len(self.bookings) >= MOST_ENTRIES:
            raise Refusal(Problem("game-full", _FULL))
        booking = Booking(number=len(self.bookings) + 1, at=now, version=0, **self.clerk().book(data))
        return self._step("add", booking, now)

    def correct(self, number: int, data: Any, now: datetime) -> "Step":
        old = self.row(number).booking
        if old.undone:
            raise Refusal(Problem("entry-undone", _UNDONE))
        return self._step("correct", old.model_copy(update=self.clerk(number).book(data)), now)

    def set_undone(self, number: int, undone: bool, now: datetime) -> "Step":
        old = self.row(number).booking
        if old.undone == undone:
            raise Refusal(Problem("entry-undone", _UNDONE) if undone else Problem("not-undone", _NOT_UNDONE))
        return self._step("undo" if undone else "redo", old.model_copy(update={"undone": undone}), now)

    def rematch_setup(self) -> Setup:
        """The same table on today's terms. If nearly all have left, everyone who played comes back."""
        evening = self.evening
        players = evening.seated if len(evening.seated) > 1 else list(evening.totals)[:MOST_SEATED]
        dealer = evening.dealer if evening.dealer in players else players[0]
        buy_in = self.setup.buy_in
        if not buy_in and (evening.terms.ends == "out-of-chips" or evening.terms.rules.stop_at_last_chip):
            buy_in = max(evening.bought.values())  # they bought in only after the start
        changes = {"players": tuple(players), "dealer": dealer, "deck": self.deck, "buy_in": buy_in}
        return self.setup.model_copy(update={**dict(evening.terms), **changes})

    def _step(self, action: Action, booking: Booking, now: datetime) -> "Step":
        if self.version >= MOST_CHANGES:
            raise Refusal(Problem("game-full", _FULL))
        number, version = booking.number, self.version + 1
        booking = booking.model_copy(update={"version": version})
        bookings = (*self.bookings[: number - 1], booking, *self.bookings[number:])
        game = replace(self, bookings=rounds.reworked(bookings, self.setup.mode, number), version=version)
        game.check_table()
        if isinstance(booking.entry, Dokbak) and not booking.undone:
            game._check_single_dokbak(booking.entry)
        change = Change(
            version=version,
            at=now,
            action=action,
            number=number,
            entry=booking.entry,
            replaced=self.bookings[number - 1].entry if action == "correct" else None,
            effects=_effects(self.evening, game.evening, number),
            totals_before=self.evening.totals,
            totals_after=game.evening.totals,
        )
        return Step(replace(game, latest=change), change)

    def check_table(self) -> None:
        """Undoing a leaving, or correcting a joining, can bring about what no new entry could."""
        people = self.evening.totals
        if len(self.evening.seated) > MOST_SEATED or len(people) > MOST_PEOPLE:
            raise Refusal(Problem("table-full", _CROWDED, {"seated": MOST_SEATED, "people": MOST_PEOPLE}))
        spellings = Counter(map(name_key, people))
        for name in reversed(people):
            if spellings[name_key(name)] > 1:
                raise Refusal(Problem("duplicate-player", _TWO_SPELLINGS, {"name": name}))

    def _check_single_dokbak(self, dokbak: Dokbak) -> None:
        entries = [booking.entry for booking in self.bookings if not booking.undone]
        agreed = sum(isinstance(entry, Dokbak) and entry.entry == dokbak.entry for entry in entries)
        round = getattr(self.row(dokbak.entry or 0).booking.entry, "round", {})
        if agreed + bool(round.get("dokbak")) > 1:
            raise Refusal(Problem("bad-dokbak", _TWO_DOKBAK))


@dataclass(frozen=True)
class Step:
    game: Game
    change: Change


def _effects(before: Evening, after: Evening, changed: int) -> tuple[Effect, ...]:
    """For the entry that was changed, and then for each other one that now comes to something else."""
    old = before.rows[changed - 1].result() if changed <= len(before.rows) else None
    effects = [Effect(number=changed, before=old, after=after.rows[changed - 1].result())]
    for was, now in zip(before.rows, after.rows, strict=False):
        differs = (was.paid, was.logged, was.carry) != (now.paid, now.logged, now.carry)
        if differs and now.booking.number != changed:
            effects.append(Effect(number=now.booking.number, before=was.result(), after=now.result()))
    return tuple(effects)
