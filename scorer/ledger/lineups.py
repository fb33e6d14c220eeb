"""Who plays a round: people drop out in seat order, three stay in, and whoever is left over sells gwang."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from scorer.ledger.entries import Entry, GwangSale, Lineup, Opening
from scorer.ledger.evening import MOST_PLAYING, Evening
from scorer.ledger.game import Game, Step

Role = Literal["plays", "dropped", "left-over"]


@dataclass(frozen=True)
class Sale:
    """A sale is what one seller shows."""

    gwang: int = 0
    extras: int = 0
    shake: bool = False


@dataclass(frozen=True)
class LineupChoice:
    """This is all that the table says about who plays. `selling` sit out though a place is still free."""

    dropped: frozenset[str] = frozenset()
    selling: frozenset[str] = frozenset()
    sales: Mapping[str, Sale] = field(default_factory=dict)

    @staticmethod
    def saved_in(evening: Evening) -> "LineupChoice":
        """Return what has been entered for the round in play."""
        entries = [row.booking.entry for row in evening.in_play]
        sales = {e.player: Sale(e.gwang, e.extras, e.shake) for e in entries if isinstance(e, GwangSale)}
        if not evening.has_lineup:
            return LineupChoice(frozenset(evening.dropped()), sales=sales)
        order, playing = evening.from_the_dealer(), evening.playing()
        last_in = max(map(order.index, playing)) if len(playing) == MOST_PLAYING else len(order)
        passed = {name for name in order[:last_in] if name not in playing}
        dropped = passed.union(evening.dropped()).difference(sales)
        return LineupChoice(frozenset(dropped), frozenset(passed - dropped), sales)

    def is_saved_in(self, evening: Evening) -> bool:
        saved = [row.booking.entry for row in evening.in_play if not isinstance(row.booking.entry, Opening)]
        wanted = self.entries(evening)
        return len(saved) == len(wanted) and all(any(_agree(a, b) for b in saved) for a in wanted)

    def roles(self, evening: Evening) -> dict[str, Role]:
        """Return everyone's role, from the dealer on. Once three are in, the rest have no choice."""
        roles: dict[str, Role] = {}
        for name in evening.from_the_dealer():
            if list(roles.values()).count("plays") == MOST_PLAYING or name in self.selling:
                roles[name] = "left-over"
            else:
                roles[name] = "dropped" if name in self.dropped else "plays"
        return roles

    def may_drop(self, evening: Evening) -> list[str]:
        """Return who plays, and could still drop out. Two must stay, and a house rule may forbid it twice."""
        roles = self.roles(evening)
        barred = evening.dropped_last if evening.terms.rules.no_dropping_twice else ()
        if len(roles) - len(self.selling) - list(roles.values()).count("dropped") <= 2:
            return []
        return [name for name, role in roles.items() if role == "plays" and name not in barred]

    def entries(self, evening: Evening) -> list[Entry]:
        """Return the lineup, and then each sale that brings anything."""
        roles = self.roles(evening)
        players = tuple(name for name, role in roles.items() if role == "plays")
        dropped = tuple(name for name, role in roles.items() if role == "dropped")
        entries: list[Entry] = [Lineup(kind="lineup", players=players, dropped=dropped)]
        for name, sale in self.sales.items():
            if roles.get(name) == "left-over" and sale.gwang + sale.extras and players:
                entries.append(
                    GwangSale(
                        kind="gwang-sale", player=name, players=players, dealer=players[0], **vars(sale)
                    )
                )
        return entries


def lineup_steps(game: Game, choice: LineupChoice, now: datetime) -> Iterator[Step]:
    """Make the round in play agree with the choice. What already agrees is left as it is."""
    wanted = choice.entries(game.evening)
    lineup = wanted[0]
    assert isinstance(lineup, Lineup)
    for row in game.evening.in_play:
        number, entry = row.booking.number, row.booking.entry
        if same := next((each for each in wanted if _agree(each, entry)), None):
            wanted.remove(same)
            continue
        if not isinstance(entry, Opening) or entry.player not in lineup.players:
            step = game.set_undone(number, True, now)
        elif set(entry.players) != set(lineup.players):
            step = game.correct(number, {**entry.model_dump(), "players": lineup.players}, now)
        else:
            continue
        game = step.game
        yield step
    for entry in wanted:
        step = game.add(entry.model_dump(), now)
        game = step.game
        yield step


def _agree(one: Entry, other: Entry) -> bool:
    def facts(entry: Entry) -> dict[str, Any]:
        return {key: set(value) if isinstance(value, tuple) else value for key, value in entry}

    return facts(one) == facts(other)
