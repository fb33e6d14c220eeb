"""How each player's evening went."""

from collections import Counter
from dataclasses import dataclass, field

from scorer.ledger.evening import Evening, Row


@dataclass
class Highlights:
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
