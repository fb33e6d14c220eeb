"""The help page teaches a whole round, under the reader's own house rules."""

import re

import pytest
from bs4 import BeautifulSoup


def help_for(client, rules, language="en"):
    game = client.post("/api/games", json={"players": ["Al", "Bo"], "rules": rules}).json["id"]
    page = BeautifulSoup(client.get(f"/rules?game={game}&lang={language}").text, "html.parser")
    assert page.select_one("header a")["href"] == f"/g/{game}"
    return page


def sums(page, table):
    return [int(cell.text) for cell in page.select(f"#{table} td:last-child")]


def test_every_part_of_a_round_is_shown_with_cards_and_the_guides_words(client):
    page = help_for(client, "moon-rabbit")
    for lesson in (
        "president",
        "shake",
        "play",
        "capture",
        "jokers",
        "ppeok",
        "ttadak",
        "chok",
        "sseul",
        "stealing",
    ):
        assert page.select(f"#{lesson} img.card"), lesson
    assert all(word in page.text for word in ("Kwang", "Heudeum", "library", "10 cards each"))
    assert all(page.select_one(link["href"]) for link in page.select(".contents a"))


def test_it_follows_the_tables_house_rules(client):
    guide = help_for(client, "moon-rabbit")
    assert sums(guide, "go-scores") == [7, 8, 9, 18, 36]
    assert sums(guide, "worked-example") == [7, 8, 16, 32, 64]
    assert not guide.select("#ppeok .price, #ttadak .price, #selling")

    changes = {"goal_two": 5, "president_two": 0, "president_three": 0, "pi_bak": False, "round_cap": 30}
    ours = help_for(client, {"preset": "korean", "any_ttadak": True, **changes})
    assert sums(ours, "go-scores") == [7, 8, 9, 20, 44]
    assert sums(ours, "worked-example") == [7, 8, 16, 32, 30]
    assert "The goal is 5 points" in ours.text and not ours.select("#president")
    assert "Every ttadak is paid" in ours.select_one("#ttadak .price").text and ours.select("#selling")
    assert "At this table: No" in ours.select_one("[data-rule=pi_bak]").text


def test_from_the_start_page_it_follows_the_browsers_last_game_or_else_its_language(client):
    assert "Moon Rabbit guide." in client.get("/rules").text
    assert 'id="selling"' in client.get("/rules", headers={"Accept-Language": "ko-KR"}).text
    game = client.post("/api/games", json={"players": ["Al", "Bo"], "rules": {"goal_two": 6}}).json["id"]
    assert f"/rules?game={game}" in client.get(f"/g/{game}").text
    assert "The goal is 6 points" in client.get("/rules").text


@pytest.mark.parametrize("language", ["en", "ko"])
def test_no_card_code_or_rule_key_is_shown(client, language):
    assert (
        re.findall(r"\d+-(?:gwang|yul|tti|pi)|[a-z]+_[a-z]+", help_for(client, "korean", language).text) == []
    )
