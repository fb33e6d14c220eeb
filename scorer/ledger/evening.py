"""Plays a game's entries in order. Every balance, the carry, the dealer and who plays come from here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scorer.ledger.entries import (
    BuyIn,
    DealEntry,
    Dokbak,
    End,
    FreeTransfer,
    GameEnd,
    GameRound,
    Handover,
    Join,
    Leave,
    Lineup,
    NewTerms,
    PlayedRound,
    Seats,
    Setup,
    StartingChips,
    Terms,
    named_in,
    playing_in,
)
from scorer.ledger.records import Booking, Result, Totals
from scorer.ledger.settling import Transfer
from scorer.rules import nagari_after

MOST_PLAYING = 3


@dataclass(frozen=True, slots=True)
class Row:
    """A row is a booking with what came of it."""

    booking: Booking
    terms: Terms  # as they stood just before it
    paid: tuple[Transfer, ...] = ()
    logged: int = 0  # for the winner, in a game for points
    carry: int = 1
    round_number: int | None = None  # a redeal has none
    lapsed: bool = False  # a dokbak whose round no longer allows it
    bought: int = 0  # the chips that a re-buy or a joining brought

    @property
    def round(self) -> GameRound | None:
        entry = self.booking.entry
        return entry.round if isinstance(entry, PlayedRound) else None

    @property
    def winner(self) -> str | None:
        return self.round.winner if self.round else None

    @property
    def unsure(self) -> bool:
        entry = self.booking.entry
        return isinstance(entry, PlayedRound) and entry.unsure and not self.booking.undone

    def change(self) -> Totals:
        change = {self.winner: self.logged} if self.logged and self.winner else {}
        for transfer in self.paid:
            change[transfer.payee] = change.get(transfer.payee, 0) + transfer.chips
            change[transfer.payer] = change.get(transfer.payer, 0) - transfer.chips
        return change

    def result(self) -> Result | None:
        if self.booking.undone:
            return None
        return Result(paid=self.paid, logged=self.change() if self.logged else {}, carry=self.carry)


class Evening:
    """An evening is the state of the table after these bookings. Any order of sound ones can be played."""

    def __init__(self, setup: Setup, bookings: Sequence[Booking]) -> None:
        self.mode = setup.mode
        self.terms = Terms(**{key: getattr(setup, key) for key in Terms.model_fields})
        self.buy_in = _corrected_buy_in(setup, bookings)
        self.seated = list(setup.players)
        self.totals = dict.fromkeys(setup.players, 0)  # won less lost, for all who ever sat down
        self.bought = dict.fromkeys(setup.players, self.buy_in)
        self.dealer: str | None = setup.dealer or setup.players[0]
        self.nagari = 0
        self.rounds = 0
        self.rows: list[Row] = []
        self.in_play: list[Row] = []  # the lineup and side payments of the round that is not saved yet
        self.dropped_last: tuple[str, ...] = ()  # who dropped out of the last round
        self.handovers: list[Transfer] = []
        self.handovers_since_play = 0
        self.absentees: set[tuple[int, str]] = set()  # entries, each with a name that was not at the table
        self._buy_in_as_entered = setup.buy_in
        self._ended_by_table = False
        self._last_playing: tuple[str, ...] = ()
        for booking in bookings:
            self.rows.append(Row(booking, self.terms) if booking.undone else self._play(booking))

    def chips(self, name: str) -> int:
        return self.bought[name] + self.totals[name]

    @property
    def has_chips(self) -> bool:
        return any(self.bought.values())

    @property
    def carry(self) -> int:
        return self.terms.rules.carry(self.nagari)

    @property
    def over(self) -> GameEnd | None:
        """This says why the game has ended, and is None while it goes on."""
        if self._ended_by_table:
            return "table"
        reached = {
            "rounds": self.rounds >= self.terms.ends_at,
            "total": max(self.totals.values()) >= self.terms.ends_at,
            "out-of-chips": bool(self.out_of_chips()),
        }
        return self.terms.ends if reached.get(self.terms.ends) else None

    def ranking(self) -> list[str]:
        return sorted(self.totals, key=self.totals.__getitem__, reverse=True)

    def winners(self) -> list[str]:
        """Return who has the highest total of a finished game. Nobody has won if all are level."""
        best = max(self.totals.values())
        leaders = [name for name, total in self.totals.items() if total == best]
        return leaders if self.over and len(leaders) < len(self.totals) else []

    def unpaid(self) -> Totals:
        """Return what each person is still owed, or still owes if it is negative."""
        balances = dict(self.totals)
        for handover in self.handovers:
            balances[handover.payer] += handover.chips
            balances[handover.payee] -= handover.chips
        return balances

    def out_of_chips(self) -> list[str]:
        return [name for name in self.seated if self.bought[name] and self.chips(name) <= 0]

    def from_the_dealer(self) -> list[str]:
        first = self.seated.index(self.dealer) if self.dealer in self.seated else 0
        return self.seated[first:] + self.seated[:first]

    @property
    def has_lineup(self) -> bool:
        """This is true once an entry has said who plays the round in play, while they are all still here."""
        return bool(self.in_play) and set(self._last_playing) <= set(self.seated)

    @property
    def needs_lineup(self) -> bool:
        return len(self.seated) > MOST_PLAYING and not self.has_lineup

    def playing(self) -> list[str]:
        """Return who plays the next round. Without a lineup, that is the dealer and whoever played last."""
        likeliest = sorted(
            self.seated, key=lambda name: (name != self.dealer, name not in self._last_playing)
        )
        chosen = self._last_playing if self.has_lineup else likeliest[:MOST_PLAYING]
        return [name for name in self.seated if name in chosen]

    def dropped(self) -> tuple[str, ...]:
        """Return who has dropped out of the round in play."""
        lineups = [row.booking.entry for row in self.in_play if isinstance(row.booking.entry, Lineup)]
        return (
            tuple(name for name in lineups[-1].dropped if name not in self._last_playing) if lineups else ()
        )

    def dealer_of_sale(self) -> str | None:
        """The first who stays in takes the place of a dealer who dropped out."""
        return next((name for name in self.from_the_dealer() if name not in self.dropped()), None)

    def played_rounds(self) -> list[Row]:
        return [row for row in self.rows if row.booking.scoring and not row.booking.undone]

    def _play(self, booking: Booking) -> Row:
        entry, terms = booking.entry, self.terms
        if isinstance(entry, Join):
            return Row(booking, terms, bought=self._join(entry))
        self._note_absentees(booking)
        self._last_playing = playing_in(entry) or self._last_playing
        match entry:
            case PlayedRound():
                return self._play_round(booking, entry.round)
            case Dokbak():
                target = self.rows[(entry.entry or 0) - 1].booking
                applies = not target.undone and target.scoring and target.scoring.dokbak == entry.player
                return Row(booking, terms, lapsed=not applies)
            case BuyIn():
                self.bought[entry.player] += entry.chips
                return Row(booking, terms, bought=entry.chips)
            case StartingChips():
                self._buy_in_as_entered = entry.chips
            case Handover():
                self.handovers.append(Transfer(entry.player, entry.to, entry.chips))
                self.handovers_since_play += 1
            case Leave():
                self._unseat(entry.player)
            case Seats():
                self._reseat(entry)
            case NewTerms():
                self.terms = terms.model_copy(update=entry.changes())
            case End():
                self._ended_by_table = True
        row = Row(booking, terms, tuple(self._pay(booking)))
        if isinstance(entry, DealEntry):
            self.in_play.append(row)
        return row

    def _note_absentees(self, booking: Booking) -> None:
        """No change may bring one about, but a game of version 1 can hold someone who never joined."""
        may_have_left = isinstance(booking.entry, FreeTransfer | Handover | Dokbak)
        for name in named_in(booking.entry):
            if name not in (self.totals if may_have_left else self.seated):
                self.absentees.add((booking.number, name))
                self.totals.setdefault(name, 0)
                self.bought.setdefault(name, 0)

    def _play_round(self, booking: Booking, round: GameRound) -> Row:
        assert booking.pricing and booking.scoring
        rules, winner = booking.pricing.rules, round.winner
        logged = 0
        if winner and self.mode == "points":
            logged = booking.scoring.totals[winner]
            self.totals[winner] += logged
        paid, carry = tuple(self._pay(booking)), rules.carry(self.nagari)
        self.nagari = nagari_after(self.nagari, round.ending)
        dropped, self.in_play = self.dropped(), []
        if round.ending == "void":
            return Row(booking, self.terms, carry=carry)
        self.rounds += 1
        self.dropped_last = dropped
        if rules.next_dealer == "leader" and self.seated:
            self.dealer = max(self.seated, key=lambda n: (self.totals[n], n == winner, n == self.dealer))
        elif winner in self.seated:
            self.dealer = winner
        return Row(booking, self.terms, paid, logged, carry, self.rounds)

    def _pay(self, booking: Booking) -> Iterator[Transfer]:
        stops = booking.pricing and booking.pricing.rules.stop_at_last_chip
        for owed in booking.owed:
            paid = owed
            if stops and self.bought[owed.payer]:  # whoever never bought in plays on credit
                paid = Transfer(owed.payer, owed.payee, max(0, min(owed.chips, self.chips(owed.payer))))
            self.totals[paid.payer] -= paid.chips
            self.totals[paid.payee] += paid.chips
            self.handovers_since_play = 0
            yield paid

    def _join(self, entry: Join) -> int:
        """Seat someone, and return the chips that they buy. The usual buy-in follows its corrections."""
        name, chips = entry.player, entry.chips or 0
        if name not in self.totals and chips == self._buy_in_as_entered:
            chips = self.buy_in
        self.totals.setdefault(name, 0)
        self.bought[name] = self.bought.get(name, 0) + chips
        if name not in self.seated:
            self.seated.append(name)
        self.dealer = self.dealer or name
        return chips

    def _unseat(self, name: str) -> None:
        if name not in self.seated:
            return
        seat = self.seated.index(name)
        self.seated.remove(name)
        if self.dealer == name:
            self.dealer = self.seated[seat % len(self.seated)] if self.seated else None

    def _reseat(self, entry: Seats) -> None:
        """A joining or a leaving may since have been undone, so the entry need not name just these people."""
        named = [name for name in entry.players if name in self.seated]
        self.seated = list(dict.fromkeys([*named, *self.seated]))
        if entry.dealer in self.seated:
            self.dealer = entry.dealer


def _corrected_buy_in(setup: Setup, bookings: Sequence[Booking]) -> int:
    entries = (booking.entry for booking in reversed(bookings) if not booking.undone)
    return next((entry.chips for entry in entries if isinstance(entry, StartingChips)), setup.buy_in)
