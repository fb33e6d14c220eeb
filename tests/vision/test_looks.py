from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from pydantic import TypeAdapter

from scorer.cards import DECK, JOKERS
from scorer.training.scenes.played import Laid
from scorer.vision.detections import Detection, KnownCard, centre_of
from scorer.vision.looks import MOST_KNOWN, recall, remember
from tests.vision.laying import photographed, read, seen

CARDS = ["joker-2", "joker-3", "8-gwang", "8-yul", "8-pi", "4-tti", "4-pi", "1-pi"]


@cache
def round_of(seed, step=1.2):
    """A photo of the cards in a row, and the index at which each was read."""
    rng = np.random.default_rng(seed)
    places = np.column_stack([np.arange(len(CARDS)) * step, rng.normal(0, 0.03, (len(CARDS), 2))])
    scene = photographed(rng, Laid(CARDS, places), width=1100, height=1100, fill=0.9, tilt=0.2)
    detection = read(scene.pixels)
    centres = np.array([centre_of(card.corners) for card in detection.cards])
    nearest = [int(np.linalg.norm(centres - box.mean(axis=0), axis=1).argmin()) for box in scene.boxes]
    return detection, dict(zip(scene.cards, nearest, strict=True))


def found(code, seed=0, step=1.2):
    detection, index = round_of(seed, step)
    return detection.cards[index[code]]


def recalled(known, seed, step=1.2):
    detection, index = round_of(seed, step)
    cards = recall(detection, known).cards
    return {code: (cards[at].card, cards[at].sure) for code, at in index.items()}


def test_a_joker_whose_value_was_given_is_sure_in_later_rounds_and_the_other_is_not():
    known = remember((), found("joker-3"), "joker-3")
    later = [recalled(known, seed) for seed in range(1, 7)]
    assert sum(each["joker-3"] == ("joker-3", True) for each in later) >= 5
    assert all(each["joker-2"] == ("joker-2", False) for each in later)


@pytest.mark.parametrize("step", [1.2, 0.75, 0.45])
@pytest.mark.parametrize("code", CARDS)
def test_a_correction_never_reaches_another_card(code, step):
    known = remember((), found(code, step=step), "12-yul")
    for seed, later in ((1, 1.2), (2, 0.75), (3, 0.45)):
        assert {true for true, (name, _) in recalled(known, seed, later).items() if name == "12-yul"} <= {
            code
        }


def test_a_corrected_card_is_corrected_again_and_the_last_word_counts():
    known = remember((), found("4-tti"), "7-tti")
    assert recalled(known, 1)["4-tti"] == ("7-tti", True)
    known = remember(known, found("4-tti", seed=1), "5-tti")
    assert [each.card for each in known] == ["5-tti"]


def test_a_card_that_a_person_named_in_this_round_is_left_alone():
    detection = Detection("photo.jpg", 9, 9, (found("joker-3").confirmed_as("joker-2"),))
    assert recall(detection, remember((), found("joker-3"), "joker-3")) == detection


def test_two_cards_with_the_look_of_a_unique_one_stay_as_they_were():
    detection = Detection("photo.jpg", 9, 9, (found("joker-3"),) * 2)
    assert recall(detection, remember((), found("joker-3"), "3-gwang")) == detection


@pytest.mark.parametrize("look", ["", "not base64", "AAAA", "한글", "Ag" + "A" * 769 + "="])
def test_a_damaged_look_matches_nothing(look):
    detection, _ = round_of(0)
    assert recall(detection, [KnownCard(JOKERS[0], look)]) == detection
    assert remember((), replace(seen("1-pi"), look=look), "1-pi") == ()


def test_a_game_remembers_a_bounded_number_of_short_looks():
    known = remember([KnownCard(code, "") for code in DECK], found("joker-2"), "joker-2")
    assert (len(known), known[-1].card) == (MOST_KNOWN, "joker-2")
    assert known[-1].look.isascii()
    assert len(known[-1].look) < 1000


def test_a_detection_is_stored_and_read_back_whole():
    detection, adapter = (
        replace(round_of(0)[0], warnings=(), piles=((0, 1),), field=(2,)),
        TypeAdapter(Detection),
    )
    assert adapter.validate_json(adapter.dump_json(detection)) == detection
