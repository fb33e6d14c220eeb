import re
from collections import Counter
from copy import deepcopy

from hypothesis import given, settings

from scorer import score_round
from scorer.cards import COPIES
from scorer.rules import count_pile, hand_points, outlook, parse_rules
from scorer.translation import translator
from tests.rules.rounds import (
    FOUR_GWANG,
    GODORI,
    HONGDAN,
    SEVEN_POINTS,
    dealt_rounds,
    other_pi,
    pi,
    round_of,
)

EIGHT_POINTS = [*GODORI, *HONGDAN]


def amounts_by_card(facts):
    return {card: each.amounts for each in facts.after_go for card in each.cards}


def near(*players, **fields):
    return [tuple(each) for each in outlook(round_of(*players, **fields)).near_sets]


def test_the_next_pi_brings_pi_bak():
    facts = outlook(round_of([*EIGHT_POINTS, *pi(9)], other_pi(3)))
    assert facts.stop_now == (8, 8)
    assert [each["text"] for each in facts.to_json()["after_go"]] == [
        "A pi: 20. Hand points: 9. Pi bak: South has 3 pi, under 5.",
        "September yul (sake cup): 22. Hand points: 10. Pi bak: South has 3 pi, under 5.",
        "A card worth 2 pi: 22. Hand points: 10. Pi bak: South has 3 pi, under 5.",
        "Joker (3 pi): 24. Hand points: 11. Pi bak: South has 3 pi, under 5.",
    ]


def test_the_seventh_yul_doubles():
    [after] = outlook(round_of(SEVEN_POINTS, None)).after_go
    assert (after.amounts, after.cards) == ((18, 18), ["9-yul", "10-yul", "12-yul"])
    assert after.text() == "A yul: 18. Hand points: 8. Yul bak: North has 7 yul, 7 or more."


def test_the_third_go_doubles_and_amounts_are_money():
    facts = outlook(round_of({"cards": SEVEN_POINTS, "go": 2}, None, chips_per_point=10))
    assert (facts.reached, facts.stop_now, facts.after_go[0].amounts) == (True, (90, 90), (400, 400))
    worded = facts.to_json(money="${}".format)
    assert "Stopping now pays $90." in worded["facts"]
    assert worded["after_go"][0]["text"].startswith("A yul: $400.")


def test_it_says_when_no_card_adds_a_point():
    facts = outlook(round_of(EIGHT_POINTS, []))
    assert facts.after_go == ()
    assert facts.facts()[-1] == "No single card that is left would add a point."


def test_it_gives_a_range_and_asks_while_a_pile_is_missing():
    facts = outlook(round_of([*FOUR_GWANG, *pi(12)], None))
    assert (facts.stop_now, amounts_by_card(facts)["10-pi"]) == ((7, 28), (9, 36))
    assert facts.to_json()["lacks"] == [
        "Not known yet: South: any gwang?",
        "Not known yet: South: how many pi?",
    ]
    assert "7~28" in facts.to_json(translator("ko"))["facts"][1]
    assert (
        outlook(round_of([*EIGHT_POINTS, *pi(9)], None)).after_go[0].text().endswith("Pi bak may come too.")
    )


def test_it_asks_who_called_go_last():
    rules = {"preset": "korean", "go_bak_three": "double-own"}
    losers = [{"cards": ["12-gwang"], "go": 1}, {"cards": [], "go": 1}]
    facts = outlook(round_of(FOUR_GWANG, *losers, rules=rules))
    assert facts.to_json()["lacks"] == ["Not known yet: Who called Go last?"]
    assert facts.stop_now == (16, 20)


def test_it_says_what_does_not_add_up_and_whose_pile_it_lacks():
    def lacks(round):
        worded = outlook(round).to_json()
        assert worded["after_go"] == []
        return " ".join(worded["lacks"])

    assert lacks(round_of(GODORI, ["2-yul"])).startswith("February yul (warbler) is given 2 times")
    assert "give North's cards or counts" in lacks(round_of(None, GODORI))
    assert "give North's cards or counts" in lacks(round_of({"points": 7}, None))
    assert lacks(round_of(None, None, winner=None)) == "Say who must choose between Go and Stop."
    assert outlook(round_of({"points": 7}, {"baks": ["pi-bak"]})).stop_now == (14, 14)


