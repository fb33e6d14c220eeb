"""How a game uses the scoring screen: it sets the table, and takes the finished round."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from flask import Flask, current_app, url_for

from scorer.problems import Refusal
from scorer.rules import HouseRules, parse_rules
from scorer.rules.piles import FLEXIBLE_CARDS
from scorer.web.scoring import store
from scorer.web.scoring.draft import Draft, GameLink, Pile, Seat


@dataclass(frozen=True)
class Table:
    people: tuple[str, ...]  # all who may play this round
    playing: tuple[str, ...]  # who is seated at first
    rules: Any
    mode: str
    chips_per_point: int
    nagari: int
    title: str
    url: str
    deck: str | None = None


class Games(Protocol):
    def table(self, link: GameLink) -> Table:
        """Asked on every request, so that a changed rule or carry shows at once."""

    def save(self, link: GameLink, round: dict[str, Any], key: str, unsure: bool) -> str:
        """Store the round, once for each key, and give the URL to go on to. May raise a Refusal."""


def connect_games(app: Flask, games: Games) -> None:
    app.extensions["games"] = games


def games() -> Games:
    connected: Games = current_app.extensions["games"]
    return connected


def open_game_round(link: GameLink, round: Mapping[str, Any] | None = None, unsure: bool = False) -> str:
    """The URL of the one draft that every phone shares for this slot. `round` is a stored one to correct."""
    table = games().table(link)
    if round:
        draft = _reopened(round, parse_rules(table.rules))
        for seat in draft.seats:
            seat.pile.unchecked = unsure and bool(seat.pile.tapped or seat.pile.counts)
    else:
        draft = Draft(
            seats=[Seat(name=name, playing=name in table.playing) for name in table.people], winner=None
        )
    draft.game = link
    return url_for("scoring.screen", draft_id=store.create(draft, _draft_id(link)))


def was_saved(link: GameLink) -> bool:
    try:
        return bool(store.load(_draft_id(link)).saved_url)
    except Refusal:
        return False


def _draft_id(link: GameLink) -> str:
    return hashlib.sha256(json.dumps([link.game, link.slot]).encode()).hexdigest()[:32]


def sit_at_table(draft: Draft) -> Table | None:
    """Bring a game's draft up to date with the game's people and settings."""
    if draft.game is None or draft.saved_url:
        return None
    table = games().table(draft.game)
    draft.rules, draft.mode, draft.deck = table.rules, table.mode, table.deck
    draft.chips_per_point, draft.nagari = table.chips_per_point, table.nagari
    known = draft.names()
    draft.seats += [Seat(name=name, playing=False) for name in table.people if name not in known]
    for seat in draft.seats:
        seat.playing &= seat.name in table.people
    if draft.winner not in draft.playing:
        draft.winner = None
    return table


def _reopened(round: Mapping[str, Any], rules: HouseRules) -> Draft:
    safe_pi = rules.safe_pi(len(round["players"]))
    numbers = {player["name"]: number for number, player in enumerate(round["players"])}
    calls = [numbers[name] for name in round.get("go_order") or () if name != round.get("winner")]
    return Draft(
        seats=[_reopened_seat(player, safe_pi) for player in round["players"]],
        winner=numbers.get(round.get("winner")),
        ending=round.get("ending", "stop"),
        callers={"first": calls[0], "last": calls[-1]} if calls else {},
        dokbak=numbers.get(round.get("dokbak")),
    )


def _reopened_seat(player: Mapping[str, Any], safe_pi: int) -> Seat:
    cards = player.get("cards")
    pile = Pile(
        tapped=list(cards or ()),
        empty=cards is not None and not cards,
        counts=player.get("counts"),
        answers={ask: answer for ask, answer in (player.get("answers") or {}).items() if answer is not None},
        readings={card: player[card] for card in FLEXIBLE_CARDS if player.get(card)},
    )
    pile.pi_or_more = pile.answers.get("pi") == safe_pi  # that is how "6 or more" was stored
    calls = {call: player.get(call, 0) for call in ("go", "shakes", "bombs")}
    return Seat(name=player["name"], pile=pile, **calls)
