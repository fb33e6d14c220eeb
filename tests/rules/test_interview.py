"""A screen that knows no rule can ask every question and apply every answer."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from scorer import Refusal, score_round
from scorer.rules import answers_in, dokbak_payers, interview, parse_round
from scorer.translation import translator
from tests.rules.rounds import FOUR_GWANG, SEVEN_POINTS, codes, dealt_rounds, pi, round_of

CALLER = {"go": 1}


def asked(round, seats=None, **answers):
    return interview(
        parse_round(round), {key.replace("__", "-"): each for key, each in answers.items()}, seats
    )


def keys(questions):
    return [question.key for question in questions]


def can_be_scored(round):
    try:
        score_round(round)
    except Refusal:
        return False
    return True


def test_reverse_go_is_asked_and_changes_the_amount():
    round = round_of({"points": 7, "go": 1}, CALLER, rules={"reverse_go": 2})
    assert codes(round) == codes(round | {"go_order": ["South"]}) == ["go-order-needed"]
    [question] = asked(round).open
    assert question.text() == "Did North call Go after a loser had?"
    paid = {
        each.label(): score_round(asked(round, reverse_go__0=each.value).round).totals
        for each in question.choices
    }
    assert paid == {"No": {"North": 16, "South": -16}, "Yes": {"North": 32, "South": -32}}


def test_keys_and_values_name_seats_and_not_names():
    round = round_of({"points": 3}, CALLER, CALLER, rules="korean")
    [question] = asked(round, (4, 0, 2)).open
    assert [(each.value, each.label()) for each in question.choices] == [("0", "South"), ("2", "West")]
    assert score_round(asked(round, (4, 0, 2), caller__last="0").round).totals["South"] == -6


def test_an_answer_that_no_longer_fits_is_ignored():
    round = round_of(pi(16), None)
    assert asked(round, pi__1="5+").open == ()
    assert keys(asked(round | {"rules": "korean"}, pi__1="5+").open) == ["pi-1"]
    assert (
        asked(round_of(SEVEN_POINTS, None), pi__1="0", dokbak="1", nonsense="x").round.losers[0].answers
        is None
    )


def test_an_answer_that_the_deck_rules_out_is_ignored():
    answered = asked(round_of(FOUR_GWANG, None, None), has_gwang__1="yes", has_gwang__2="yes")
    assert keys(answered.questions) == ["has_gwang-1"]
    assert score_round(answered.round).totals == {"North": 12, "South": -4, "West": -8}


def test_questions_with_a_default_hold_nothing_up():
    round = round_of([*SEVEN_POINTS, "9-yul"], None, None, rules="korean")
    assert [(each.key, each.chosen, each.required) for each in asked(round).questions] == [
        ("cup-0", "better", False),
        ("dokbak", "nobody", False),
    ]
    assert score_round(asked(round, cup__0="pi", dokbak="2").round).totals == {
        "North": 14,
        "South": 0,
        "West": -14,
    }
    typed = round_of({"points": 7}, None, rules={"empty_pile_exempt": True})
    assert [score_round(asked(typed, has_cards__1=each).round).totals["North"] for each in ("", "no")] == [
        7,
        0,
    ]


def test_a_pile_that_was_said_to_be_empty_answers_everything():
    saved = parse_round(round_of([*FOUR_GWANG, *pi(12)], {"answers": {"has_cards": False}}))
    reopened = interview(saved.with_player("South", answers=None), answers_in(saved))
    assert score_round(reopened.round).totals == {"North": 28, "South": -28}


def test_who_may_pay_dokbak():
    def payers(*players, rules="korean", **fields):
        return dokbak_payers(parse_round(round_of(*players, rules=rules, **fields)))

    assert payers(None, None, None) == payers(None, None, None, ending="president") == ("South", "West")
    assert payers(None, None) == payers(None, None, None, mode="points") == ()
    assert (
        payers(None, None, None, rules="moon-rabbit")
        == payers(None, None, None, ending="nagari", winner=None)
        == ()
    )


@settings(max_examples=100)
@given(dealt_rounds, st.randoms(use_true_random=True))
def test_any_answers_lead_to_a_round_that_is_paid_and_gives_them_back(round, random):
    del round["go_order"]
    for loser in round["players"][1:]:
        del loser["cards"]
    bare, answers = parse_round(round), {}
    while (answered := interview(bare, answers)).open:
        assert not can_be_scored(answered.round)
        question = random.choice(answered.questions)
        korean = str(list(question.to_json(translator("ko")).values())[3:5])
        assert not re.search("[a-z]", re.sub("North|South|West", "", korean))
        answers[question.key] = random.choice(question.choices).value
    saved = parse_round(answered.round.to_json())
    reopened = interview(bare, answers_in(saved))
    assert not reopened.open
    assert (
        score_round(reopened.round).totals == score_round(saved).totals == score_round(answered.round).totals
    )
