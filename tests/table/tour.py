"""Visits every page of a table photo in a browser, with three players and long names."""

from playwright.sync_api import expect

from tests.app.rounds import jpeg
from tests.support.thumbs import WON, ApiGame, as_file
from tests.table.tables import SAFE, THREE_GWANG, WEAK, table, with_warning

NAMES = {"en": ("Grandmother", "Bo", "Uncle Minsu"), "ko": ("할머니", "민수", "큰아버지")}
ONE_SCREEN = {"too-few", "unsure-split", "seats", "odd-month", "joker", "known-seats", "too-many", "several"}
JOKER = {"joker-2": 0.5, "joker-3": 0.49}
EIGHT_PI = [f"{month}-pi" for month in (5, 6, 7, 9) for _ in range(2)]


def table_tour(thumb, server, reader):
    """Yields each page's name while it is on show."""
    page = thumb.page

    def shoot(found, path="table"):
        reader.next = found
        answer = page.request.post(f"{thumb.round}/{path}/photos", multipart={"photo": as_file(jpeg())})
        page.goto(answer.json()["url"])

    page.goto("/")
    names = NAMES[page.get_attribute("html", "lang")]
    game = ApiGame(server, names, rules="korean", **WON)
    thumb.begin(game.url)
    shoot(table(THREE_GWANG, WEAK))
    yield "too-few"
    hiding_one = table([*THREE_GWANG, *EIGHT_PI, JOKER, "12-yul"], WEAK, SAFE, field=["10-pi"])
    shoot(with_warning(hiding_one, "unsure-split", [15]))
    yield "unsure-split"
    thumb.tap("Yes, the colours are right")
    expect(page.locator("#seats")).to_be_visible()
    yield "seats"
    thumb.press("[name=owners]")
    thumb.call(0)
    thumb.reach("questions")
    yield "joker"
    thumb.press(".option")
    expect(page.locator("[data-kind=odd-month]")).to_be_visible()
    yield "odd-month"
    thumb.open("table/piles")
    yield "table-piles"
    thumb.press("[data-card='1-gwang']")
    expect(page.get_by_role("dialog")).to_be_visible()
    yield "move-sheet"
    thumb.open("table")
    yield "known-seats"

    thumb.begin()
    page.request.post(f"{thumb.round}/setup", form={"players": 2})
    shoot(table(THREE_GWANG, WEAK, SAFE))
    expect(page.locator("[data-kind=too-many]")).to_be_visible()
    yield "too-many"
    shoot(with_warning(table(THREE_GWANG, WEAK, SAFE), "several-piles", [6]), "0")
    yield "several"
