import json
from pathlib import Path

import pytest

from scorer import Payout, Refusal, score_round
from scorer.rules import PRESETS, describe_hands, hand_points
from tests.rules.rounds import (
    FOUR_GWANG,
    GODORI,
    GUIDE_56,
    HONGDAN,
    SEVEN_POINTS,
    SEVEN_YUL,
    THREE_GWANG,
    other_pi,
    pi,
    round_of,
    totals,
)

CALLER = {"go": 1, "cards": ["6-tti"]}
OTHER_CALLER = {"go": 1, "cards": ["9-tti"]}


def test_each_hand_has_an_example_that_scores_it():
    points = {hand["hand"]: hand["points"] for hand in describe_hands()}
    assert points == {
        "five-gwang": 15, "four-gwang": 4, "three-gwang": 3, "rain-three-gwang": 2, "godori": 5, "yul": 1,
        "hongdan": 3, "cheongdan": 3, "chodan": 3, "tti": 1, "pi": 1,
    }  # fmt: skip
    for hand in describe_hands():
        payout = score_round(round_of(hand["cards"], []))
        assert [(each.hand, list(each.cards)) for each in payout.hands] == [(hand["hand"], hand["cards"])]


@pytest.mark.parametrize(
    ("bonus", "scores"),
    [
        ("keep-two", [7, 8, 9, 18, 36]),
        ("add-each", [7, 8, 9, 20, 44]),
        ("double-only", [7, 8, 9, 14, 28]),
        ("flat", [7, 8, 9, 10, 11]),
    ],
)
def test_go_bonus(bonus, scores):
    rules = {"go_bonus": bonus}
    assert [totals({"cards": SEVEN_POINTS, "go": go}, None, rules=rules)[0] for go in range(5)] == scores


@pytest.mark.parametrize(("rule", "paid"), [("once", 14), ("each", 56), ("shakes-only", 28)])
def test_only_the_winners_shakes_and_bombs_double(rule, paid):
    winner = {"cards": SEVEN_POINTS, "shakes": 2, "bombs": 1}
    assert totals(winner, {"shakes": 1}, rules={"shakes": rule}) == (paid, -paid)


@pytest.mark.parametrize(
    ("rules", "paid"),
    [
        ({}, 14),
        ({"nagari": "off"}, 7),
        ({"nagari": "stack"}, 56),
        ({"nagari": "stack", "nagari_cap": 0}, 112),
    ],
)
def test_the_carry_after_four_nagari(rules, paid):
    assert totals(SEVEN_POINTS, None, rules=rules, nagari=4) == (paid, -paid)


@pytest.mark.parametrize(
    ("rule", "paid"),
    [("cover", (9, -9, 0)), ("double-own", (15, -15, 0)), ("double-all", (18, -18, 0)), ("off", (9, -6, -3))],
)
def test_go_bak_of_three_keeps_each_shares_own_baks(rule, paid):
    assert totals(THREE_GWANG, CALLER, ["12-gwang"], rules={"go_bak_three": rule}) == paid


@pytest.mark.parametrize(
    ("callers", "go_bak", "paid"),
    [
        ("first", "cover", (6, -6, 0)),
        ("last", "cover", (6, 0, -6)),
        ("last", "double-own", (9, 0, -9)),
        ("split", "double-all", (12, -6, -6)),
        ("split", "double-own", (12, -6, -6)),
        ("split", "cover", (6, -3, -3)),
        ("last", "off", (6, -3, -3)),
    ],
)
def test_two_losers_called_go(callers, go_bak, paid):
    rules = {"two_callers": callers, "go_bak_three": go_bak}
    assert totals(HONGDAN, CALLER, OTHER_CALLER, rules=rules, go_order=["South", "West"]) == paid


def test_the_last_caller_is_whoever_made_the_last_call():
    order = ["South", "West", "South"]
    assert totals(HONGDAN, {"go": 2}, {"go": 1}, rules="korean", go_order=order) == (6, -6, 0)


