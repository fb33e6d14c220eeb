"""Rounds in which the winner's points and the losers' baks are typed."""

from copy import deepcopy

import pytest
from hypothesis import given, settings

from scorer import receipt_text, score_round
from scorer.rules import PRESETS, asks_seven_yul, count_pile, parse_rules, typed_baks
from tests.rules.rounds import GODORI, codes, dealt_rounds, round_of, totals

SEVEN = {"points": 7}


def test_the_receipt_says_that_the_points_were_typed():
    payout = score_round(
        round_of({"points": 5, "go": 1, "shakes": 1}, {"baks": "Pi_Bak"}, None, rules="korean")
    )
    assert (payout.typed, payout.hand_points, payout.hands) == (True, 5, ())
    assert payout.baks == {"South": ("pi-bak",), "West": ()}
    assert payout.totals == {"North": 36, "South": -24, "West": -12}
    assert "  Hand points, as typed: 5\n" in receipt_text(payout)
    assert "  Pi bak: South has under 6 pi: ×2 → 24\n" in receipt_text(payout)


def test_a_bak_that_is_listed_twice_counts_once():
    assert totals(SEVEN, {"baks": ["pi-bak", "pi-bak"]}) == (14, -14)


def test_the_rules_say_what_may_be_typed():
    assert typed_baks(PRESETS["korean"]) == ("gwang-bak", "pi-bak")
    assert typed_baks(parse_rules({"pi_bak": False, "yul_bak": "both", "tti_bak": True})) == (
        "gwang-bak",
        "yul-bak",
        "tti-bak",
    )
    assert asks_seven_yul(PRESETS["korean"]) and not asks_seven_yul(parse_rules({"yul_bak": "loser-none"}))


@pytest.mark.parametrize(
    ("winner", "loser", "rules", "refused"),
    [
        (SEVEN, {"baks": ["tti-bak", "yul-bak"]}, {}, ["bak-off", "bak-off"]),
        (SEVEN, {"baks": ["pi-bak"]}, {"pi_bak": False}, ["bak-off"]),
        (SEVEN, {"baks": ["go-bak"]}, {}, ["bad-value"]),
        (SEVEN, {"points": 2}, {}, ["misplaced-points"]),
        (SEVEN, {"seven_yul": True}, {}, ["misplaced-points"]),
        (SEVEN | {"baks": ["pi-bak"]}, {}, {}, ["misplaced-baks"]),
        (SEVEN | {"cards": GODORI}, {}, {}, ["pile-given-twice"]),
        ({"cards": GODORI}, {"baks": ["pi-bak"]}, {}, ["points-needed"]),
        ({"cards": GODORI, "seven_yul": True}, {}, {}, ["points-needed"]),
        ({"points": -1}, {"baks": ["pi-bak"]}, {}, ["out-of-range"]),
    ],
)
def test_what_cannot_be_typed_is_refused(winner, loser, rules, refused):
    assert codes(round_of(winner, loser, rules=rules)) == refused


@pytest.mark.parametrize(
    ("winner", "loser", "rules", "warning"),
    [
        ({"points": 6}, None, {}, "below-goal"),
        (SEVEN, {"answers": {"has_gwang": False}}, {}, "pile-unused"),
        (SEVEN, ["1-pi"], {}, "pile-unused"),
        (SEVEN, {"baks": ["yul-bak"]}, {"yul_bak": "both"}, "seven-yul-missing"),
    ],
)
def test_what_looks_like_a_slip_is_paid_with_a_warning(winner, loser, rules, warning):
    assert [each.code for each in score_round(round_of(winner, loser, rules=rules)).warnings] == [warning]


@settings(max_examples=300)
@given(dealt_rounds)
def test_typed_points_pay_what_the_same_piles_pay(round):
    round["ending"] = "stop"
    counted, typed = score_round(round), deepcopy(round)
    winner, *losers = typed["players"]
    as_pi = list(counted.readings.get("North", {}).values()).count("pi")
    winner |= {"points": counted.hand_points, "seven_yul": count_pile(winner.pop("cards")).yul - as_pi >= 7}
    for loser in losers:
        loser["baks"] = [bak for bak in counted.baks[loser["name"]] if bak != "go-bak"]
        if loser.pop("cards") == []:
            loser["answers"] = {"has_cards": False}
    payout = score_round(typed)
    assert (payout.totals, payout.score, payout.baks) == (counted.totals, counted.score, counted.baks)
