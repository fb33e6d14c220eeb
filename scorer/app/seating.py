"""Asks whose pile is whose in a table photo, only as far as the payout depends on it.

No pile goes to anybody until a person has tapped a name. What a game remembers of the seats only shortens
the list of choices and marks the likeliest, and each choice names everybody whom it affects.
"""

import cmath
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

from scorer.app import table_photo
from scorer.app.draft import Draft
from scorer.app.review import Review, review
from scorer.rules import parse_rules, score_round
from scorer.rules.piles import hand_points
from scorer.vision.detections import centre_of

Owners = tuple[int, ...]  # the seat of each pile

_SAME_SIDE = math.radians(40)


@dataclass(frozen=True)
class LastSeats:
    """`bearings` give the direction in which each seat's pile lay in the last photo of these players."""

    bearings: Mapping[int, float]
    same_camera: bool


@dataclass(frozen=True)
class SeatQuestion:
    """It asks whose the pile number `pile` is. Each choice also gives the other piles their owners."""

    pile: int
    choices: Sequence[Owners]
    won: bool = False  # that pile alone reached the goal, so its owner is the winner
    named: Sequence[int] = ()  # the piles whose owners a choice must spell out
    guessed: bool = False  # the losers pay the same whichever pile is whose, so nobody is asked
    proposed: Owners | None = None


def table_waits(draft: Draft, reviewed: Review) -> bool:
    """Say whether a photo of several piles needs an answer before any amount may be shown."""
    if not draft.uses_piles:
        return False
    if table_photo.crowded_photo(draft):
        return True
    if draft.table is None or not (draft.table.owners or draft.way == "table"):
        return False
    return (
        not table_photo.is_seated(draft)
        or bool(table_photo.trouble(draft))
        or _guess_matters(draft, reviewed)
    )


def points_of_piles(draft: Draft) -> list[int]:
    rules = parse_rules(draft.rules)
    return [hand_points(table_photo.codes_in(draft, pile), rules) for pile in table_photo.piles_of(draft)]


def seat_question(
    draft: Draft, reviewed: Review, last: LastSeats | None, afresh: bool = False
) -> SeatQuestion:
    """With `afresh`, it offers every seating, and takes nothing for granted about the winner."""
    table, points = table_photo.table_of(draft), points_of_piles(draft)
    given = [number for number, pile in enumerate(table_photo.piles_of(draft)) if pile.given]
    best = max(given, key=points.__getitem__, default=0)
    others = [number for number in range(len(points)) if number != best]
    choices = sorted(permutations(draft.playing), key=lambda owners: owners[best])
    named = [best, *others[:-1]]
    if afresh:
        return SeatQuestion(best, choices, named=named)
    if (
        (said := table.only_said) is not None
        and table_photo.is_seated(draft)
        and _guess_matters(draft, reviewed)
    ):
        pile = min(
            (number for number in range(len(points)) if number != said), key=lambda each: each not in given
        )
        return SeatQuestion(
            pile, [each for each in choices if each[said] == table.owners[said]], named=[pile]
        )

    goal = parse_rules(draft.rules).goal(len(draft.playing))
    won = sum(each >= goal for each in points) == 1
    if last and (bearings := bearings_of_piles(draft)):
        choices = [
            each for each in choices if _ring(dict(zip(each, bearings, strict=True))) == _ring(last.bearings)
        ]
        # Everybody knows who won, so a wrong winner is noticed. A wrong owner alone may not be.
        likely = (each for each in choices if won and last.same_camera and _lie_as(each, bearings, last))
        return SeatQuestion(
            best, choices, won, [best, *others] if others[1:] else named, proposed=next(likely, None)
        )
    # A game books each pile under its owner's name, so it never guesses.
    if won and others[1:] and not draft.game and not _losers_would_differ(draft, choices[0], best):
        return SeatQuestion(best, choices[::2], won, [best], guessed=True)
    return SeatQuestion(best, choices, won, named)


def answer(draft: Draft, owners: Sequence[int], pile: int, won: bool, guessed: bool) -> None:
    """Apply one choice of a `SeatQuestion`."""
    is_new = not table_photo.table_of(draft).owners
    table_photo.hand_out(draft, owners, pile if guessed and len(owners) == 3 else None)
    if won:
        draft.ending = "stop"
        draft.choose_winner(owners[pile])
    elif is_new and draft.calls_saw:
        draft.choose_winner(None)  # that winner was chosen for other cards


def bearings_of_piles(draft: Draft) -> list[float] | None:
    """Return each pile's direction from the middle of the table, provided that the photo shows them all."""
    photo = table_photo.table_of(draft).photo
    cards = draft.photos[photo].cards
    held = [table_photo.cards_in(pile, photo) for pile in table_photo.piles_of(draft)]
    if not all(held):
        return None
    centres = [complex(*centre_of([centre_of(cards[index].corners) for index in pile])) for pile in held]
    return [cmath.phase(centre - sum(centres) / len(centres)) for centre in centres]


def _ring(bearings: Mapping[int, float]) -> list[int]:
    """Return the seats clockwise from the lowest. That order is the same from every side of the table."""
    start = bearings[min(bearings)]
    return sorted(bearings, key=lambda seat: (bearings[seat] - start) % math.tau)


def _lie_as(owners: Owners, bearings: Sequence[float], last: LastSeats) -> bool:
    turns = (bearing - last.bearings[seat] for seat, bearing in zip(owners, bearings, strict=True))
    return all(abs(math.remainder(turn, math.tau)) < _SAME_SIDE for turn in turns)


def _guess_matters(draft: Draft, reviewed: Review) -> bool:
    table = table_photo.table_of(draft)
    if table.only_said is None:
        return False
    return table.owners[table.only_said] != draft.winner or _losers_differ(draft, reviewed)


def _losers_would_differ(draft: Draft, owners: Owners, pile: int) -> bool:
    trial = draft.model_copy(deep=True)
    answer(trial, owners, pile, won=True, guessed=True)
    return _losers_differ(trial, review(trial))


def _losers_differ(draft: Draft, reviewed: Review) -> bool:
    """Say whether the receipt, or a question that names a loser, depends on which loser has which pile."""
    round, payout = reviewed.round, reviewed.payout
    if round is None or payout is None or any(check.seat != draft.winner for check in reviewed.checks):
        return True
    first, second = round.losers
    if first.cards is None or second.cards is None:
        return True
    swapped = round.with_player(first.name, cards=second.cards).with_player(second.name, cards=first.cards)
    return score_round(swapped).payments != payout.payments