def test_under_the_goal_nothing_is_promised():
    facts = outlook(round_of(GODORI, None))
    assert not facts.reached and not facts.after_go
    assert facts.facts() == ["North cannot stop yet: the goal is 7. Hand points: 5."]


def test_sets_one_card_away_leave_out_the_blocked():
    round = round_of(
        ["1-tti", "2-tti", "2-yul", "4-yul", "1-gwang", "3-gwang"], ["3-tti", "6-tti", "9-tti", "8-gwang"]
    )
    assert outlook(round).near_sets == (
        ("North", "three-gwang", ("11-gwang",)),
        ("North", "rain-three-gwang", ("12-gwang",)),
        ("North", "godori", ("8-yul",)),
        ("South", "cheongdan", ("10-tti",)),
    )
    text = outlook(round).to_json()["near_sets"][2]["text"]
    assert text == "North is one card from Godori: August yul (geese)."
    assert near(["1-gwang", "3-gwang"], {"counts": {"gwang": 3}}) == []


def test_counts_show_a_near_set_only_where_every_holding_has_it():
    assert near({"counts": {"gwang": 4}}, None) == [("North", "five-gwang", ("12-gwang",))]
    assert near({"counts": {"gwang": 3, "rain": True}}, None) == [("North", "four-gwang", ())]
    assert near({"counts": {"gwang": 3}}, None) == [("North", "four-gwang", ())]
    assert near({"counts": {"yul": 8}}, None) == [("North", "godori", ())]
    assert near({"counts": {"yul": 7}}, None) == []
    assert [hand for _, hand, _ in near({"counts": {"tti": 7}}, None)] == ["hongdan", "cheongdan", "chodan"]
    assert near({"counts": {"gwang": 4}}, ["12-gwang"]) == []


def after_playing(round, card):
    later = deepcopy(round)
    later["players"][0]["cards"].append(card)
    later["players"][0]["go"] += 1
    later["go_order"].append("North")
    return score_round(later).totals["North"]


def cards_that_add_a_point(round):
    rules, pile = parse_rules(round["rules"]), round["players"][0]["cards"]
    held = Counter(card for player in round["players"] for card in player["cards"])
    free = [card for card in COPIES if held[card] < COPIES[card]]
    return [card for card in free if hand_points([*pile, card], rules) > hand_points(pile, rules)]


def at_the_goal(round):
    round["rules"] |= {"goal_two": 1, "goal_three": 1}
    return round | {"ending": "stop"}


@settings(max_examples=150)
@given(dealt_rounds.map(at_the_goal))
def test_each_amount_is_what_playing_that_card_pays(round):
    facts = outlook(round)
    assert facts.stop_now == (score_round(round).totals["North"],) * 2
    expected = {card: (after_playing(round, card),) * 2 for card in cards_that_add_a_point(round)}
    assert amounts_by_card(facts) == (expected if facts.reached else {})
    assert not re.search("[a-z]", re.sub("North|South|West", "", " ".join(korean_texts(facts))))


def korean_texts(facts):
    worded = facts.to_json(translator("ko"))
    return [
        *worded["facts"],
        *worded["lacks"],
        *(each["text"] for each in worded["after_go"] + worded["near_sets"]),
    ]


@settings(max_examples=40)
@given(dealt_rounds.map(at_the_goal))
def test_counts_and_unseen_piles_leave_room_for_what_really_happens(round):
    round["rules"] |= {"cup": "yul", "bridge": "yul"}
    vague = deepcopy(round)
    tally = count_pile(vague["players"][0].pop("cards"), parse_rules(round["rules"]))
    vague["players"][0]["counts"] = tally._asdict() | {"sets": list(tally.sets)}
    del vague["players"][-1]["cards"], vague["go_order"]
    facts = outlook(vague)
    for card in cards_that_add_a_point(round) if facts.reached else ():
        paid = after_playing(round, card)
        assert any(
            each.amounts.least <= paid <= each.amounts.most for each in facts.after_go if card in each.cards
        )
