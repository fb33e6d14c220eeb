"""Sums an evening up for people: each round with its side payments, and how each player did."""

from collections import Counter
from dataclasses import dataclass, field

from scorer.ledger.entries import DealEntry, Dokbak
from scorer.ledger.evening import Evening, Row
from scorer.ledger.records import Totals


@dataclass
class Group:
    """A group is one thing in the game's list: a round with all that belongs to it, or any other entry."""

    main: Row | None  # a round that is still in play has none
    sides: list[Row] = field(default_factory=list)
    round_number: int | None = None

    @property
    def rows(self) -> list[Row]:
        return [self.main, *self.sides] if self.main else self.sides

    def change(self) -> Totals:
        """Return what each person won or lost over the whole group, the largest gain first."""
        change: Counter[str] = Counter()
        for row in self.rows:
            change.update(row.change())
        return {name: chips for name, chips in change.most_common() if chips}


def groups(evening: Evening) -> list[Group]:
    """Return the groups, oldest first. The side payments of an undone round wait for the next one."""
    found: list[Group] = []
    rounds: dict[int | None, Group] = {}
    waiting: list[Row] = []
    for row in evening.rows:
        entry = row.booking.entry
        if isinstance(entry, DealEntry):
            waiting.append(row)
        elif isinstance(entry, Dokbak):
            rounds[entry.entry].sides.append(row)
        else:
            found.append(group := Group(row, round_number=row.round_number))
            rounds[row.booking.number] = group
            if row.booking.scoring and not row.booking.undone:
                group.sides, waiting = waiting, []
    return [*found, Group(None, waiting, evening.rounds + 1)] if waiting else found


def groups_by_entry(evening: Evening) -> dict[int, Group]:
    return {row.booking.number: group for group in groups(evening) for row in group.rows}


@dataclass
class Highlights:
    """These are the facts of one player's evening."""

    played: int = 0
    wins: int = 0
    best: Row | None = None
    best_gain: int = 0
    baks: Counter[str] = field(default_factory=Counter)  # those suffered


def highlights(evening: Evening) -> dict[str, Highlights]:
    players = {name: Highlights() for name in evening.totals}
    for row in evening.played_rounds():
        scoring = row.booking.scoring
        assert scoring
        for name in scoring.totals:
            players[name].played += row.round_number is not None
        for name, baks in scoring.baks.items():
            players[name].baks.update(baks)
        if scoring.dokbak:
            players[scoring.dokbak].baks["dokbak"] += 1
        if row.winner:
            winner, gain = players[row.winner], row.change().get(row.winner, 0)
            winner.wins += 1
            if winner.best is None or gain > winner.best_gain:
                winner.best, winner.best_gain = row, gain
    return players
