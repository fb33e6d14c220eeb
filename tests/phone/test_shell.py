"""Starting, keeping and updating, in Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.phone.phones import FramedThumb
from tests.support.needs import CHECKOUT
from tools.phone import runtime
from tools.phone.__main__ import parts_cache
from tools.phone.site import build_site

pytestmark = pytest.mark.slow

ROUND = {"winner": "North", "players": [{"name": "North", "points": 7}, {"name": "South"}]}
PHOTO = CHECKOUT / "static" / "sample" / "north.jpg"
NEW_WORDS = "Drawn by the next build"


def game_with_a_round(phone):
    game = phone.api("games", {"players": ["North", "South"]})["id"]
    phone.api(f"games/{game}/rounds", ROUND)
    return game


def north_has(phone, game):
    return phone.api(f"games/{game}")["totals"]["North"]


def shell_says(phone, words):
    expect(phone.page.get_by_text(words).locator("visible=true")).to_be_visible(timeout=120_000)


def arrives_at(phone, ending):
    script = """(ending) => {
      const page = document.querySelector("iframe")?.contentDocument;
      const shown = document.querySelector("#cover")?.hidden && page.readyState === "complete";
      return shown && page.URL.endsWith(ending);
    }"""
    phone.page.wait_for_function(script, arg=ending, polling=100)


def test_a_first_visit_shows_the_start_page_and_goes_on_from_the_files_it_has(start_phone, host, axe):
    host.withheld = host.packed(path="parts/app.bundle") | host.packed("vision")
    phone = start_phone(language="ko").open()
    expect(phone.app.get_by_role("heading", name="고스톱 계산기")).to_be_visible()
    shell_says(phone, "내려받기가 멈췄습니다")
    arrived, total = map(float, re.findall(r"[\d.]+", phone.page.inner_text("#bytes")))
    assert 0.8 * total < arrived < total
    assert axe(phone.page) == []

    host.sent.clear()
    phone.open()
    phone.app.locator("a[href$='/games/new']").click()  # before Python has arrived
    host.withheld = host.packed("vision")
    arrives_at(phone, "/games/new")
    assert {name for name in host.sent if name.endswith(".bin")} == host.packed(path="parts/app.bundle")

    # Games and typed points work without vision, even while a photo waits for it.
    phone.page.evaluate("""async () => {
      const [body, icon] = [new FormData(), document.querySelector("link[rel=icon]")];
      body.append("photo", await (await fetch(new URL("sample/north.jpg", icon.href))).blob());
      window.read = fetch("app/api/detect", {method: "POST", body}).then((response) => response.json());
    }""")
    assert north_has(phone, game_with_a_round(phone)) == 7
    shell_says(phone, "내려받기가 멈췄습니다")
    host.withheld = set()
    assert len(phone.page.evaluate("read")["cards"]) > 5


def test_back_reload_and_reopening_land_where_the_person_was(start_phone, host):
    phone = start_phone().open().installed()
    host.stop()
    game = game_with_a_round(phone)
    (python,) = phone.page.workers
    phone.app.goto(f"{host.url}app/g/{game}")
    phone.app.get_by_role("link", name="한국어").click()
    arrives_at(phone, "lang=ko")
    phone.app.locator("header a").first.click()
    arrives_at(phone, "/app/")
    shell_says(phone, "설치·백업")
    phone.page.evaluate("history.back()")
    arrives_at(phone, "lang=ko")
    assert phone.page.workers == [python]

    phone.page.reload()
    arrives_at(phone, "lang=ko")
    phone.page.evaluate("history.back()")
    arrives_at(phone, game)
    phone.context.close()
    phone = start_phone().open()
    arrives_at(phone, game)
    assert phone.app.get_attribute("html", "lang") == "ko"


def test_a_photo_goes_to_python_as_it_is_and_static_files_are_kept_for_good(offline_phone):
    offline_phone.app.goto(f"{offline_phone.url}app/")
    script = """async () => {
      const {src} = document.querySelector("script[src$='/app.js']");
      const canvas = new OffscreenCanvas(4000, 8);
      canvas.getContext("2d");
      const [photo, {shrink}] = [await canvas.convertToBlob(), await import(new URL("shrink.js", src))];
      return [await shrink(photo) === photo, (await fetch(src)).headers.get("Cache-Control")];
    }"""
    assert offline_phone.app.evaluate(script) == [True, "max-age=31536000, immutable"]


def test_a_photo_is_said_to_be_read_and_not_to_be_sent(start_phone, host):
    host.withheld = host.packed("vision")  # so that the photo waits
    phone = start_phone().open()
    shell_says(phone, "The download has stopped")
    thumb = FramedThumb(phone.app).begin(f"{host.url}app/g/{game_with_a_round(phone)}")
    thumb.photograph(0, PHOTO)
    expect(phone.app.locator("#messages").get_by_text("Reading the cards…")).to_be_visible()
    phone.app.goto(f"{host.url}app/decks/teach")
    phone.app.set_input_files("#photos input[multiple]", PHOTO)
    expect(phone.app.locator("#photos").get_by_text("Reading the cards…")).to_be_visible()


def test_a_page_that_a_script_fetched_is_not_shown_once_something_has_changed(offline_phone):
    game = game_with_a_round(offline_phone)
    script = """async ([game, body]) => {
      const headers = {"Content-Type": "application/json"};
      await fetch(`app/g/${game}`);
      await fetch(`app/api/games/${game}/rounds`, {method: "POST", body, headers});
      frames.app.location.assign(new URL(`app/g/${game}`, location));
    }"""
    offline_phone.page.evaluate(script, [game, json.dumps(ROUND)])
    expect(offline_phone.app.locator("#standings")).to_contain_text("+14")


def test_a_second_tab_takes_over_and_no_write_is_lost(start_phone, host):
    phone = start_phone().open().installed()
    game, first = game_with_a_round(phone), phone.page
    phone.page = phone.context.new_page()
    phone.page.goto(f"{host.url}app/g/{game}")
    arrives_at(phone, game)
    expect(first.get_by_text("now open in another tab")).to_be_visible()
    phone.api(f"games/{game}/rounds", ROUND)

    # A tab that was in the middle of a save when it lost its turn may still write after this one has read.
    late_save = """async ([game, round]) => {
      const engine = new (await import("./shell/engine.js")).Engine();
      await engine.start();
      const url = new URL(`app/api/games/${game}/rounds`, location).href;
      const body = new TextEncoder().encode(round);
      await engine.answer({method: "POST", url, body, headers: [["Content-Type", "application/json"]]});
      engine.stop();
    }"""
    first.evaluate(late_save, [game, json.dumps(ROUND)])
    phone.api(f"games/{game}/rounds", ROUND)
    assert north_has(phone, game) == 28


def test_a_full_phone_says_so_confirms_nothing_and_still_gives_a_backup(start_phone, host, axe, tmp_path):
    phone = start_phone().open().installed()
    game = game_with_a_round(phone)
    tools = phone.context.new_cdp_session(phone.page)
    origin = phone.page.evaluate("location.origin")
    tools.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 1})
    # Chromium asks about the quota only now and then, so a few more saves may pass.
    saved = 1
    while (answer := phone.request(f"api/games/{game}/rounds", ROUND))[0] == 201 and saved < 2000:
        saved += 1
    assert answer[0] == 507
    assert "storage is full, so that was not saved" in answer[1]["errors"][0]["message"]
    assert north_has(phone, game) == 7 * saved

    shell_says(phone, "This browser may clear old games.")
    phone.page.get_by_role("button", name="Install, back up").click()
    assert axe(phone.page) == []
    with phone.page.expect_download() as download:
        phone.page.get_by_role("button", name="Save everything as one file").click()
    download.value.save_as(backup := tmp_path / download.value.suggested_filename)
    assert re.fullmatch(r"go-stop-backup-[\d-]{10}\.zip", backup.name)

    tools.send("Storage.overrideQuotaForOrigin", {"origin": origin})
    phone.api(f"games/{game}/rounds", ROUND)
    assert north_has(phone, game) == 7 * (saved + 1)
    phone.page.set_input_files("#backup-file", __file__)
    phone.page.get_by_role("button", name="Replace everything").click()
    shell_says(phone, "not a whole backup")
    phone.page.set_input_files("#backup-file", backup)
    phone.page.get_by_role("button", name="Replace everything").click()
    shell_says(phone, "The backup has been restored.")
    assert north_has(phone.open().installed(), game) == 7 * saved


def test_a_game_moves_between_phone_and_server_as_a_file(start_phone, host, client):
    phone = start_phone().open().installed()
    host.stop()
    phone.app.goto(f"{host.url}app/g/{game_with_a_round(phone)}")
    with phone.page.expect_download() as download:
        phone.app.locator("a[href*='export.json']").first.evaluate("link => link.click()")
    game = client.post("/api/games/import", json=json.loads(download.value.path().read_bytes())).json["id"]
    client.post(f"/api/games/{game}/rounds", json=ROUND)
    returned = phone.api("games/import", client.get(f"/api/games/{game}/export.json").json)["id"]
    assert north_has(phone, returned) == 14


@pytest.fixture(scope="module")
def next_site(site, tmp_path_factory):
    """A build in which every page has a few more words."""

    def with_new_words(*folders):
        files = as_they_are(*folders)
        if base := files.get("templates/base.html"):
            files["templates/base.html"] = base.replace(b"</main>", f"<p>{NEW_WORDS}</p></main>".encode())
        return files

    folder, as_they_are = tmp_path_factory.mktemp("next-site"), runtime.checkout_files
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(runtime, "checkout_files", with_new_words)
        build_site(folder, parts_cache())
    return folder


def test_an_update_comes_whole_never_in_mid_round_and_keeps_the_game(start_phone, host, next_site):
    phone = start_phone().open().installed()
    game, unchanged = game_with_a_round(phone), host.packed("vision")
    thumb = FramedThumb(phone.app).begin(f"{host.url}app/g/{game}")
    thumb.type_points(0, 5)
    in_round = phone.app.url

    def reopens_in_the_old_build():
        phone.open()
        arrives_at(phone, in_round)
        assert NEW_WORDS not in phone.app.content()

    host.site = next_site
    host.withheld = host.packed(path="parts/app.bundle")
    host.sent.clear()
    with phone.page.expect_console_message(lambda message: "gave status 503" in message.text):
        reopens_in_the_old_build()
    host.withheld = set()
    reopens_in_the_old_build()
    phone.page.wait_for_selector("#update:not([hidden])", state="attached")
    expect(phone.page.locator("#update")).to_be_hidden()
    assert not unchanged & set(host.sent)

    host.stop()
    reopens_in_the_old_build()
    phone.app.goto(f"{host.url}app/")
    with phone.page.expect_navigation():
        phone.page.get_by_role("button", name="Update").click()
    phone.installed().app.goto(in_round)
    expect(phone.app.get_by_text(NEW_WORDS)).to_be_attached()
    assert north_has(phone, game) == 7
    assert len(phone.page.evaluate("caches.keys()")) == 1


def test_a_download_that_was_overtaken_by_a_new_build_starts_that_one(start_phone, host, next_site):
    host.withheld = host.packed(path="parts/app.bundle")
    phone = start_phone().open()
    shell_says(phone, "The download has stopped")
    with phone.page.expect_navigation():
        host.site, host.withheld = next_site, set()
    expect(phone.installed().app.get_by_text(NEW_WORDS)).to_be_attached()


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("delete window.WebAssembly", "has no WebAssembly"),
        ("delete window.DecompressionStream", "too old"),
        ("delete Navigator.prototype.serviceWorker", "does not let the app store anything"),
        (
            "indexedDB.open = () => { throw new DOMException('', 'SecurityError') }",
            "does not let the app store",
        ),
        ("Object.defineProperty(window, 'isSecureContext', {value: false})", "starts with https://"),
    ],
)
def test_a_browser_that_cannot_run_it_is_told_why(browser, host, script, words):
    with browser.new_context() as context:
        context.add_init_script(script)
        page = context.new_page()
        page.goto(host.url)
        expect(page.get_by_role("alert")).to_contain_text(words, use_inner_text=True)
        expect(page.locator("#progress")).to_be_hidden()
