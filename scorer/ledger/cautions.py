"""Finds reasons to think that a sound entry is a mistake. The pages ask about them, and the API warns."""

from collections.abc import Iterator

from scorer.ledger.entries import Entry, GwangSale, Handover, Opening, PlayedRound, playing_in
from scorer.ledger.game import Game
from scorer.ledger.wording import GameProblem
from scorer.problems import N_, Problem

_IN_THIS_ROUND = N_("This round already has: {what}.")
_JUST_SAVED = N_("This was saved a moment ago, perhaps on another phone: {what}.")
_SELLER_PLAYS = N_("{name} cannot both sell gwang and play in one round.")
_OVERPAID = N_("That is more than {payer} still owes, or than {payee} is still owed.")


def cautions(game: Game, entry: Entry, seen: int | None = None) -> list[Problem]:
    """Return the doubts about adding `entry` to `game`. Its sender was looking at the version `seen`."""
    found = [*_repeats(game, entry, seen), *_sellers_who_play(game, entry)]
    if isinstance(entry, Handover):
        unpaid = game.evening.unpaid()
        if entry.chips > min(-unpaid[entry.player], unpaid[entry.to]):
            found.append(Problem("overpaid", _OVERPAID, {"payer": entry.player, "payee": entry.to}))
    return found


def _repeats(game: Game, entry: Entry, seen: int | None) -> Iterator[Problem]:
    in_play = [row.booking for row in game.evening.in_play]
    unseen = (
        [] if seen is None else [each for each in game.bookings if each.version > seen and not each.undone]
    )
    # Where every ttadak is paid, a second one in a round is nothing unusual.
    in_play = [] if entry.kind == "ttadak" else in_play
    for bookings, template in ((in_play, _IN_THIS_ROUND), (unseen, _JUST_SAVED)):
        for booking in reversed(bookings):
            if _is_same(booking.entry, entry):
                values = {"game": game, "what": booking.entry}
                yield GameProblem("repeated-entry", template, values, {"entry": booking.number})
                return


def _is_same(earlier: Entry, entry: Entry) -> bool:
    if isinstance(earlier, GwangSale) and isinstance(entry, GwangSale):
        return earlier.player == entry.player
    if isinstance(earlier, Opening) and isinstance(entry, Opening):
        return (earlier.kind, earlier.player, earlier.turn) == (entry.kind, entry.player, entry.turn)
    return earlier == entry


def _sellers_who_play(game: Game, entry: Entry) -> Iterator[Problem]:
    earlier = [row.booking.entry for row in game.evening.in_play if row.paid]
    clashing = [each.player for each in earlier if isinstance(each, GwangSale)]
    clashing = [name for name in clashing if name in playing_in(entry)]
    if isinstance(entry, GwangSale) and any(entry.player in playing_in(each) for each in earlier):
        clashing.append(entry.player)
    if isinstance(entry, PlayedRound | Opening | GwangSale):
        yield from (
            Problem("seller-plays", _SELLER_PLAYS, {"name": name}) for name in dict.fromkeys(clashing)
        )
