"""The scoring screen's side of a game."""

import json
import re
from dataclasses import replace

import pytest

from scorer.problems import Problem, Refusal
from scorer.rules import parse_round, score_round
from scorer.web.scoring.games import GameLink, Table, connect_games, open_game_round
from tests.app.rounds import SEVEN_IN_YUL, Screen


class OneGame:
    def __init__(self):
        self.now = Table(
            ("Ann", "Bo", "Cy", "Di"), ("Ann", "Bo"), "korean", "chips", 10, 1, "Round 2", "/game"
        )
        self.saved = []
        self.refusal = None

    def table(self, link):
        return self.now

    def save(self, link, round, key, unsure):
        if self.refusal:
            raise self.refusal
        self.saved.append(round)
        return "/game"


@pytest.fixture
def game(app):
    connect_games(app, game := OneGame())
    return game


def open_screen(app, slot="next", round=None):
    with app.test_request_context():
        return Screen(app.test_client(), url=open_game_round(GameLink(game="secret", slot=slot), round))


def seen(screen):
    return re.search(r'name="seen" value="(\w+)"', screen.html("/receipt"))[1]


@pytest.fixture
def won(app, game):
    screen = open_screen(app)
    screen.set(winner="1")
    screen.pick(1, SEVEN_IN_YUL)
    return screen


def test_the_game_sets_the_table_and_nobody_wins_by_default(app, game):
    screen = open_screen(app)
    assert screen.dock == "Choose who won."
    screen.set(only="playing", playing=["1", "2", "3"], winner="3", chips_per_point="1", nagari="0")
    screen.pick(3, SEVEN_IN_YUL)
    assert screen.dock == "Bo pays Di 140 Cy pays Di 140"


def test_two_phones_share_one_round_and_save_it_once(app, game, won):
    other = open_screen(app)
    assert other.due == ["140"]
    proof = seen(won)
    assert [phone.send("/save", seen=proof).location for phone in (won, other)] == ["/game", "/game"]
    assert len(game.saved) == 1
    assert other.client.get(other.url).location == "/game"


def test_a_save_is_refused_when_the_round_is_not_the_one_that_was_seen(game, won):
    proof, pulse = seen(won), won.html("/pulse")
    game.now = replace(game.now, nagari=0)
    assert won.html("/pulse") != pulse
    assert (won.send("/save", seen=proof).status_code, game.saved) == (409, [])


def test_the_games_refusal_is_shown_and_the_draft_stays(game, won):
    game.refusal = Refusal(Problem("stale", "Someone was quicker."))
    assert "Someone was quicker." in won.send("/save", seen=seen(won)).text
    assert won.due == ["140"]


def test_a_winner_who_leaves_the_game_is_no_longer_the_winner(game, won):
    game.now = replace(game.now, people=("Ann", "Cy", "Eun"))
    assert won.due is None
    assert "Eun" in won.text()


def test_a_correction_asks_again_where_six_or_more_pi_no_longer_settles_pi_bak(app, game):
    losers = [{"name": name, "answers": {"pi": 6}} for name in ("Bo", "Cy")]
    round = {"winner": "Ann", "players": [{"name": "Ann", "counts": {"pi": 16}}, *losers]}
    screen = open_screen(app, "edit", round)
    assert screen.due == ["140", "140"]
    screen.set(only="playing", playing=["0", "1"])  # two players need 8 pi to be safe
    assert screen.due is None
    assert "Bo: how many pi?" in screen.text()


def test_every_known_round_reopens_and_saves_with_the_same_totals(app, game, shared):
    lines = [
        line for path in (shared / "rules").glob("*.jsonl") for line in path.read_text("utf-8").splitlines()
    ]
    cases = [case for case in map(json.loads, lines) if "totals" in case["expect"]]
    assert cases
    for case in cases:
        round = parse_round(case["round"]).to_json()
        people = tuple(player["name"] for player in round["players"])
        settings = {key: round[key] for key in ("rules", "mode", "chips_per_point", "nagari")}
        game.now = replace(game.now, people=people, **settings)
        screen = open_screen(app, case["id"], round)
        screen.set("/save", seen=seen(screen))
        assert dict(score_round(game.saved[-1]).totals) == case["expect"]["totals"], case["id"]