def test_dokbak_moves_both_shares_to_one_loser():
    assert totals(THREE_GWANG, [], ["12-gwang"], rules="korean", dokbak="West") == (9, 0, -9)
    assert totals(HONGDAN, CALLER, None, rules="korean", dokbak="West") == (6, 0, -6)
    assert totals(None, None, None, rules="korean", ending="president", dokbak="South") == (10, -10, 0)


def test_nobody_covers_the_share_of_an_exempt_empty_pile():
    rules = {"empty_pile_exempt": True, "go_bak_three": "cover"}
    assert totals(HONGDAN, CALLER, [], rules=rules) == (3, -3, 0)
    assert totals(HONGDAN, {"go": 1, "cards": []}, ["1-pi"], rules=rules) == (3, 0, -3)
    assert totals([], [], rules=rules, ending="president") == (5, -5)
    assert totals(HONGDAN, [], [], rules=rules, mode="points") == (3, 0, 0)


def test_the_cap_is_on_each_share_and_never_on_the_score():
    payout = score_round(round_of(SEVEN_YUL, CALLER, None, rules={"share_cap": 10}, chips_per_point=3))
    assert (payout.score, payout.totals) == (16, {"North": 60, "South": -60, "West": 0})
    assert totals(None, None, rules={"share_cap": 4}, ending="president") == (4, -4)
    assert totals(SEVEN_YUL, None, rules={"share_cap": 10}, mode="points") == (10, 0)


def test_points_mode_counts_a_bak_only_if_every_loser_has_it():
    assert totals(THREE_GWANG, [], [], mode="points", chips_per_point=100) == (6, 0, 0)
    assert totals(THREE_GWANG, [], ["12-gwang"], mode="points") == (3, 0, 0)
    assert totals(HONGDAN, CALLER, OTHER_CALLER, mode="points") == (6, 0, 0)
    assert totals(HONGDAN, CALLER, OTHER_CALLER, mode="points", rules="korean") == (3, 0, 0)
    assert score_round({**GUIDE_56, "mode": "points"}).payments == ()


def test_president_counts_the_carry_and_nothing_else():
    winner = {"cards": FOUR_GWANG, "go": 2, "shakes": 1}
    payout = score_round(round_of(winner, CALLER, ending="president", nagari=1))
    assert (payout.hands, payout.hand_points, payout.score) == ((), 0, 10)
    assert payout.totals == {"North": 10, "South": -10}


@pytest.mark.parametrize(("ending", "carry"), [("nagari", 4), ("void", 2)])
def test_nobody_pays_without_a_winner(ending, carry):
    payout = score_round(round_of(None, None, ending=ending, winner=None, nagari=1, rules="korean"))
    assert (payout.score, payout.payments, payout.totals) == (0, (), {"North": 0, "South": 0})
    assert f"×{carry}" in payout.notes[0].message()


def test_the_winners_cup_goes_by_what_is_paid():
    cards = [*SEVEN_POINTS, "9-yul", *pi(10)]
    payout = score_round(round_of(cards, other_pi(8)))
    assert (payout.totals["North"], payout.readings) == (18, {"North": {"cup": "yul"}})
    assert totals({"cards": cards, "cup": "pi"}, other_pi(8))[0] == 10


def test_the_cup_as_pi_can_pay_more_on_equal_points():
    cards = [*GODORI, "5-yul", "9-yul", *HONGDAN, *pi(8)]
    assert score_round(round_of(cards, other_pi(4))).readings["North"] == {"cup": "pi"}
    assert score_round(round_of(cards, other_pi(5))).readings["North"] == {"cup": "yul"}


def test_a_reading_that_reaches_the_goal_beats_one_that_pays_more():
    cards = ["2-yul", "4-yul", "5-yul", "6-yul", "7-yul", "10-yul", "9-yul", *pi(11)]
    assert totals(cards, other_pi(8), rules={"goal_two": 6}) == (6, -6)
    assert totals(cards, other_pi(8), rules={"goal_two": 5}) == (10, -10)
    assert totals(cards, other_pi(8), rules={"goal_two": 7}) == (10, -10)


