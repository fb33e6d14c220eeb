"""Splitting a whole table by areas."""

from dataclasses import replace

import numpy as np
import pytest

from scorer.problems import Problem
from scorer.vision.areas import cut_out, split_by_areas
from scorer.vision.photo import Photo
from tests.live.tabletop import OTHER, SHORT, Card, Tabletop, codes, doubts, row

TOP, BOTTOM = (0.1, 0, 0.9, 0.3), (0.1, 0.7, 0.9, 1)
PILES = row(SHORT, y=15) + row(OTHER, y=270)


def read(cards):
    table = Tabletop(cards)
    return table.read(Photo.from_pixels(table.picture(), "table"))


def test_each_area_gets_its_cards_and_the_middle_goes_to_nobody():
    piles = split_by_areas(read([*PILES, Card("12-gwang", 200, 142)]), {0: TOP, 2: BOTTOM})
    assert {seat: (codes(pile), doubts(pile)) for seat, pile in piles.items()} == {
        0: (sorted(SHORT), []),
        2: (sorted(OTHER), []),
    }


@pytest.mark.parametrize("right", [0.67, 0.71, 0.74])
def test_an_area_that_stops_short_of_its_row_is_a_doubt(right):
    piles = split_by_areas(read(PILES), {0: (0.1, 0, right, 0.3), 1: BOTTOM})
    assert (doubts(piles[0]), doubts(piles[1])) == (["on-the-line"], [])


def test_a_card_in_two_areas_counts_once_and_both_are_told():
    piles = split_by_areas(read(PILES), {0: (0, 0, 1, 1), 1: BOTTOM})
    assert sorted(codes(piles[0]) + codes(piles[1])) == sorted(SHORT + OTHER)
    assert doubts(piles[0]) == doubts(piles[1]) == ["on-the-line"]


def test_each_pile_that_the_frame_cuts_is_told():
    piles = split_by_areas(
        read(row(SHORT, 230, 15) + row(OTHER, 230, 270)), {0: (0, 0, 1, 0.3), 1: (0, 0.7, 1, 1)}
    )
    assert doubts(piles[0]) == doubts(piles[1]) == ["cut-off"]


def test_areas_answer_the_warning_that_a_photo_shows_several_piles():
    warnings = Problem("several-piles", "Split it."), Problem("too-dark", "Turn on a light.")
    piles = split_by_areas(replace(read(PILES), warnings=warnings), {0: TOP, 1: BOTTOM})
    assert doubts(piles[0]) == doubts(piles[1]) == ["too-dark"]


def test_no_areas_and_no_cards():
    assert split_by_areas(read(PILES), {}) == {}
    assert codes(split_by_areas(read([]), {0: TOP})[0]) == []


def test_a_pile_is_cut_out_of_a_picture_that_is_smaller_than_the_photo():
    table = Tabletop(PILES)
    pixels = table.picture()
    whole = table.read(Photo("table", 1920, 1440, pixels))
    pile, picture = cut_out(split_by_areas(whole, {0: BOTTOM})[0], pixels)
    assert picture.shape[:2] == (pile.height, pile.width) < (120, 330)
    (left, top), _, (right, bottom), _ = pile.cards[0].corners
    assert np.array_equal(picture[top:bottom, left:right], pixels[270:344, 100:148])
