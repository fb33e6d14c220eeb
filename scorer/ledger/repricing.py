"""Prices earlier rounds and side payments again, when a stake is agreed for the whole game.

Transfers, handovers and buy-ins were entered as amounts, and so stay as they are.
"""

from collections.abc import Sequence

from scorer.ledger import rounds
from scorer.ledger.entries import GwangSale, NewTerms, Opening
from scorer.ledger.records import Booking
from scorer.ledger.side_payments import owed_for
from scorer.rules import Mode


def repriced(bookings: Sequence[Booking], mode: Mode) -> tuple[Booking, ...]:
    """Give each entry the last whole-game stake that follows it, or else the stake of its first making."""
    result, stake = [], None
    for booking in reversed(bookings):
        if isinstance(booking.entry, NewTerms) and booking.entry.whole_game and not booking.undone:
            stake = stake or booking.entry.chips_per_point
        result.append(_at_stake(booking, stake or booking.first_stake, mode))
    return tuple(reversed(result))


def _at_stake(booking: Booking, stake: int | None, mode: Mode) -> Booking:
    if not booking.pricing or stake in (None, booking.pricing.chips_per_point):
        return booking
    first = booking.first_stake or booking.pricing.chips_per_point
    pricing = booking.pricing.model_copy(update={"chips_per_point": stake})
    booking = booking.model_copy(
        update={"pricing": pricing, "first_stake": None if first == stake else first}
    )
    if isinstance(booking.entry, Opening | GwangSale):
        return booking.model_copy(update={"owed": owed_for(booking.entry, pricing)})
    assert booking.scoring
    return rounds.scored(booking, mode, booking.scoring.nagari, booking.scoring.dokbak)
