"""Scores a game's rounds under their own terms, and again when what they depend on changes."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from scorer.inputs.fields import keyword
from scorer.ledger.entries import Dokbak, PlayedRound, Pricing
from scorer.ledger.records import Booking, Scoring
from scorer.ledger.settling import Transfer
from scorer.problems import N_, Problem, Refusal
from scorer.rules import Mode, Payout, dokbak_payers, nagari_after, score_round

SUPPLIED_BY_GAME = ("rules", "mode", "chips_per_point", "nagari")

_DEPENDS = N_("That would change round {number}, which could then not be scored. Correct it first.")


class Outdated(NamedTuple):
    """This round was scored with another carry or dokbak than these, which it now has."""

    booking: Booking
    nagari: int
    dokbak: str | None


def round_entry(round: Any) -> dict[str, Any]:
    """Return the entry for a round as the API takes it. A retry is the same entry, whatever its carry."""
    return {"kind": "round", "round": _without_supplied(round) if isinstance(round, Mapping) else round}


def with_supplied(round: Any, pricing: Pricing, mode: Mode, nagari: int) -> Any:
    """Add what the game supplies to a round's JSON. What is no object is left for the rules to refuse."""
    if not isinstance(round, Mapping):
        return round
    return {**_without_supplied(round), **dict(pricing), "mode": mode, "nagari": nagari}


def _without_supplied(round: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in round.items() if keyword(str(key), "_") not in SUPPLIED_BY_GAME}


def owed_in(payout: Payout) -> tuple[Transfer, ...]:
    return tuple(Transfer(payment.payer, payment.payee, payment.chips) for payment in payout.payments)


def may_pay_dokbak(booking: Booking, mode: Mode) -> tuple[str, ...]:
    """Return who could pay dokbak for this booking. Nobody can unless it is a round that allows it."""
    if not isinstance(booking.entry, PlayedRound) or not booking.pricing:
        return ()
    return dokbak_payers(booking.entry.round.in_game(booking.pricing, mode))


def outdated(bookings: Sequence[Booking], mode: Mode) -> Iterator[Outdated]:
    agreed = {
        booking.entry.entry: booking.entry.player
        for booking in bookings
        if isinstance(booking.entry, Dokbak) and not booking.undone
    }
    nagari = 0
    for booking in bookings:
        if booking.undone or not isinstance(booking.entry, PlayedRound):
            continue
        dokbak = booking.entry.round.dokbak
        if (
            not dokbak
            and booking.number in agreed
            and agreed[booking.number] in may_pay_dokbak(booking, mode)
        ):
            dokbak = agreed[booking.number]
        if not booking.scoring or (booking.scoring.nagari, booking.scoring.dokbak) != (nagari, dokbak):
            yield Outdated(booking, nagari, dokbak)
        nagari = nagari_after(nagari, booking.entry.round.ending)


def reworked(bookings: Sequence[Booking], mode: Mode, changed: int) -> tuple[Booking, ...]:
    """Bring every round up to date, after a change to the entry numbered `changed`."""
    result = list(bookings)
    for booking, nagari, dokbak in outdated(bookings, mode):
        try:
            result[booking.number - 1] = scored(booking, mode, nagari, dokbak)
        except Refusal as refusal:
            if booking.number == changed:
                raise
            number = sum(map(_is_numbered, bookings[: booking.number]))
            raise Refusal(Problem("entry-depends", _DEPENDS, {"number": number}), *refusal.problems) from None
    return tuple(result)


def _is_numbered(booking: Booking) -> bool:
    entry = booking.entry
    return isinstance(entry, PlayedRound) and not booking.undone and entry.round.ending != "void"


def scored(booking: Booking, mode: Mode, nagari: int, dokbak: str | None) -> Booking:
    assert isinstance(booking.entry, PlayedRound) and booking.pricing
    round = {**booking.entry.round.to_json(), "dokbak": dokbak}
    payout = score_round(with_supplied(round, booking.pricing, mode, nagari))
    scoring = Scoring.of(payout, nagari, dokbak)
    return booking.model_copy(update={"scoring": scoring, "owed": owed_in(payout)})
