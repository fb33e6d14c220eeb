from scorer import score_round
from scorer.rules import Doubt, parse_round, questions, stakes
from scorer.translation import translator
from tests.rules.rounds import (
    FOUR_GWANG,
    GODORI,
    HONGDAN,
    SEVEN_POINTS,
    SEVEN_YUL,
    THREE_GWANG,
    other_pi,
    pi,
    round_of,
    totals,
)

GWANG_AND_PI = [*FOUR_GWANG, *pi(12)]


def parsed(*players, **fields):
    return parse_round(round_of(*players, **fields))


def asked(*players, **fields):
    return [f"{each.player} {each.ask}" for each in questions(parsed(*players, **fields))]


def answers(**known):
    return {"answers": known}


def test_only_what_the_winners_pile_threatens_is_asked():
    assert asked(None, None) == ["North pile"]
    assert asked(SEVEN_YUL, None) == []
    assert asked(GWANG_AND_PI, None) == ["South has_gwang", "South pi"]
    assert asked(GWANG_AND_PI, None, rules={"gwang_bak": False}) == ["South pi"]
    assert asked(SEVEN_YUL, None, rules={"yul_bak": "loser-none"}) == ["South has_yul"]
    assert asked(HONGDAN, None, rules={"empty_pile_exempt": True}) == ["South has_cards"]
    assert asked(GWANG_AND_PI, None, ending="president") == []


def test_an_answer_that_was_not_given_is_not_zero():
    assert asked(GWANG_AND_PI, answers(has_gwang=False)) == ["South pi"]
    assert asked(GWANG_AND_PI, answers()) == ["South has_gwang", "South pi"]
    assert totals(GWANG_AND_PI, answers(has_gwang=False, pi=5)) == (14, -14)
    assert totals(GWANG_AND_PI, answers(has_cards=False)) == (28, -28)


def test_nothing_is_asked_that_the_deck_settles():
    assert totals([*FOUR_GWANG, "12-gwang"], None) == (30, -30)
    assert asked(FOUR_GWANG, None, None) == ["South has_gwang", "West has_gwang"]
    assert totals(FOUR_GWANG, answers(has_gwang=True), None) == (12, -4, -8)
    [payment] = score_round(round_of({"counts": {"pi": 40}}, None)).payments
    assert payment.lines[-1].text() == "Pi bak: too few pi are left for South to have 5: ×2"


def test_nothing_is_asked_that_cannot_change_the_amount():
    assert totals(GWANG_AND_PI, None, rules={"share_cap": 5}) == (5, -5)
    assert totals(THREE_GWANG, ["12-gwang"], None, mode="points") == (3, 0, 0)


def test_pi_is_asked_where_only_the_cup_as_pi_threatens():
    assert asked([*SEVEN_POINTS, "9-yul", *pi(8)], None, rules={"yul_bak": "off"}) == ["South pi"]


def test_a_question_says_why():
    [question] = questions(parsed(pi(16), None))
    assert question.to_json() == {
        "key": "pi-1",
        "player": "South",
        "ask": "pi",
        "choices": [*({"value": n, "label": n} for n in "01234"), {"value": "5+", "label": "5 or more"}],
        "text": "South: how many pi?",
        "why": "North scores with pi, so having under 5 is pi bak. A ssangpi counts as 2. So may the cup.",
    }
    assert "피박" in question.to_json(translator("ko"))["why"]


def test_the_cards_that_change_the_payout_come_first():
    round = parsed([*THREE_GWANG, *GODORI, "1-pi"], {"cards": ["2-pi", "11-pi"], "go": 1}, chips_per_point=10)
    doubts = [
        Doubt("North", "1-pi", ["3-pi"]),
        Doubt("South", "11-pi", ["11-ssangpi", "11-gwang"]),
        Doubt("North", "8-yul", ["8-pi", None]),
    ]
    found = [(stake.index, stake.amount, stake.changes) for stake in stakes(round, doubts)]
    assert found == [(2, 200, {"8-pi": 200, None: 200}), (1, 160, {"11-gwang": 160}), (0, 0, {})]


def test_a_stake_is_known_while_a_pile_is_missing():
    [stake] = stakes(
        parsed([*SEVEN_POINTS, *pi(8), "11-pi"], None), [Doubt("North", "11-pi", ["11-ssangpi"])]
    )
    assert stake.amount == 16 - 7


def test_two_cards_that_matter_only_together():
    round = parsed([*SEVEN_POINTS, *pi(4), "joker-2", "joker-2"], other_pi(6))
    found = stakes(round, [Doubt("North", "joker-2", ["joker-3"])] * 2)
    assert [(stake.amount, stake.together) for stake in found] == [(1, True)] * 2


def test_two_jokers_are_tried_together_however_many_other_cards_are_unsure():
    round = parsed([*SEVEN_POINTS, *pi(4), "joker-2", "joker-2"], other_pi(6))
    harmless = [Doubt("South", card, ["1-tti", "2-tti", "3-tti", "4-tti"]) for card in other_pi(6)]
    found = stakes(round, [*harmless, *[Doubt("North", "joker-2", ["joker-3"])] * 2])
    assert [(stake.doubt.card, stake.amount) for stake in found[:2]] == [("joker-2", 1)] * 2


def test_a_card_that_another_pile_holds_is_an_alternative_only_if_that_one_is_unsure_too():
    round = parsed(["1-gwang", "3-gwang", "8-pi", *SEVEN_POINTS], ["8-gwang"])
    mine, theirs = Doubt("North", "8-pi", ["8-gwang"]), Doubt("South", "8-gwang", [])
    assert stakes(round, [mine])[0].amount == 0
    assert stakes(round, [mine, theirs])[0].amount == 20 - 7
