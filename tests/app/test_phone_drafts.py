"""Nothing is lost: not to a reload, the back button, a discarded page or a bad connection."""

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.app.phones import LANGUAGES, Thumb
from tests.app.rounds import SEVEN_IN_YUL, jpeg

both_languages = pytest.mark.parametrize("language", LANGUAGES)


@both_languages
def test_a_draft_survives_a_reload_going_back_and_a_discarded_page(new_phone, reader, language):
    thumb = Thumb(page := new_phone(language), language).begin()
    reader.will_read(*SEVEN_IN_YUL)
    thumb.photograph(0)
    thumb.add_go(0)
    thumb.expect_due("8")
    page.reload()
    thumb.expect_receipt("8")
    page.go_back()
    thumb.expect_due("8")

    thumb = Thumb(page.context.new_page(), language)
    page.close()
    thumb.page.goto("/")
    thumb.page.get_by_role("link", name=thumb.say("Back to your last round")).click()
    thumb.expect_due("8")
    assert thumb.page.request.get(thumb.page.locator(".photo image").get_attribute("href")).ok


def test_ticks_are_kept_by_the_back_button_and_a_change_of_language(phone):
    thumb = Thumb(phone).begin()
    thumb.tap("Pick the cards", thumb.seat(0))
    thumb.tick(SEVEN_IN_YUL)
    phone.go_back()
    thumb.expect_due("7")
    phone.get_by_role("link", name="한국어").click()
    expect(phone.locator("#dock")).to_contain_text("남쪽 님이 북쪽 님에게 7")


def test_a_tick_made_before_the_scripts_arrive_is_kept(phone):
    Thumb(phone).begin()
    held = []
    phone.route("**/forms.js*", lambda route: held.append(route))
    with phone.expect_request("**/forms.js*"):
        phone.goto(phone.url + "/0/picker", wait_until="commit")
    phone.locator("[name='3-gwang']").check()
    held[0].continue_()
    expect(phone.locator(".dock")).to_contain_text("Gwang 1")


def test_going_back_to_the_picker_shows_the_pile_as_it_is_now(phone):
    thumb = Thumb(phone).begin()
    thumb.pick(0, ["3-gwang"])
    thumb.press(phone.locator("#more-0 summary"))
    thumb.tap("Clear this pile")
    expect(phone.locator("#undo")).to_be_visible()
    phone.go_back()
    expect(phone.locator("[name='3-gwang']")).not_to_be_checked()
    expect(phone.locator(".dock")).to_contain_text("Gwang 0")


@both_languages
def test_a_failed_upload_is_kept_and_sent_again_after_a_reload(new_phone, reader, language):
    thumb = Thumb(page := new_phone(language), language).begin()
    reader.will_read(*SEVEN_IN_YUL)
    thumb.photograph(0)
    thumb.expect_due("7")
    page.route("**/photos", lambda route: route.abort())
    reader.will_read("12-yul")
    thumb.photograph(0, button="Another photo")
    expect(page.get_by_role("button", name=thumb.say("Send now"))).to_be_visible()
    expect(page.locator("#dock .due")).to_be_hidden()  # 7 would be wrong
    page.reload()
    expect(page.get_by_role("button", name=thumb.say("Send now"))).to_be_visible()
    page.unroute("**/photos")
    thumb.expect_due("16")


def test_a_waiting_photo_stays_in_view_when_the_winner_changes_and_can_be_given_up(phone):
    thumb = Thumb(phone).begin()
    phone.route("**/photos", lambda route: route.abort())
    thumb.photograph(0)
    thumb.tap("South", role="radio")
    expect(thumb.seat(1)).to_contain_text("Winner")
    thumb.tap("Discard it", thumb.seat(0))
    expect(phone.get_by_text("Start with South's pile.")).to_be_visible()


def test_a_slow_upload_shows_progress_and_is_shrunk_upright(phone, reader):
    thumb = Thumb(phone).begin()
    held = []
    phone.route("**/photos", lambda route: held.append(route))
    exif = Image.Exif()
    exif[274] = 6  # taken with the phone on its side
    reader.will_read(*SEVEN_IN_YUL)
    with phone.expect_request("**/photos"):
        thumb.photograph(0, jpeg((3200, 1600), exif=exif))
    expect(phone.get_by_role("progressbar", name="Sending the photo")).to_be_visible()
    held[0].continue_()
    thumb.expect_due("7")
    assert [(photo.width, photo.height) for photo in reader.photos] == [(1200, 2400)]


@both_languages
def test_a_refused_photo_says_why_and_the_others_are_still_read(new_phone, reader, language, tmp_path):
    thumb = Thumb(page := new_phone(language), language).begin()
    (tmp_path / "메모.jpg").write_text("not a picture")
    (tmp_path / "pile.jpg").write_bytes(jpeg())
    reader.will_read(*SEVEN_IN_YUL)
    thumb.photograph(0, [tmp_path / "메모.jpg", tmp_path / "pile.jpg"], "From the gallery")
    thumb.expect_due("7")
    expect(page.get_by_role("alert")).to_contain_text("메모.jpg")
    expect(page.get_by_role("alert")).to_contain_text(
        thumb.say("This photo was not used. Take another, or pick the cards instead.")
    )


def test_taps_made_offline_wait_and_count_once(phone):
    thumb = Thumb(phone).begin()
    thumb.pick(0, SEVEN_IN_YUL)
    thumb.expect_due("7")
    phone.context.set_offline(True)
    thumb.add_go(0)
    thumb.add_go(0)
    expect(phone.get_by_text("No connection.")).to_be_visible()
    phone.context.set_offline(False)
    thumb.expect_due("9")
    expect(phone.get_by_text("No connection.")).to_be_hidden()


def test_a_refused_value_is_explained_and_put_back(phone):
    thumb = Thumb(phone).begin()
    go = thumb.seat(0).get_by_role("spinbutton").first
    go.fill("99")
    go.blur()
    expect(phone.get_by_role("alert")).to_contain_text("from 0 to 20")
    expect(go).to_have_value("0")
