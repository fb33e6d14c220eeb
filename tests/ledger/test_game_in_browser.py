import pytest
from playwright.sync_api import expect

from scorer.assets import asset_folder
from scorer.translation import translator
from tests.ledger.playing import Table, full_evening, won

PEOPLE = ("Ann", "Bo", "Cy", "디")

# Piles that no bak doubles, by their points: counts, and the set among them.
PILES = {3: ("tti", 7, None), 4: ("tti", 5, "hongdan"), 5: ("yul", 3, "godori")}


class Phone:
    def __init__(self, new_phone, language="en", url=None):
        self.page, self.say = new_phone(language), translator(language)
        self.page.goto(url or "/")

    def tap(self, words):
        self.page.locator("a, button").get_by_text(self.say(words), exact=True).first.click()

    def open_form(self, words):
        self.tap(words)
        self.page.wait_for_url("**/add/*")

    def choose(self, name, value):
        self.page.locator(f"[name={name}][value='{value}']").check()

    def open_round(self):
        self.page.locator("#dock a[href$='/round']").click()
        self.page.wait_for_url("**/round/*")

    def count(self, winner, points):
        kind, count, its_set = PILES[points]
        self.choose("winner", seat := PEOPLE.index(winner))
        expect(self.page.locator(f"#shakes-{seat}")).to_be_visible()
        self.page.locator(f"#seat-{seat} [value$='/counts']").click()
        self.page.wait_for_url("**/counts")
        self.page.locator(f"#counts [name={kind}]").fill(str(count))
        if its_set:
            self.choose("sets", its_set)
        self.tap("Done")
        self.page.wait_for_url("**/round/*")

    def add_go(self, name):
        self.page.locator(f"#calls-{PEOPLE.index(name)} [data-step='1']").first.click()

    def open_receipt(self):
        self.tap("Receipt")
        self.page.wait_for_url("**/receipt")

    def save_round(self):
        self.open_receipt()
        self.page.locator("#save").click()
        expect(self.page.locator("#standings")).to_be_visible()

    def play(self, winner, points):
        self.open_round()
        self.count(winner, points)
        self.save_round()

    def cell(self, name, column="total"):
        return self.page.locator(f"#standings tr:has([data-name]:text-is('{name}')) [data-{column}]")

    def expect_totals(self, *totals):
        for name, total in zip(PEOPLE, totals, strict=False):
            expect(self.cell(name)).to_have_text(f"{total:+}".replace("-", "−") if total else "0")


def test_a_twelve_round_evening_on_two_phones(new_phone):
    """The totals are those of a paper score sheet: each comment is a line of it."""
    ann = Phone(new_phone)
    ann.tap("Start a game")
    ann.page.locator("#more-players summary").click()
    for seat, name in enumerate(PEOPLE):
        ann.page.locator("[name=players]").nth(seat).fill(name)
    for name, value in {"buy_in": "30", "chip_value": "100", "currency": "KRW"}.items():
        ann.page.locator(f"[name={name}]").fill(value)
    ann.choose("ends", "rounds")
    ann.choose("preset", "korean")
    ann.tap("Start the game")
    bo = Phone(new_phone, "ko", ann.page.locator("#link").inner_text())

    ann.play("Ann", 3)  # 3 from Bo and from Cy
    bo.expect_totals(6, -3, -3, 0)
    bo.open_form("Sell gwang")  # two gwang; Ann deals, so Bo and Cy pay 2 each
    bo.choose("player", "디")
    bo.page.locator("[name=gwang]").fill("2")
    bo.tap("Save")
    ann.expect_totals(6, -5, -5, 4)
    bo.play("Bo", 5)  # 1, 5, -10

    ann.open_round()
    ann.page.locator("#endings summary").click()
    ann.choose("ending", "nagari")
    ann.save_round()
    expect(bo.page.locator("#carry")).to_have_text("나가리: 이번 판 2배")
    bo.play("Cy", 3)  # doubled, so 6 each
    ann.expect_totals(-5, -1, 2, 4)
    expect(ann.page.locator("#standings tr:has(.badge)")).to_contain_text("Cy")

    ann.open_round()  # go bak: Bo pays both shares of 4
    ann.count("Ann", 4)
    ann.add_go("Bo")
    ann.save_round()
    bo.expect_totals(3, -9, 2, 4)
    bo.open_form("Re-buy")
    bo.choose("player", "Bo")
    bo.tap("Save")
    expect(ann.cell("Bo", "chips")).to_have_text("51")

    bo.play("Bo", 3)  # 0, -3, -1
    ann.play("Cy", 5)  # -5, -8, 9
    bo.play("Ann", 3)  # 1, -11, 6

    for phone in (ann, bo):  # round 9 is saved on both phones, and on Bo's with no connection
        phone.open_round()
    ann.count("Bo", 4)
    for phone in (ann, bo):
        phone.open_receipt()
    bo.page.context.set_offline(True)
    for phone in (bo, ann):
        phone.page.locator("#save").click()
    ann.expect_totals(-3, -3, 2, 4)
    bo.page.context.set_offline(False)
    bo.expect_totals(-3, -3, 2, 4)

    bo.open_round()  # round 10 waits on Bo's phone alone
    bo.count("Ann", 5)
    bo.open_receipt()
    bo.page.context.set_offline(True)
    bo.page.locator("#save").click()
    expect(bo.page.locator("#offline")).to_be_visible()
    bo.page.context.set_offline(False)
    ann.expect_totals(7, -8, -3, 4)
    ann.play("Cy", 3)  # 4, -11, 3

    ann.page.get_by_role("link", name="Round 2: Bo won").click()  # Bo had called Go: 6 each, not 5
    expect(ann.page.locator("#receipt [data-amount]")).to_have_text(["5", "5"])
    ann.tap("Correct this entry")
    ann.page.wait_for_url("**/round/*")
    ann.add_go("Bo")
    ann.save_round()
    bo.expect_totals(3, -9, 2, 4)
    expect(bo.page.locator("#latest dd").nth(0)).to_have_text("Ann → Bo 5, Cy → Bo 5")
    expect(bo.page.locator("#latest dd").nth(1)).to_have_text("Ann → Bo 6, Cy → Bo 6")
    bo.play("Cy", 4)

    for phone in (ann, bo):
        phone.expect_totals(-1, -13, 10, 4)
        expect(phone.page.locator("h1")).to_have_text(phone.say("Game over"))
        expect(phone.page.locator(".transfers strong")).to_have_text(["₩1,000", "₩300", "₩100"])
        expect(phone.page.locator("#entries a")).to_have_count(14)
    expect(ann.page.locator("#settlement-text")).to_contain_text("Bo → Cy: ₩1,000 (10 chips)")
    expect(ann.page.locator("#highlights li", has_text="Bo")).to_contain_text("Go bak 1")
    ann.tap("Rematch")
    bo.tap("Go to the rematch")
    bo.expect_totals(0, 0, 0, 0)
    ann.expect_totals(0, 0, 0, 0)
    assert ann.page.url == bo.page.url


