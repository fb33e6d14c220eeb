import unicodedata

import pytest

from scorer import Refusal, score_round
from scorer.rules import parse_rules
from tests.rules.rounds import (
    FOUR_GWANG,
    GODORI,
    HONGDAN,
    SEVEN_POINTS,
    THREE_GWANG,
    codes,
    problems,
    round_of,
)


def counted(**counts):
    return {"counts": counts}


@pytest.mark.parametrize(
    ("round", "code", "cause"),
    [
        ([], "bad-value", "JSON object"),
        ({"winner": "North"}, "missing-key", "players"),
        (round_of(HONGDAN), "player-count", "not 1"),
        (
            round_of(HONGDAN, None, players=[{"name": "North"}, {"name": " north"}]),
            "duplicate-player",
            "north",
        ),
        (round_of(players=[{"name": "North"}, {}]), "missing-key", "players[1].name"),
        (round_of(players=[{"name": "North"}, "South"]), "bad-value", "players[1]"),
        (round_of(HONGDAN, {"name": "x" * 41}), "bad-name", "40"),
        (round_of(HONGDAN, {"name": "\x1b[2J"}), "bad-name", "control"),
        (round_of(HONGDAN, None, winner="Nort"), "unknown-winner", "Nort"),
        (round_of(HONGDAN, None, winner=None), "winner-needed", "who won"),
        (round_of(HONGDAN, None, ending="nagari"), "unexpected-winner", "Nobody wins"),
        (round_of(HONGDAN, None, ending="three-ppeok"), "ending-off", "do not play this ending"),
        (round_of(HONGDAN, None, ending="draw"), "bad-value", "nagari"),
        (round_of(HONGDAN, None, nagary=1), "unknown-key", "“nagari”"),
        (round_of(THREE_GWANG, {"crads": []}), "unknown-key", "“cards”"),
        (round_of(HONGDAN, {"go": 1, "Go": 2}), "duplicate-key", "go"),
        (round_of(HONGDAN, None, rules="japanese"), "unknown-preset", "korean"),
        (round_of(HONGDAN, None, rules={"goal_too": 5}), "unknown-key", "goal_two"),
        (round_of(HONGDAN, None, rules={"pi_bak": "maybe"}), "bad-value", "rules.pi_bak"),
        (round_of(HONGDAN, None, chips_per_point=0), "out-of-range", "chips_per_point"),
        (round_of(HONGDAN, None, chips_per_point=0.5), "bad-value", "whole number"),
        (round_of(HONGDAN, None, chips_per_point="1.000"), "bad-value", "whole number"),
        (round_of(HONGDAN, {"go": 10**9}), "out-of-range", "players[1].go"),
        (round_of(HONGDAN, {"go": -1}), "out-of-range", "-1"),
        (round_of(HONGDAN, {"go": True}), "bad-value", "true"),
        (
            round_of(HONGDAN, None, rules={"nagari": "stack", "nagari_cap": 0}, nagari=99),
            "payout-too-large",
            "nagari",
        ),
        (round_of(HONGDAN, ["13-pi"]), "unknown-card", "13-pi"),
        (round_of(HONGDAN, [8]), "unknown-card", "cards[0]"),
        (round_of(HONGDAN, ["1-tti"]), "duplicate-card", "North, South"),
        (round_of(["1-pi"] * 3, []), "duplicate-card", "only 2"),
        (round_of(["joker-2"] * 4, []), "duplicate-card", "only 3"),
        (round_of(counted(yul=3, sets=["godori"]), ["2-yul"]), "duplicate-card", "2-yul"),
        (round_of(counted(gwang=6), []), "out-of-range", "counts.gwang"),
        (round_of(counted(gwang=3), counted(gwang=3)), "impossible-counts", "6 gwang"),
        (round_of(counted(pi=30), counted(pi=20)), "impossible-counts", "50 pi"),
        (round_of(counted(gwang=3), ["1-gwang", "3-gwang"]), "impossible-counts", "rain gwang"),
        (round_of(counted(rain=True), []), "impossible-counts", "0 gwang"),
        (round_of(counted(gwang=5, rain=False), []), "impossible-counts", "five gwang"),
        (round_of(counted(yul=2, sets=["godori"]), []), "impossible-counts", "only 2 yul"),
        (round_of(counted(tti=5, sets=["hongdan", "chodan"]), []), "impossible-counts", "6 tti"),
        (round_of(counted(tti=6, sets=["hongdan", "hongdan"]), []), "impossible-counts", "twice"),
        (
            round_of([*FOUR_GWANG, "12-gwang"], {"answers": {"has_gwang": True}}),
            "impossible-counts",
            "6 gwang",
        ),
        (round_of(HONGDAN, {"answers": {"has_cards": False, "pi": 2}}), "impossible-counts", "nothing"),
        (round_of({"cards": GODORI, "counts": {}}, []), "pile-given-twice", "two ways"),
        (round_of(HONGDAN, {"photos": ["south.jpg"]}), "photos-not-allowed", "players[1].photos"),
        (round_of({"cards": ["9-yul"], "cup": "pi"}, [], rules={"cup": "yul"}), "reading-forbidden", "cup"),
        (round_of({"cards": ["5-yul"], "bridge": "pi"}, []), "reading-forbidden", "bridge"),
        (round_of(HONGDAN, {"go": 1}, {"go": 1}, rules="korean"), "go-order-needed", "South and West"),
        (round_of(HONGDAN, {"go": 2}, {"go": 1}, go_order=["South", "West"]), "bad-go-order", "South"),
        (round_of(HONGDAN, None, go_order=["East"]), "unknown-player", "East"),
        (round_of(HONGDAN, None, None, dokbak="South"), "dokbak-off", "dokbak"),
        (round_of(HONGDAN, None, rules="korean", dokbak="South"), "bad-dokbak", "three players"),
        (round_of(HONGDAN, None, None, rules="korean", dokbak="North"), "bad-dokbak", "losers"),
        (round_of(None, []), "pile-needed", "North"),
        (round_of(THREE_GWANG, None), "pile-needed", "gwang bak"),
        (round_of(THREE_GWANG, {"cards": " "}), "pile-needed", "South"),
        (round_of(THREE_GWANG, {"cards": None, "photos": []}), "pile-needed", "South"),
    ],
)
def test_one_mistake_gets_one_error_that_names_it(round, code, cause):
    [problem] = problems(round)
    assert problem.code == code
    assert cause in problem.message()


