"""Plays a game's entries in order. Every balance, the carry and the dealer come from here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from scorer.ledger.entries import (
    BuyIn,
    Dokbak,
    End,
    Join,
    Leave,
    NewTerms,
    PlayedRound,
    Setup,
    Terms,
    named_in,
    playing_in,
)
from scorer.ledger.records import Booking, Result, Totals
from scorer.ledger.settling import Transfer
from scorer.rules.round import nagari_after


@dataclass(frozen=True, slots=True)
class Row:
    """A booking with what came of it."""

    booking: Booking
    terms: Terms  # as they stood just before it
    paid: tuple[Transfer, ...] = ()
    logged: int = 0  # for the winner, in a game for points
    carry: int = 1
    round_number: int | None = None  # a redeal has none
    lapsed: bool = False  # a dokbak whose round no longer allows it

    @property
    def winner(self) -> str | None:
        entry = self.booking.entry
        return entry.round.get("winner") if isinstance(entry, PlayedRound) else None

    @property
    def unsure(self) -> bool:
        entry = self.booking.entry
        return isinstance(entry, PlayedRound) and entry.unsure and not self.booking.undone

    def change(self) -> Totals:
        change = {self.winner: self.logged} if self.winner and self.logged else {}
        for transfer in self.paid:
            change[transfer.payee] = change.get(transfer.payee, 0) + transfer.chips
            change[transfer.payer] = change.get(transfer.payer, 0) - transfer.chips
        return change

    def result(self) -> Result | None:
        if self.booking.undone:
            return None
        return Result(paid=self.paid, logged=self.change() if self.logged else {}, carry=self.carry)


class Evening:
    """The table after these bookings. Any order of sound bookings can be played, so any can be undone."""

    def __init__(self, setup: Setup, bookings: Iterable[Booking]) -> None:
        self.mode = setup.mode
        self.terms = Terms(**{key: getattr(setup, key) for key in Terms.model_fields})
        self.seated = list(setup.players)
        self.totals = dict.fromkeys(setup.players, 0)  # won less lost, for all who ever sat down
        self.bought = dict.fromkeys(setup.players, setup.buy_in)
        self.dealer: str | None = setup.dealer or setup.players[0]
        self.nagari = 0
        self.rounds = 0
        self.rows: list[Row] = []
        self._ended_by_table = False
        self._last_playing: tuple[str, ...] = ()
        for booking in bookings:
            self.rows.append(Row(booking, self.terms) if booking.undone else self._play(booking))

    def chips(self, name: str) -> int:
        return self.bought[name] + self.totals[name]

    @property
    def carry(self) -> int:
        return self.terms.rules.carry(self.nagari)

    @property
    def over(self) -> str | None:
        """Why the game has ended, as a value of `ends`; None while it goes on."""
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

    def out_of_chips(self) -> list[str]:
        return [name for name in self.seated if self.bought[name] and self.chips(name) <= 0]

    def likely_playing(self) -> list[str]:
        """The dealer, then whoever played last, up to three, in the order of their seats."""
        ranked = sorted(self.seated, key=lambda name: (name != self.dealer, name not in self._last_playing))
        return [name for name in self.seated if name in ranked[:3]]

    def played_rounds(self) -> list[Row]:
        return [row for row in self.rows if row.booking.scoring and not row.booking.undone]

    def _play(self, booking: Booking) -> Row:
        entry, terms = booking.entry, self.terms
        for name in named_in(entry):  # their joining may have been undone
            self.totals.setdefault(name, 0)
            self.bought.setdefault(name, 0)
        self._last_playing = playing_in(entry) or self._last_playing
        match entry:
            case PlayedRound():
                return self._play_round(booking, entry)
            case Dokbak():
                target = self.rows[(entry.entry or 0) - 1].booking
                applies = not target.undone and target.scoring and target.scoring.dokbak == entry.player
                return Row(booking, terms, lapsed=not applies)
            case BuyIn():
                self.bought[entry.player] += entry.chips
            case Join():
                self.bought[entry.player] += entry.chips or 0
                self._seat(entry.player)
            case Leave():
                self._unseat(entry.player)
            case NewTerms():
                self.terms = terms.model_copy(update=entry.changes())
            case End():
                self._ended_by_table = True
        return Row(booking, terms, tuple(self._pay(booking)))

    def _play_round(self, booking: Booking, entry: PlayedRound) -> Row:
        assert booking.pricing and booking.scoring
        rules, winner = booking.pricing.rules, entry.round.get("winner")
        logged = 0
        if winner and self.mode == "points":
            logged = booking.scoring.totals[winner]
            self.totals[winner] += logged
        paid, carry = tuple(self._pay(booking)), rules.carry(self.nagari)
        self.nagari = nagari_after(self.nagari, entry.round["ending"])
        if entry.round["ending"] == "void":
            return Row(booking, self.terms, carry=carry)
        self.rounds += 1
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
            yield paid

    def _seat(self, name: str) -> None:
        if name not in self.seated:
            self.seated.append(name)
        self.dealer = self.dealer or name

    def _unseat(self, name: str) -> None:
        if name not in self.seated:
            return
        seat = self.seated.index(name)
        self.seated.remove(name)
        if self.dealer == name:
            self.dealer = self.seated[seat % len(self.seated)] if self.seated else None