def test_a_loser_reads_the_cup_for_the_fewest_baks():
    assert totals(pi(16), ["9-yul", *other_pi(3)]) == (7, -7)
    assert totals(pi(16), {"cards": ["9-yul", *other_pi(3)], "cup": "yul"}) == (14, -14)
    assert totals(pi(16), ["9-yul", *other_pi(3)], rules={"cup": "yul"}) == (14, -14)
    assert totals(pi(16), ["9-yul"], rules="korean") == (7, -7)


def test_the_bridge_is_pi_only_by_house_rule():
    cards = ["5-yul", "9-yul", *pi(10)]
    assert score_round(round_of(cards, [])).hand_points == 3
    payout = score_round(round_of(cards, [], rules={"bridge": "either"}))
    assert (payout.hand_points, payout.readings["North"]) == (5, {"cup": "pi", "bridge": "pi"})
    assert {"5-yul", "9-yul"} < set(payout.hands[0].cards)
    assert hand_points(cards, PRESETS["korean"]) == 3


def test_switches_and_points_of_the_remaining_rules():
    assert totals([*FOUR_GWANG, *pi(12)], [], rules={"gwang_bak": False, "pi_bak": False}) == (7, -7)
    assert totals(FOUR_GWANG, ["12-gwang"], rules={"four_gwang_without_rain": 5}) == (5, -5)
    assert totals(SEVEN_POINTS, CALLER, rules={"go_bak_two": "off"}) == (7, -7)


@pytest.mark.parametrize(
    ("winner", "warning"),
    [
        (HONGDAN, "below-goal"),
        ({"cards": SEVEN_POINTS, "cup": "pi"}, "reading-unused"),
        ({"counts": {"tti": 8, "yul": 7}}, "set-missing"),
    ],
)
def test_what_looks_like_a_slip_is_paid_with_a_warning(winner, warning):
    assert [each.code for each in score_round(round_of(winner, [])).warnings] == [warning]


def test_the_json_of_a_payout():
    payout = score_round(round_of([*THREE_GWANG, *GODORI], {"cards": ["1-pi", "5-tti"], "go": 1})).to_json()
    assert [(hand["hand"], hand["points"], hand["cards"]) for hand in payout["hands"]] == [
        ("three-gwang", 3, THREE_GWANG),
        ("godori", 5, GODORI),
    ]
    [payment] = payout["payments"]
    assert payment.pop("lines")[-1] == {
        "rule": "go-bak", "why": "Go bak: South called Go and lost", "op": "×", "operand": 2, "value": 32,
        "text": "Go bak: South called Go and lost: ×2", "step": "×2", "shown": "32",
    }  # fmt: skip
    assert payment == {"from": "South", "to": "North", "points": 32, "chips": 32}
    assert (payout["winner"], payout["hand_points"], payout["score"], payout["warnings"]) == (
        "North",
        8,
        8,
        [],
    )
    assert payout["piles"]["South"] == ["5-tti", "1-pi"]


def test_a_payout_stored_by_the_first_release_still_reads():
    record = json.loads((Path(__file__).parent / "stored_payout.json").read_text("utf-8"))
    payout = Payout.from_record(record)
    assert payout.totals == {"North": 56, "South": -56}
    assert payout.payments[0].lines[2].text() == "Pi bak: South has 0 pi, under 5: ×2"


@pytest.mark.parametrize(
    "damage",
    [
        {"score": "many"},
        {"mode": 3},
        {"notes": [{"values": {}}]},
        {"notes": [{"code": "cup-pi", "values": {}}]},
        {"piles": {"North": ["../secret"]}},
        {"warnings": [{"code": "x", "template": "{a.__class__}", "values": {"a": [1]}}]},
    ],
)
def test_a_damaged_stored_payout_is_refused(damage):
    with pytest.raises(Refusal, match="damaged"):
        Payout.from_record(score_round(GUIDE_56).to_record() | damage)
