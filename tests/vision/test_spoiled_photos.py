"""Composed mishaps in the project's own deck, and the pictures that an earlier release got wrong."""

from functools import cache

import cv2
import numpy as np
import pytest

from scorer.cards import CODES
from scorer.training.scenes import spoiling
from scorer.training.scenes.played import Laid, lay_pile, play_round
from scorer.vision.boxes import corners_of, padded
from scorer.vision.doubts import photo_doubts
from scorer.vision.finder import Pyramid
from scorer.vision.installed import shipped_reader
from scorer.vision.photo import open_photo
from scorer.vision.piles import fit_round
from scorer.vision.rims import without_bare_cloth
from scorer.vision.spacing import card_width, distances_to
from scorer.vision.spoilage import spoiled_places
from scorer.vision.strays import without_strays
from tests.support.needs import SHARED, need
from tests.vision.laying import photo, photographed, read, seen, warnings

ROW = ["1-pi", "2-pi", "3-pi", "6-pi", "9-pi", "10-pi"]


@cache
def pile_scene(seed):
    rng = np.random.default_rng(seed)
    return photographed(rng, lay_pile(rng, max(play_round(rng, 2).piles, key=len)), surface="cloth")


def row_scene(seed, steps):
    places = np.column_stack([np.cumsum([0, *steps]), np.zeros((len(ROW), 2))])
    return photographed(np.random.default_rng(seed), Laid(ROW, places), width=1000, height=1000, fill=0.8)


@pytest.mark.parametrize(
    ("spoil", "code", "least"),
    [(spoiling.mirrored_lamp, "glare", 6), (spoiling.finger, "covered", 6), (spoiling.thing, "covered", 3)],
)
def test_a_mishap_is_named_with_its_place(spoil, code, least):
    named = 0
    for seed in range(8):
        rng, scene = np.random.default_rng(seed), pile_scene(seed)
        spoiled = spoil(rng, scene)
        changed = np.abs(spoiled.astype(int) - scene.pixels).max(axis=2) > 10
        places = [each.details["corners"] for each in read(spoiled).warnings if each.code == code]
        named += any(changed[y, x] for x, y in (np.mean(place, axis=0).astype(int) for place in places))
    assert named >= least


def test_unspoiled_piles_get_no_such_warning():
    codes = {code for seed in range(8) for code in warnings(read(pile_scene(seed).pixels))}
    assert codes.isdisjoint({"glare", "covered", "shadow", "sliver", "no-colour", "several-piles"})


def test_no_card_is_lost_in_a_deep_shadow_without_a_word():
    for seed in range(8):
        rng, scene = np.random.default_rng(seed), pile_scene(seed)
        detection = read(spoiling.deep_shadow(rng, scene))
        assert len(detection.cards) >= len(scene.cards) or {"shadow", "too-dark"} & set(warnings(detection))


@pytest.mark.parametrize(
    ("gain", "veil", "code"), [(0.08, 0, "shadow"), (0.25, 175, "glare"), (1, 0, "unread-card")]
)
def test_a_card_that_the_finder_missed_is_noticed_beside_the_others(gain, veil, code):
    scene = row_scene(0, [1.2] * 5)
    mask = cv2.fillConvexPoly(
        np.zeros((1000, 1000), np.uint8), padded(scene.boxes[-1:], 3)[0].astype(np.int32), 1
    )
    pixels = np.where(mask[..., None], scene.pixels * gain + veil, scene.pixels).astype(np.uint8)
    cards, none = [seen(card) for card in ROW[:-1]], scene.boxes[:0]
    (place,) = spoiled_places(Pyramid(pixels), cards, scene.boxes[:-1], none, shipped_reader().plain_cards)
    assert place.code == code
    assert distances_to(scene.boxes[-1:], place.corners.mean(axis=0)[None]) < 0


def test_most_slivers_are_read_or_reported():
    detections = [read(row_scene(seed, [0.7, 0.7, 0.2, 0.7, 0.7]).pixels) for seed in range(5)]
    noticed = [
        len(each.cards) == len(ROW) or {"sliver", "unread-card"} & set(warnings(each)) for each in detections
    ]
    assert sum(map(bool, noticed)) >= 3


