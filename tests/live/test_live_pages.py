"""The camera pages in Chromium, with a fake camera."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from scorer.translation import translator
from tests.app.phones import LANGUAGES, Thumb
from tests.ledger.playing import Table
from tests.live.tabletop import OTHER, SHORT, Tabletop, row
from tools.clips import as_jpeg

FAKE_CAMERA = "--use-fake-device-for-media-stream"
ALLOWED = "--use-fake-ui-for-media-stream"
# To Chromium, loopback under another name is as insecure as a home network's address.
AT_HOME = "--host-resolver-rules=MAP scorer.lan 127.0.0.1", "--no-proxy-server"
STORED_AREAS = Path(__file__).with_name("areas.1.json").read_text(encoding="utf-8")


def camera_showing(file, pictures):
    file.write_bytes(b"".join(map(as_jpeg, pictures)))
    return FAKE_CAMERA, ALLOWED, f"--use-file-for-fake-video-capture={file}"


def cards_in(part):
    return sorted(part.locator("[data-card]").evaluate_all("cards => cards.map(card => card.dataset.card)"))


@pytest.fixture
def reader():
    return Tabletop(row(SHORT, y=15) + row(OTHER, y=270))


@pytest.fixture
def table(reader):
    return reader


def photo_of(table):
    return {"name": "table.jpg", "mimeType": "image/jpeg", "buffer": as_jpeg(table.picture())}


def test_from_a_shaky_video_over_https_to_the_receipt_of_a_game(
    new_phone, launch_chromium, live_server, shaky_clip, tmp_path
):
    pictures = (frame.pixels for frame in shaky_clip.frames(rate=10) for _ in range(3))  # played at 30
    browser = launch_chromium(*camera_showing(tmp_path / "pile.mjpeg", pictures), *AT_HOME)
    page = new_phone("ko", browser, base_url=f"http://scorer.lan:{live_server.port}")
    thumb, game = Thumb(page, "ko"), Table(live_server.app.test_client())
    page.goto(game.page)
    page.goto(f"{game.page}/round")
    round_url = page.url
    page.locator("[name=winner]").first.check()
    expect(thumb.seat(0).locator("h2 .badge")).to_be_visible()
    thumb.add_go(0)
    thumb.tap("Live camera", thumb.seat(0))
    expect(page.locator("#go-secure")).to_contain_text(thumb.say("Tap “Advanced”, then “Proceed”."))
    thumb.tap("Go on to the camera", role="link")

    page.wait_for_url(round_url.replace("http:", "https:") + "#seat-0", timeout=120_000)
    assert cards_in(thumb.seat(0)) == sorted(shaky_clip.scene.cards)
    expect(thumb.seat(0).locator(".mark")).to_have_count(len(shaky_clip.scene.cards))
    thumb.pick(1, ["11-gwang"])
    thumb.expect_receipt("9")  # three gwang 3, godori 5, one Go
    page.goto(f"https://scorer.lan:{live_server.port}/games")
    expect(page.locator(f"a[href='{game.page}']")).to_be_visible()

    page.goto(f"{round_url}/1/live")  # the warning was explained once, and that is enough
    page.wait_for_url("https://**/1/live")
    words = thumb.say("These cards are already another player's. Move on to the next pile.")
    expect(page.locator("#advice")).to_have_text(words)


def test_marks_and_points_show_and_one_frame_is_in_flight(new_phone, launch_chromium, table, tmp_path, axe):
    table.cards = row(SHORT)
    page = new_phone(browser=launch_chromium(*camera_showing(tmp_path / "pile.mjpeg", [table.picture()] * 2)))
    thumb, held = Thumb(page).begin(), []
    page.route("**/frame", lambda route: held.append(route))
    with page.expect_request("**/frame"):
        thumb.tap("Live camera", thumb.seat(0))
    page.get_by_label("Finish by itself").uncheck()
    page.wait_for_timeout(700)
    assert len(held) == 1
    page.unroute("**/frame")  # which lets the frame through

    expect(page.locator("#advice")).to_have_text("The pile is read.")
    expect(page.locator("#marks .sure polygon")).to_have_count(5)
    expect(page.locator(".live-tally dd")).to_have_text(["3", "0", "0", "2", "3"])
    assert axe(page) == []
    page.context.set_offline(True)
    expect(page.locator("#trouble")).to_contain_text("No connection")
    page.context.set_offline(False)
    expect(page.locator("#trouble")).to_be_hidden()
    thumb.tap("Use these cards")
    expect(thumb.seat(0).locator("[data-card]")).to_have_count(5)


@pytest.mark.parametrize(
    ("flags", "language", "reason"),
    [
        ((FAKE_CAMERA, "--deny-permission-prompts"), "en", "not allowed to use the camera"),
        ((f"{FAKE_CAMERA}=device-count=0", ALLOWED), "ko", "카메라를 찾지 못했습니다"),
        (AT_HOME, "en", "needs HTTPS"),
    ],
    ids=["refused", "missing", "no-https"],
)
def test_without_a_camera_the_reason_shows_and_a_photo_does(
    new_phone, launch_chromium, live_server, table, flags, language, reason
):
    live_server.app.config["SERVES_HTTPS"] = False
    table.cards = row(SHORT)
    host = "scorer.lan" if flags is AT_HOME else "127.0.0.1"
    page = new_phone(language, launch_chromium(*flags), base_url=f"http://{host}:{live_server.port}")
    thumb = Thumb(page, language).begin()
    thumb.tap("Live camera", thumb.seat(0))
    expect(page.locator("#no-camera p:visible")).to_contain_text(reason)
    page.get_by_label(thumb.say("Take a photo")).set_input_files(photo_of(table))
    expect(thumb.seat(0).locator("[data-card]")).to_have_count(5)


def test_a_photo_on_its_way_is_not_left_behind_on_plain_http(new_phone, launch_chromium, live_server, table):
    page = new_phone(browser=launch_chromium(*AT_HOME), base_url=f"http://scorer.lan:{live_server.port}")
    page.route("**/0/photos", lambda route: route.abort())
    thumb = Thumb(page).begin()
    with page.expect_request("**/0/photos"):
        thumb.photograph(0, as_jpeg(table.picture()))
    page.goto(f"{page.url}/1/live")
    expect(page.locator("#no-camera p:visible")).to_contain_text("has not been sent yet")
    expect(page.locator("#go-secure")).to_be_hidden()


def point(page, across, down):
    page.locator("#areas").scroll_into_view_if_needed()
    box = page.locator("#areas").bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def drag(page, left, top, right, bottom):
    page.mouse.move(*point(page, left, top))
    page.mouse.down()
    page.mouse.move(*point(page, right, bottom), steps=2)
    page.mouse.up()


@pytest.mark.parametrize("language", LANGUAGES)
def test_one_photo_of_the_table_is_split_by_drawn_areas(new_phone, live_server, table, axe, language):
    page, say = new_phone(language), translator(language)
    page.goto("/")
    page.get_by_role("button", name=say("The whole table at once")).click()
    page.wait_for_url("**/areas")
    page.get_by_label(say("From the gallery")).set_input_files(photo_of(table))
    expect(page.locator("#marks polygon")).to_have_count(10)
    drag(page, 0.1, 0.02, 0.9, 0.3)
    expect(page.locator("#pile-0 .live-points dd")).to_have_text("3")
    live_server.app.extensions["live-sources"].clear()  # as after a long wait: the page sends it again
    for corner in (0.9, 0.98), (0.1, 0.7):
        page.touchscreen.tap(*point(page, *corner))
    expect(page.locator("#pile-1 .live-points dd")).to_have_text("5")
    assert axe(page) == []
    thumb = Thumb(page, language)
    thumb.tap("Use these cards")
    thumb.expect_receipt("6")  # three gwang, and gwang bak


def test_a_fixed_camera_keeps_its_areas_and_follows_the_cards(new_phone, launch_chromium, table, tmp_path):
    page = new_phone(
        browser=launch_chromium(*camera_showing(tmp_path / "table.mjpeg", [table.picture()] * 2))
    )
    thumb = Thumb(page).begin()
    page.evaluate("areas => localStorage.setItem('areas.1', areas)", STORED_AREAS)
    page.get_by_role("button", name="The whole table at once").click()
    page.wait_for_url("**/areas")
    thumb.tap("Fixed camera")
    expect(page.locator("#pile-0 .live-points dd")).to_have_text("3")
    drag(page, 0.1, 0.7, 0.9, 0.98)
    page.locator("#areas").press("Shift+ArrowRight")
    stored = json.loads(page.evaluate("localStorage.getItem('areas.1')"))
    assert stored["South"] == pytest.approx([0.1, 0.7, 0.92, 0.98], abs=0.01)
    expect(page.locator(".live-points dd")).to_have_text(["3", "5"])
    table.cards[0].code = "12-yul"
    expect(page.locator(".live-points dd")).to_have_text(["0", "5"])
    thumb.tap("Use these cards")
    expect(thumb.seat(1).locator("[data-card]")).to_have_count(5)
    assert cards_in(thumb.seat(0)) == sorted(["12-yul", *SHORT[1:]])
