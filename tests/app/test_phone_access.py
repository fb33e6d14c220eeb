"""Every page can be read and used: contrast, labels, target sizes, width and weight."""

import pytest
from playwright.sync_api import expect

from scorer.problems import Problem
from tests.app.phones import Thumb
from tests.app.rounds import GUIDES_WINNER

# A checkbox or radio button is pressed through its label.
SMALL_TARGETS = """() => [...document.querySelectorAll("a, button, input, select, summary")]
  .filter((control) => control.checkVisibility())
  .map((control) => control.closest("label") ?? control)
  .filter((target) => Math.min(target.offsetWidth, target.offsetHeight) < 44)
  .map((target) => target.outerHTML)"""
OPEN_FOLDS = "() => document.querySelectorAll('details').forEach((fold) => { fold.open = true; })"


@pytest.mark.parametrize(("language", "scheme"), [("ko", "light"), ("en", "dark")])
def test_every_page_is_accessible_on_a_small_phone(new_phone, reader, axe, language, scheme):
    thumb = Thumb(page := new_phone(language, color_scheme=scheme, reduced_motion="reduce"), language).begin()

    def examine():
        page.evaluate(OPEN_FOLDS)
        assert axe(page) == []
        assert page.evaluate(SMALL_TARGETS) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        expect(page.locator("html")).to_have_attribute("lang", language)

    round_url = page.url
    page.request.post(round_url, form={"name-1": "W" * 40})
    warning = Problem("too-dark", "The photo is very dark. Turn on a light.")
    reader.will_read({"9-yul": 0.6, "9-pi": 0.39}, *GUIDES_WINNER, warnings=[warning])
    thumb.photograph(0)
    thumb.tap("None", thumb.seat(1), "radio")
    thumb.tap("0", thumb.seat(1), "radio")
    thumb.expect_due("36?")
    examine()
    page.locator("[data-card='9-yul']").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    examine()
    for path in ("/1/picker", "/1/counts", "/rules", "/receipt"):
        page.goto(round_url + path)
        examine()
    for path in ("/", "/rules", "/nothing-here"):
        page.goto(path)
        examine()


def test_the_first_page_weighs_under_300_kb_and_all_comes_from_its_own_host(new_phone, live_server):
    page = new_phone("ko")
    requests = []
    page.on("request", lambda request: requests.append(request))
    page.goto("/", wait_until="networkidle")
    assert all(request.url.startswith(live_server.url) and request.response().ok for request in requests)
    assert 5_000 < sum(request.sizes()["responseBodySize"] for request in requests) < 300_000