def test_bare_cloth_between_two_cards_is_no_unread_card():
    scene = row_scene(0, [0.5, 0.5, 1.45, 0.5, 0.5])
    before, after = scene.boxes[2:4]
    x, y = before.mean(axis=0).tolist()
    along = (after.mean(axis=0) - before.mean(axis=0)) @ (1, 1j)
    width = card_width(scene.boxes)
    centre = complex(x, y) + along / abs(along) * 0.72 * width
    gap = corners_of(centre.real, centre.imag, 0.4 * width, 1.55 * width, np.angle(along))
    kept = without_bare_cloth(Pyramid(scene.pixels), np.array([gap, after]), scene.boxes[[0, 1, 2, 4, 5]])
    assert kept.tolist() == [after.tolist()]


@pytest.mark.parametrize("tint", [(1, 1, 1), (1, 0.85, 0.65)])
def test_a_photo_without_colour_says_so_and_nothing_else(tint):
    grey = cv2.cvtColor(pile_scene(0).pixels, cv2.COLOR_RGB2GRAY)
    assert warnings(read((grey[..., None] * tint).astype(np.uint8))) == ["no-colour"]


@pytest.mark.parametrize(("jokers", "codes"), [(2, []), (3, ["unfamiliar-deck"])])
def test_several_odd_jokers_suggest_teaching(jokers, codes):
    cards = photo(*ROW, *ROW, *[{"joker-2": 0.5, "joker-3": 0.45}] * jokers).cards
    crops = shipped_reader().sight(pile_scene(0).pixels).crops[np.arange(len(cards)) % 6]
    assert [doubt.code for doubt in photo_doubts(cards, crops, (3000, 400), taught=False)] == codes


@pytest.mark.parametrize(
    ("x", "size", "name", "chance", "fate"),
    [
        (900, 1.2, "joker-2", 0.99, "unread"),  # the lid of the box
        (500, 1.0, "3-tti", 0.3, "unread"),
        (500, 0.3, "12-ssangpi", 0.7, "dropped"),  # a check of the cloth
        (900, 1.0, "3-gwang", 0.99, "card"),
        (440, 1.0, "joker-2", 0.99, "card"),
    ],
)
def test_what_lies_apart_needs_a_clear_name_and_a_cards_size(x, size, name, chance, fate):
    boxes = np.array(
        [
            *(corners_of(100 * i, 0, 100, 155, 0) for i in range(4)),
            corners_of(x, 0, 100 * size, 155 * size, 0),
        ]
    )
    chances = (
        np.eye(len(CODES))[[CODES.index(code) for code in (*ROW[:4], name)]]
        * np.array([[0.99] * 4 + [chance]]).T
    )
    kept, unread = without_strays(boxes, chances, boxes[:0])
    assert (len(kept), len(unread)) == {"card": (5, 0), "unread": (4, 1), "dropped": (4, 0)}[fate]


def shared(name):
    need((SHARED / name).exists(), "the shared data is not beside the checkout")
    return shipped_reader().read(open_photo(SHARED / name, name))


@pytest.mark.parametrize(
    ("name", "code", "count"),
    [
        ("two-piles", "several-piles", None),
        ("glare-loser", "glare", None),
        ("glare-winner", "glare", None),
        ("thumb", "covered", None),
        ("hand-real", "covered", 5),
        ("shadow-real", "shadow", 6),
        ("sliver", "sliver", 20),
        ("black-white", "no-colour", None),
    ],
)
def test_a_known_fault_is_read_whole_or_names_its_cause(name, code, count):
    detection = shared(f"faults/{name}.jpg")
    assert code in warnings(detection) or len(detection.cards) == count
    assert "unfamiliar-deck" not in warnings(detection)


def test_a_second_angle_adds_no_card():
    first = shared("test/korean-overlapped/02a.jpg")
    pile = fit_round({"North": [first, shared("faults/second-angle.jpg")]})["North"]
    assert sorted(card.found.card for card in pile.cards) == sorted(card.card for card in first.cards)


def test_the_box_of_the_deck_gives_no_card():
    assert len(shared("test-hard/real-wild/beside-the-box.jpg").cards) == 6
