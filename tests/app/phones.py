"""Drives the app in Chromium by the words on its buttons, in either language."""

from playwright.sync_api import expect

from scorer.cards.names import card_name
from scorer.translation import translator
from tests.app.rounds import jpeg

LANGUAGES = ["en", "ko"]


class Thumb:
    """Counts its taps."""

    def __init__(self, page, language="en"):
        self.page, self.say, self.taps = page, translator(language), 0

    def seat(self, number):
        return self.page.locator(f"#seat-{number}")

    def tap(self, words, within=None, role="button"):
        self.press((within or self.page).get_by_role(role, name=self.say(words), exact=True).first)

    def press(self, target):
        self.taps += 1
        target.wait_for()
        self.page.wait_for_load_state()  # the page that has it may still be loading its scripts
        target.click()

    def begin(self):
        self.page.goto("/")
        self.tap("Score a round")
        expect(self.seat(0)).to_be_visible()
        self.page.wait_for_load_state()
        return self

    def photograph(self, seat, photo=None, button="Take a photo"):
        with self.page.expect_file_chooser() as chooser:
            self.tap(button, self.seat(seat))
        photo = jpeg() if photo is None else photo
        as_file = {"name": "pile.jpg", "mimeType": "image/jpeg", "buffer": photo}
        chooser.value.set_files(as_file if isinstance(photo, bytes) else photo)

    def tick(self, cards):
        for place, code in enumerate(cards):
            boxes = self.page.get_by_role("checkbox", name=card_name(code, self.say))
            self.press(boxes.nth(cards[:place].count(code)))

    def pick(self, seat, cards):
        self.tap("Pick the cards", self.seat(seat))
        self.tick(cards)
        self.tap("Done")

    def add_go(self, seat):
        self.press(self.seat(seat).locator("[data-step='1']").first)

    def expect_due(self, amount):
        expect(self.page.locator("#dock .due strong")).to_have_text(amount)
        self.page.wait_for_load_state()  # the test may cut the network next

    def expect_receipt(self, amount):
        self.tap("Receipt")
        expect(self.page.locator("#receipt [data-amount]")).to_have_text(amount)
        return self.page.locator("#receipt")