def test_all_problems_come_at_once():
    round = round_of(
        {"cards": ["1-gwang", "11-tti", "moon", "8-gwang"], "go": 99},
        {"cards": ["쌍피"], "shake": 1},
        winner="East",
        rules={"preset": "korean", "goal": 3},
        nagari="two",
    )
    assert codes(round) == [
        "ambiguous-card",
        "bad-value",
        "duplicate-card",
        "out-of-range",
        "unknown-card",
        "unknown-key",
        "unknown-key",
        "unknown-winner",
    ]


def test_a_missing_pile_or_order_is_reported_along_with_other_problems():
    assert codes(round_of([*THREE_GWANG, "1-sun"], None)) == ["pile-needed", "unknown-card"]
    round = round_of([*THREE_GWANG, "1-sun"], {"go": 1}, {"go": 1, "cards": []}, rules="korean")
    assert codes(round) == ["go-order-needed", "pile-needed", "unknown-card"]


def test_a_wrong_rule_does_not_hide_other_problems():
    round = round_of(HONGDAN, {"bridge": "pi"}, rules={"goal_two": 0}, ending="three-ppeok")
    assert codes(round) == ["ending-off", "out-of-range", "reading-forbidden"]


def test_three_of_each_joker_are_allowed():
    assert score_round(round_of(["joker-2", "joker-3"] * 3, [])).hand_points == 6


def test_five_gwang_by_counts_need_not_mention_rain():
    assert score_round(round_of(counted(gwang=5), None)).totals["North"] == 30


def test_rules_change_the_preset_that_they_name():
    rules = parse_rules({"Preset": "Korean", "goal two": "5", "nagari": False, "pi_bak": "off"})
    assert (rules.goal_two, rules.nagari, rules.pi_bak, rules.go_bonus) == (5, "off", False, "add-each")
    assert parse_rules(rules.to_json()).to_json() == rules.to_json()
    with pytest.raises(Refusal, match="goal_two"):
        parse_rules({"goal_two": "many"})


def test_a_message_does_not_repeat_a_huge_value():
    [problem] = problems(round_of(SEVEN_POINTS, ["x" * 100_000]))
    assert len(problem.message()) < 200


def test_a_huge_text_is_refused_without_being_normalised(monkeypatch):
    """Normalising takes quadratic time on such a text."""
    text, normalize, lengths = "a" + "\u0301\u0323" * 5000, unicodedata.normalize, []
    monkeypatch.setattr(
        unicodedata, "normalize", lambda form, each: lengths.append(len(each)) or normalize(form, each)
    )
    player = {"name": text, "go": text, "cup": text, "cards": [text], text: 1}
    assert len(problems(round_of(player, {"cards": text, "counts": {"rain": text}}, rules=text))) == 8
    assert max(lengths) < 100
