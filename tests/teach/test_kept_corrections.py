"""Checked photos are kept only where the host asks, in the form that training reads."""

import pytest
from PIL import Image

from scorer import limits
from scorer.training.data import read_labels, upright_boxes
from tests.app.rounds import SEVEN_IN_YUL, Screen, ScriptedReader, jpeg

MISREAD = [*SEVEN_IN_YUL[:2], {"8-pi": 0.6, "8-yul": 0.39}, *SEVEN_IN_YUL[3:]]


@pytest.fixture
def keep_corrections():
    return True


@pytest.fixture
def reader():
    return ScriptedReader()


@pytest.fixture
def new_screen(client, reader):
    return lambda: Screen(client, reader)


def checked(screen):
    screen.photograph(0, *SEVEN_IN_YUL)
    screen.html("/receipt")
    return screen


@pytest.mark.parametrize("keep_corrections", [False])
def test_nothing_is_kept_unless_the_host_asks(app, new_screen, data):
    assert "keeps checked photos" not in checked(new_screen()).text()
    assert not list(data.rglob("*.jpg"))


def test_a_checked_photo_is_kept_once_with_its_corrected_cards_and_no_exif(new_screen, data):
    screen, exif = new_screen(), Image.Exif()
    exif[0x010F] = "a phone's maker"
    screen.reader.will_read(*MISREAD)
    screen.upload(0, jpeg(exif=exif))
    assert "keeps checked photos" in screen.text()
    screen.html("/receipt")
    assert not (data / "corrections").exists()
    screen.press("confirm", "8-yul")
    for _ in range(2):
        screen.html("/receipt")
    [label] = read_labels(data / "corrections")
    assert label.cards == tuple(sorted(SEVEN_IN_YUL))
    assert label.boxes[2]["card"] == "8-yul"
    assert list(upright_boxes(label, 800, 600))[2].round().tolist() == [240, 20, 340, 175]
    assert label.pixels().shape == (600, 800, 3)
    assert b"Exif" not in label.path.read_bytes()


def test_a_card_added_later_replaces_the_label_with_one_that_has_no_boxes(new_screen, data):
    screen = checked(new_screen())
    screen.pick(0, [*SEVEN_IN_YUL, "1-pi"])
    screen.html("/receipt")
    [label] = read_labels(data / "corrections")
    assert ("1-pi" in label.cards, label.boxes) == (True, ())


def test_photos_are_dropped_when_an_added_card_may_be_in_either(new_screen, data):
    screen = checked(new_screen())
    screen.photograph(0, "1-tti")
    screen.pick(0, [*SEVEN_IN_YUL, "1-tti", "1-pi"])
    screen.html("/receipt")
    assert not list(data.rglob("*.jpg"))
    assert (data / "corrections" / "labels.jsonl").read_text() == ""


def test_keeping_stops_at_the_limit(new_screen, data, monkeypatch):
    monkeypatch.setattr(limits, "KEPT_PHOTOS", 2)
    for _ in range(3):
        checked(new_screen())
    assert len(read_labels(data / "corrections")) == len(list(data.rglob("*.jpg"))) == 2


def test_a_folder_that_cannot_be_written_does_not_hold_up_the_receipt(new_screen, data, caplog):
    (data / "corrections").touch()
    assert checked(new_screen()).due == ["7"]
    assert "could not be kept" in caplog.text