@pytest.fixture
def table(live_server):
    return Table(live_server.app.test_client(), PEOPLE[:2], buy_in=10)


def test_each_player_photographs_their_own_pile_into_one_round(new_phone, table):
    phones = [Phone(new_phone, url=table.page) for _ in range(2)]
    for seat, (phone, photo) in enumerate(zip(phones, ("north.jpg", "south.jpg"), strict=True)):
        phone.open_round()
        gallery = phone.page.locator(f"#seat-{seat} input[type=file][multiple]")
        gallery.set_input_files(asset_folder("static") / "sample" / photo)
    for phone in phones:
        expect(phone.page.locator(".seat:has(figure):has(.held)")).to_have_count(2)


def test_a_save_whose_answer_is_lost_waits_through_a_reload_and_counts_once(new_phone, table):
    phone = Phone(new_phone, url=f"{table.page}/add/buy-in")

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    phone.page.route("**/add/buy-in", lose_the_answer)
    phone.choose("player", "Bo")
    phone.tap("Save")
    expect(phone.page.locator("#waiting")).to_be_visible()
    phone.page.goto(table.page)
    expect(phone.page.locator("#waiting")).to_be_visible()
    phone.page.unroute_all(behavior="ignoreErrors")
    expect(phone.page.locator("#waiting")).to_be_hidden()
    assert table.game["chips"] == {"Ann": 10, "Bo": 20}


def test_a_stale_correction_is_refused_with_what_changed(new_phone, table):
    table.add("transfer", player="Ann", to="Bo", chips=5)
    phone = Phone(new_phone, url=f"{table.page}/entries/1/correct")
    table.correct(1, "transfer", player="Ann", to="Bo", chips=7)
    phone.page.locator("[name=chips]").fill("6")
    phone.tap("Save")
    expect(phone.page.locator("#refused")).to_contain_text("Before: Ann → Bo 5. After: Ann → Bo 7.")
    expect(phone.page.locator("[name=chips]")).to_have_value("7")
    phone.page.locator("[name=chips]").fill("6")
    phone.tap("Save")
    phone.expect_totals(-6, 6)


def test_an_undo_is_undone(new_phone, table):
    table.play(won("Ann", 3, PEOPLE[:2]))
    phone = Phone(new_phone, url=table.page)
    phone.tap("Undo this entry")
    phone.expect_totals(0, 0)
    phone.tap("Restore this entry")
    phone.expect_totals(3, -3)


SMALL_TARGETS = """elements => elements.filter((element) => {
    const box = (element.closest("label") ?? element).getBoundingClientRect();
    return element.checkVisibility() && Math.min(box.width, box.height) < 44;
}).map((element) => element.outerHTML)"""


@pytest.mark.parametrize(("language", "scheme"), [("en", "light"), ("ko", "dark")])
def test_pages_fit_a_phone_and_are_accessible(new_phone, live_server, axe, language, scheme):
    table = full_evening(live_server.app.test_client())
    table.undo(13)
    page = new_phone(language, color_scheme=scheme)
    ends = ("", "/settle", "/history", "/entries/4", "/add/gwang-sale", "/add/transfer")
    for url in (*(table.page + end for end in ends), "/games/new", "/games"):
        page.goto(url)
        assert axe(page) == [], url
        assert page.locator("html").evaluate("html => html.scrollWidth") == 360, url
        assert page.locator("a, button, input, select, summary").evaluate_all(SMALL_TARGETS) == [], url
