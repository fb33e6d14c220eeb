"""The shipped models on pictures composed from the project's own deck. These are no accuracy figures."""

import json
from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image

from scorer.cards import JOKERS
from scorer.problems import Refusal
from scorer.training.data import read_deck
from scorer.training.scenes.composer import Setting, compose
from scorer.training.scenes.printing import Printing
from scorer.vision.boxes import corners_of, overlaps
from scorer.vision.finder import Boxes
from scorer.vision.installed import load_reader, shipped_reader
from scorer.vision.judging import judge
from scorer.vision.namer import CLASSES
from scorer.vision.photo import Photo, open_photo
from tests.support.needs import CHECKOUT
from tests.vision.laying import read, warnings

SAMPLE = CHECKOUT / "static" / "sample"
PILE = ("1-gwang", "3-gwang", "2-yul", "9-yul", "1-tti", "6-tti", "10-pi", "12-ssangpi")


def scene_of(cards, **setting):
    rng = np.random.default_rng(1)
    deck = dict(read_deck(CHECKOUT / "tests" / "data" / "deck"))
    printing = Printing(rng, [(code, deck[code]) for code in cards], 240, vary=False)
    faces = [printing.face(index) for index in range(len(cards))]
    return compose(rng, faces, replace(Setting(1600, 1200, "overlapped", surface="wood"), **setting), [])


def codes(detection):
    return sorted(card.card for card in detection.cards)


def test_the_sample_round_is_read_right_with_no_doubt():
    for player in json.loads((SAMPLE / "round.json").read_text())["players"]:
        detection = shipped_reader().read(open_photo(SAMPLE / f"{player['name'].lower()}.jpg", "sample"))
        assert codes(detection) == sorted(player["cards"])
        assert all(card.sure for card in detection.cards)
        assert not detection.warnings


@pytest.mark.parametrize(
    "setting",
    [{"turn": 0.8}, {"layout": "fans"}, {"layout": "scan", "fill": 0.99}, {"card": 40}, {"tilt": 0.78}],
    ids=str,
)
def test_piles_are_read_however_they_lie(setting):
    assert codes(read(scene_of(PILE, **setting).pixels)) == sorted(PILE)


def test_one_card_that_fills_the_frame():
    assert codes(read(scene_of(["8-gwang"], fill=0.97, width=900).pixels)) == ["8-gwang"]


def test_corners_are_in_the_pixels_of_the_full_photo():
    scene = scene_of(PILE)
    detection = shipped_reader().read(Photo("large.jpg", 4800, 3600, scene.pixels))
    for card in detection.cards:
        true = scene.boxes[[scene.cards.index(card.card)]] * 3
        assert overlaps(np.array([card.corners]), true)[0, 0] > 0.7
    assert len(detection.cards) == len(PILE)


@pytest.mark.parametrize("shape", [(1, 1), (3, 2000), (2000, 3), (600, 800)])
def test_a_blank_picture_of_any_shape_has_no_cards(shape):
    detection = read(np.full((*shape, 3), 120, np.uint8))
    assert (codes(detection), warnings(detection)) == ([], ["no-cards"])


def test_a_card_cut_by_the_frame_is_reported_with_its_edge():
    scene = scene_of(PILE, layout="spread")
    leftmost = scene.boxes[np.argmin(scene.boxes[..., 0].min(axis=1))]
    detection = read(scene.pixels[:, int(leftmost[:, 0].mean()) :])
    (warning,) = (warning for warning in detection.warnings if warning.code == "cut-off")
    assert "left" in warning.message()
    assert min(x for x, _ in warning.details["corners"]) < 20


def test_two_copies_of_a_card_are_reported():
    detection = read(scene_of([*PILE, "3-gwang"], layout="spread").pixels)
    assert "seen-twice" in warnings(detection)
    assert len([card for card in detection.cards if "3-gwang" in card.chances and not card.sure]) == 2


def test_a_joker_is_never_sure_of_its_value():
    detection = read(scene_of([*PILE, "joker-3"], layout="spread").pixels)
    assert [(card.card, card.sure) for card in detection.cards if card.card in JOKERS] == [("joker-2", False)]


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (lambda pixels: cv2.GaussianBlur(pixels, (0, 0), 14), "blurred"),
        (lambda pixels: pixels // 14, "too-dark"),
        (lambda pixels: cv2.resize(pixels, (150, 112), interpolation=cv2.INTER_AREA), "too-small"),
    ],
)
def test_a_poor_photo_says_what_to_do(spoil, code):
    assert code in warnings(read(spoil(scene_of(PILE).pixels)))


def test_a_card_that_the_finder_missed_is_found_in_its_gap():
    scene = scene_of(PILE, layout="scan")
    chances = np.eye(len(CLASSES))[[CLASSES.index(code) for code in scene.cards]]
    seen = np.arange(len(PILE)) != 1

    def name(corners):
        return chances[overlaps(corners, scene.boxes).argmax(axis=1)]

    verdict = judge(Boxes(scene.boxes[seen], np.full(seen.sum(), 0.9)), name)
    assert len(verdict.corners) == len(PILE)
    assert [CLASSES[row.argmax()] for row in verdict.chances[~verdict.plain]] == [scene.cards[1]]


def test_a_card_that_was_cut_in_two_is_joined():
    halves = np.array([corners_of(x, 80, 50, 155, 0) for x in (25, 75)])
    lightning = np.eye(len(CLASSES))[CLASSES.index("12-ssangpi")]
    verdict = judge(
        Boxes(halves, np.array([0.8, 0.7])), lambda corners: np.tile(lightning, (len(corners), 1))
    )
    assert verdict.plain.tolist() == [True]
    assert overlaps(verdict.corners, corners_of(50, 80, 100, 155, 0)[None])[0, 0] > 0.95


def test_a_missing_model_is_a_coded_error(tmp_path):
    with pytest.raises(Refusal, match=r"finder\.onnx"):
        load_reader(tmp_path)


def test_detect_reads_on_past_a_bad_photo_and_saves_marked_copies(run_scorer, tmp_path):
    (tmp_path / "empty.jpg").touch()
    north = SAMPLE / "north.jpg"
    done = run_scorer("detect", north, tmp_path / "empty.jpg", north, "--json", "--save", tmp_path / "marked")
    first, refusal, again = map(json.loads, done.stdout.splitlines())
    assert done.returncode == 2
    assert refusal["errors"][0]["code"] == "photo-empty"
    assert first == again
    assert set(first["cards"][0]) == {"card", "confidence", "sure", "corners", "alternatives"}
    assert sorted(file.name for file in (tmp_path / "marked").iterdir()) == [
        "north-marked-2.jpg",
        "north-marked.jpg",
    ]
    with Image.open(tmp_path / "marked" / "north-marked.jpg") as marked, Image.open(north) as plain:
        assert np.abs(np.array(marked, int) - np.array(plain)).max() > 100
