"""A draft is kept, and bad input neither breaks nor changes it."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from scorer.web import create_app
from scorer.web.scoring import store
from tests.app.rounds import GUIDES_WINNER, SEVEN_IN_YUL, Screen, words

SAMPLE = Path(__file__).parent / "data" / "draft-1.json"


def file_of(app, screen):
    return app.config["DATA_DIR"] / "drafts" / f"{screen.url.split('/')[-1]}.json"


def test_a_draft_outlasts_the_server(app, screen):
    screen.pick(0, SEVEN_IN_YUL)
    assert Screen(create_app(app.config["DATA_DIR"]).test_client(), url=screen.url).due == ["7"]


def test_rules_chosen_in_the_sample_are_those_of_the_first_real_round(client, reader):
    reader.will_read("1-gwang")
    sample = Screen(client, url=client.post("/round/sample").location)
    sample.set(go_0="1")
    assert "Back to your last round" not in client.get("/").text
    sample.set("/rules", preset="korean")
    assert "Korean table" in Screen(client).text()


def test_a_draft_of_version_1_opens(app, screen):
    shutil.copy(SAMPLE, file_of(app, screen))
    assert screen.dock == "Not sure yet 영수 pays 순자 5,600?"
    assert "The picture is no longer kept." in screen.text()


@pytest.mark.parametrize(
    "spoil", [lambda text: text[:50], lambda text: text.replace('"version": 1', '"version": 2')]
)
def test_a_damaged_or_newer_draft_is_refused_and_left_alone(app, screen, spoil):
    spoilt = spoil(SAMPLE.read_text("utf-8"))
    file_of(app, screen).write_text(spoilt, "utf-8")
    response = screen.send(go_0="1")
    assert (response.status_code, file_of(app, screen).read_text("utf-8")) == (409, spoilt)
    assert "damaged, or from a newer scorer" in response.text


def test_a_full_disk_says_so_and_keeps_the_draft(screen, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    screen.pick(0, SEVEN_IN_YUL)
    monkeypatch.setattr(os, "fsync", fail)
    assert "No space left on device" in screen.send(go_0="1").text
    assert screen.due == ["7"]


def test_old_and_surplus_drafts_are_forgotten(app, client, monkeypatch):
    stale, older, newer = (Screen(client) for _ in range(3))
    os.utime(file_of(app, stale), (0, 0))
    os.utime(file_of(app, older), (file_of(app, newer).stat().st_mtime - 60,) * 2)
    Screen(client)
    assert [client.get(each.url).status_code for each in (stale, older, newer)] == [404, 200, 200]
    monkeypatch.setattr(store, "MOST_KEPT", 3)
    Screen(client)
    assert [client.get(each.url).status_code for each in (older, newer)] == [404, 200]


def test_the_start_page_leads_back_to_the_last_round_that_was_worked_on(client, screen):
    assert screen.url not in client.get("/").text
    screen.pick(0, SEVEN_IN_YUL)
    Screen(client)
    assert screen.url in client.get("/").text


def test_a_repeated_post_changes_nothing(screen):
    for _ in range(2):
        screen.send(do="add 0 1-pi", headers={"Idempotency-Key": "once"})
    assert screen.pile(0) == ["1-pi"]


def test_phones_that_write_at_once_lose_nothing(app, screen):
    def add(code):
        Screen(app.test_client(), url=screen.url).set(do=f"add 0 {code}")

    with ThreadPoolExecutor(4) as phones:
        list(phones.map(add, GUIDES_WINNER))
    assert screen.pile(0) == sorted(GUIDES_WINNER)


def test_names_stay_text(screen):
    screen.set(name_0='<b id="x">{0}%s', name_1="'&amp;")
    screen.pick(0, SEVEN_IN_YUL)
    for path in ("", "/receipt", "/0/picker", "/1/picker", "/0/counts", "/1/add"):
        assert '<b id="x">' not in screen.html(path)
    assert screen.dock == """'&amp; pays <b id="x">{0}%s 7"""


def test_a_default_name_gives_way_to_a_typed_one(screen):
    screen.set(name_0="south", ending="president")
    assert screen.dock == "East pays south 5"


@pytest.mark.parametrize(
    ("path", "fields", "cause"),
    [
        ("", {"go_0": "99"}, "Go calls must be a whole number from 0 to 20"),
        ("", {"chips_per_point": "0.5"}, "Chips for each point must be a whole number"),
        ("", {"name_0": "Kim", "name_1": "KIM"}, "Two players are called"),
        ("", {"name_0": "x" * 41}, "1 to 40 characters"),
        ("", {"do": "add 0 13-gwang"}, "does not know that button"),
        ("", {"do": "add 2 1-pi"}, "not in this round"),
        ("/0/counts", {"gwang": "6"}, "from 0 to 5"),
        ("/rules", {"preset": "korean", "rule-goal_two": "many"}, "goal_two"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(screen, path, fields, cause):
    screen.pick(0, SEVEN_IN_YUL)
    response = screen.send(path, shakes_0="1", **fields)
    assert response.status_code == 400
    assert cause in words(response.text)
    assert screen.due == ["7"]


@pytest.mark.parametrize("then", ["//elsewhere", "/../../..", "@elsewhere", "\r\nX: y"])
def test_a_button_leads_only_within_the_round(screen, then):
    assert screen.send(then=then).location == screen.url


FIELDS = "winner ending players mode nagari dokbak caller-last go-0 go-1 go-2 cup-0 pi-1 has_gwang-1 name-2"
VALUES = "0|1|2|3|5+|-1||pi|yes|no|points|nagari|three-ppeok|North"
BUTTONS = ["empty 1", "clear 0", "undo 0", "add 1 9-yul", "remove 0 1-pi", "same 0 1-pi", "drop 1 x"]
POSTS = st.tuples(st.just("do"), st.sampled_from(BUTTONS)) | st.tuples(
    st.sampled_from(FIELDS.split()), st.sampled_from(VALUES.split("|")) | st.text(max_size=3)
)


@settings(suppress_health_check=list(HealthCheck), max_examples=25)
@given(st.lists(POSTS, min_size=8))
def test_any_posts_leave_a_screen_that_opens(screen, posts):
    screen.pick(0, GUIDES_WINNER)
    for field, value in posts:
        assert screen.send(**{field: value}).status_code in (303, 400)
    assert screen.dock
