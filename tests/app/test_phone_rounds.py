"""Whole rounds in Chromium, at the size of a phone."""

import io
import json

import pytest
from PIL import Image, ImageStat
from playwright.sync_api import expect

from scorer.assets import asset_folder
from scorer.cards.names import card_name
from tests.app.phones import LANGUAGES, Thumb
from tests.app.rounds import GUIDES_WINNER, SEVEN_IN_YUL

SAMPLE = asset_folder("static") / "sample"
both_languages = pytest.mark.parametrize("language", LANGUAGES)


def cards_in(seat):
    return sorted(seat.locator("[data-card]").evaluate_all("cards => cards.map(card => card.dataset.card)"))


def steps_of(receipt, kind):
    rows = receipt.locator(f"[data-{kind}]").all()
    return [(row.get_attribute(f"data-{kind}"), row.locator(".number").inner_text()) for row in rows]


@both_languages
def test_from_photos_to_the_receipt_in_at_most_five_taps(new_phone, language):
    thumb = Thumb(new_phone(language), language).begin()
    for seat, name in enumerate(("north.jpg", "south.jpg")):
        thumb.photograph(seat, SAMPLE / name)
        expect(thumb.seat(seat).locator(".mark").first).to_be_visible()
    receipt = thumb.expect_receipt("16")
    assert thumb.taps <= 5
    assert steps_of(receipt, "hand") == [("three-gwang", "3"), ("hongdan", "3"), ("pi", "2")]
    expect(receipt).to_contain_text({"en": "South pays North", "ko": "남쪽 님이 북쪽 님에게"}[language])


def test_two_real_photos_give_the_itemised_payout(phone, shared):
    photos = shared / "test" / "real-nintendo"
    thumb = Thumb(phone).begin()
    thumb.photograph(0, photos / "img_4355.jpg")
    expect(thumb.seat(1)).to_contain_text("South: any gwang?")
    thumb.photograph(1, photos / "img_4427.jpg", "From the gallery")
    thumb.expect_due("4?")  # 2 points are below the goal
    thumb.add_go(0)
    thumb.add_go(1)
    receipt = thumb.expect_receipt("12")
    assert steps_of(receipt, "hand") == [("rain-three-gwang", "2")]
    assert [value for _, value in steps_of(receipt, "rule")] == ["2", "3", "6", "12"]
    expect(receipt).to_contain_text("Gwang bak: South has no gwang: ×2")
    shown = [card.get_attribute("alt") for card in receipt.locator("img").all()]
    assert shown == [card_name(code) for code in ("1-gwang", "11-gwang", "12-gwang")]


def test_the_sample_round_is_read_by_the_real_detector(phone):
    phone.goto("/")
    phone.get_by_role("button", name="Try a sample round").click()
    expect(phone.locator("#dock .due strong")).to_contain_text("16")
    for seat, player in enumerate(json.loads((SAMPLE / "round.json").read_text("utf-8"))["players"]):
        assert cards_in(phone.locator(f"#seat-{seat}")) == sorted(player["cards"])


@both_languages
def test_wrong_missed_and_surplus_cards_are_corrected(new_phone, reader, language):
    thumb = Thumb(page := new_phone(language), language).begin()
    sheet = page.get_by_role("dialog")
    reader.will_read(
        "2-yul", "4-yul", {"8-pi": 0.95, "8-yul": 0.04}, "6-yul", {"7-pi": 0.6, "7-yul": 0.39}, "5-yul"
    )
    thumb.photograph(0)
    expect(page.locator("#dock")).to_contain_text(thumb.say("Not sure yet"))
    thumb.tap(card_name("7-yul"), page.locator("#checks"))
    expect(page.locator("#checks")).to_have_count(0)

    page.locator(".mark").nth(2).click()  # on the photo itself
    thumb.tap(card_name("8-yul"), sheet)
    thumb.expect_due("7")
    thumb.tap(card_name("5-yul"), thumb.seat(0))
    thumb.tap("Remove this card", sheet)
    thumb.expect_due("6?")
    thumb.tap("Add a card")
    thumb.tap(card_name("10-yul"), sheet)
    thumb.expect_due("7")
    assert cards_in(thumb.seat(0)) == sorted(SEVEN_IN_YUL)


