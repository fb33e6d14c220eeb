"""Scores a game's rounds under their own terms, and again when what they depend on changes."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from scorer.inputs.fields import keyword
from scorer.ledger.entries import Dokbak, PlayedRound
from scorer.ledger.records import Booking, Pricing, Scoring
from scorer.ledger.settling import Transfer
from scorer.problems import N_, Problem, Refusal
from scorer.rules import Payout, score_round
from scorer.rules.round import nagari_after

SUPPLIED_BY_GAME = ("rules", "mode", "chips_per_point", "nagari")

_DEPENDS = N_("That would change entry {number}, a round that could then not be scored. Correct it first.")


def round_entry(round: Any) -> dict[str, Any]:
    """The entry for a round as the API takes it. A retry is the same entry, whatever carry it names."""
    return {"kind": "round", "round": without_supplied(round) if isinstance(round, Mapping) else round}


def without_supplied(round: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in round.items() if keyword(str(key), "_") not in SUPPLIED_BY_GAME}


def in_game(round: Any, pricing: Pricing, mode: str, nagari: int) -> Any:
    """The round with what the game supplies. What is no object is left for the rules to refuse."""
    if not isinstance(round, Mapping):
        return round
    supplied = {"rules": pricing.rules, "mode": mode, "chips_per_point": pricing.chips_per_point}
    return {**without_supplied(round), **supplied, "nagari": nagari}


def owed_in(payout: Payout) -> tuple[Transfer, ...]:
    return tuple(Transfer(payment.payer, payment.payee, payment.chips) for payment in payout.payments)


def scored(booking: Booking, mode: str, nagari: int, dokbak: str | None) -> Booking:
    assert isinstance(booking.entry, PlayedRound) and booking.pricing
    payout = score_round(in_game({**booking.entry.round, "dokbak": dokbak}, booking.pricing, mode, nagari))
    scoring = Scoring.of(payout, nagari, dokbak)
    return booking.model_copy(update={"scoring": scoring, "owed": owed_in(payout)})


def may_pay_dokbak(booking: Booking) -> list[str]:
    """The two losers, if this is a round of three whose rules allow dokbak."""
    entry = booking.entry
    if not (isinstance(entry, PlayedRound) and booking.pricing and booking.pricing.rules.dokbak):
        return []
    names, winner = [player["name"] for player in entry.round["players"]], entry.round.get("winner")
    return [name for name in names if name != winner] if winner and len(names) == 3 else []


def outdated(bookings: Sequence[Booking]) -> Iterator[tuple[Booking, int, str | None]]:
    """The rounds that were scored with another carry or dokbak than they now have, with the present ones."""
    agreed = {
        booking.entry.entry: booking.entry.player
        for booking in bookings
        if isinstance(booking.entry, Dokbak) and not booking.undone
    }
    nagari = 0
    for booking in bookings:
        if booking.undone or not isinstance(booking.entry, PlayedRound):
            continue
        dokbak = booking.entry.round.get("dokbak")
        if not dokbak and booking.number in agreed and agreed[booking.number] in may_pay_dokbak(booking):
            dokbak = agreed[booking.number]
        if not booking.scoring or (booking.scoring.nagari, booking.scoring.dokbak) != (nagari, dokbak):
            yield booking, nagari, dokbak
        nagari = nagari_after(nagari, booking.entry.round["ending"])


def reworked(bookings: Sequence[Booking], mode: str, changed: int) -> tuple[Booking, ...]:
    """The bookings with every round up to date, after a change to the entry numbered `changed`."""
    result = list(bookings)
    for booking, nagari, dokbak in outdated(bookings):
        try:
            result[booking.number - 1] = scored(booking, mode, nagari, dokbak)
        except Refusal as refusal:
            if booking.number == changed:
                raise
            cause = Problem("entry-depends", _DEPENDS, {"number": booking.number})
            raise Refusal(cause, *refusal.problems) from None
    return tuple(result)