@both_languages
@pytest.mark.parametrize("scripts", [True, False], ids=["scripts", "no-scripts"])
def test_the_guides_56_with_the_picker(new_phone, language, scripts):
    thumb = Thumb(page := new_phone(language, java_script_enabled=scripts), language).begin()
    if scripts:
        thumb.add_go(1)
    else:
        thumb.seat(1).get_by_role("spinbutton").fill("1")
    thumb.tap("Pick the cards", thumb.seat(0))
    thumb.tick(GUIDES_WINNER[:4])
    thumb.tap("By kind")
    expect(page.locator(".picker.by-kind")).to_be_visible()
    thumb.tick(GUIDES_WINNER[4:])
    thumb.tap("Done")
    thumb.pick(1, ["7-tti"])
    receipt = thumb.expect_receipt("56")
    assert steps_of(receipt, "hand") == [("four-gwang", "4"), ("pi", "3")]
    assert steps_of(receipt, "rule")[1:] == [("gwang-bak", "14"), ("pi-bak", "28"), ("go-bak", "56")]


def test_answers_work_without_scripts(new_phone):
    thumb = Thumb(page := new_phone(java_script_enabled=False)).begin()
    thumb.pick(0, GUIDES_WINNER[:4])
    thumb.tap("None", role="radio")
    page.get_by_role("button", name="Update the payout").click()
    thumb.expect_due("8?")


@both_languages
def test_the_guides_56_by_counts(new_phone, language):
    thumb = Thumb(page := new_phone(language), language).begin()
    thumb.tap("Enter counts", thumb.seat(0))
    for _ in range(4):
        thumb.press(page.locator("#counts [data-step='1']").first)
    page.locator("#pi").fill("12")
    thumb.tap("Done")
    thumb.tap("None", thumb.seat(1), "radio")
    thumb.tap("0", thumb.seat(1), "radio")
    thumb.expect_due("28")
    thumb.add_go(1)
    thumb.expect_receipt("56")


def test_a_preset_fills_in_the_rules_and_any_rule_can_change(phone):
    thumb = Thumb(phone).begin()
    thumb.pick(0, SEVEN_IN_YUL)
    phone.get_by_role("button", name="House rules").click()
    thumb.press(phone.locator("[name=preset][value=korean]"))
    expect(phone.locator("#rule-pi_bak_max_two")).to_have_value("7")
    phone.locator("details:has(#rule-share_cap) summary").click()
    phone.locator("#rule-share_cap").fill("5")
    thumb.tap("Done")
    thumb.expect_due("5")
    expect(phone.locator("#links")).to_contain_text("1 changed")


def test_the_receipt_is_shared_as_text_and_as_a_picture(new_phone):
    page = new_phone(permissions=["clipboard-read"])
    # Plain HTTP on a home network has no clipboard to write to.
    page.add_init_script("window.paste = navigator.clipboard; delete Navigator.prototype.clipboard")
    thumb = Thumb(page).begin()
    thumb.pick(0, SEVEN_IN_YUL)
    receipt = thumb.expect_receipt("7")
    thumb.tap("Share as text")
    expect(page.get_by_text("Copied.")).to_be_visible()
    assert "South pays North 7" in page.evaluate("paste.readText()")

    with page.expect_download() as download:
        thumb.tap("Share as a picture")
    picture = Image.open(download.value.path()).convert("RGB")
    margin = 14 * 3
    painted = picture.crop((margin, margin, picture.width - margin, picture.height - margin))
    on_screen = Image.open(io.BytesIO(receipt.screenshot())).convert("RGB")
    assert ImageStat.Stat(painted).mean == pytest.approx(ImageStat.Stat(on_screen).mean, abs=3)
    assert min(ImageStat.Stat(painted).stddev) > 30
