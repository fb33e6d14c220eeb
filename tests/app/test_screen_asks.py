"""The screen asks for what can change the payout, and for nothing else."""

import re

import pytest

from tests.app.rounds import FOUR_GWANG, GUIDES_WINNER, SEVEN_IN_YUL, TWELVE_PI, Screen, words


def house_rules(screen, preset="moon-rabbit", **rules):
    screen.set("/rules", preset=preset, **{f"rule-{key}": value for key, value in rules.items()})


def test_a_blank_round_asks_for_the_winners_pile(screen):
    assert (screen.dock, screen.due) == ("Start with North's pile.", None)


def test_a_missing_pile_is_asked_about_and_never_taken_as_empty(screen):
    screen.pick(0, GUIDES_WINNER)
    assert (screen.dock, screen.due) == ("South: any gwang? how many pi?", None)
    assert "having none is gwang bak" in screen.text()
    screen.set(has_gwang_1="no")
    assert (screen.dock, screen.due) == ("South: how many pi?", None)
    screen.set(pi_1="4", go_1="1")
    assert screen.due == ["56"]
    assert "Pi bak: South has 4 pi, under 5: ×2 28" in screen.text("/receipt")


def test_a_pile_that_cannot_matter_is_not_asked_for(screen):
    screen.pick(0, SEVEN_IN_YUL)
    assert screen.due == ["7"]
    assert "this pile cannot change the payout" in screen.text()


def test_a_new_question_is_asked_when_the_winners_pile_grows(screen):
    screen.pick(0, FOUR_GWANG)
    screen.set(has_gwang_1="yes")
    screen.pick(0, GUIDES_WINNER)
    assert screen.dock == "South: how many pi?"


def test_five_or_more_is_no_answer_once_the_rules_ask_about_eight(screen):
    screen.pick(0, GUIDES_WINNER)
    screen.set(has_gwang_1="yes", pi_1="5+")
    assert screen.due == ["7"]
    house_rules(screen, "korean")
    assert (screen.dock, screen.due) == ("South: how many pi?", None)


def test_an_empty_pile_must_be_said_to_be_empty(screen):
    screen.pick(0, GUIDES_WINNER)
    screen.pick(1, ["7-tti"])
    screen.pick(1, [])
    assert screen.due is None
    screen.set(do="empty 1")
    assert screen.due == ["28"]


def test_a_loser_who_captured_nothing_is_asked_no_more(screen):
    house_rules(screen, empty_pile_exempt="true")
    screen.pick(0, GUIDES_WINNER)
    screen.set(has_gwang_1="yes")
    screen.set(has_cards_1="no")
    assert screen.dock == "Nobody pays"
    assert "how many pi" not in screen.text()


@pytest.mark.parametrize("which", ["first", "last"])
@pytest.mark.parametrize(("seat", "payer"), [(1, "South"), (2, "East")])
def test_two_go_callers_are_asked_who_covers(screen, which, seat, payer):
    house_rules(screen, "korean", two_callers=which)
    screen.set(players="3", go_1="1", go_2="2")
    screen.pick(0, SEVEN_IN_YUL)
    assert (screen.dock, screen.due) == (f"Who called Go {which}?", None)
    screen.set(**{f"caller_{which}": seat})
    assert screen.dock == f"{payer} pays North 14"


def test_a_covered_share_is_itemised_from_the_score(screen):
    house_rules(screen, "korean")
    screen.set(players="3", go_1="1")
    screen.pick(0, FOUR_GWANG)
    screen.set(has_gwang_1="yes", has_gwang_2="no")
    assert "share: +8 12 Score 4 Gwang bak: East has no gwang: ×2 8 South pays North 12" in screen.text(
        "/receipt"
    )


def test_dokbak_lapses_when_its_payer_becomes_the_winner(screen):
    house_rules(screen, "korean")
    screen.set(players="3", ending="president", dokbak="1")
    assert screen.dock == "South pays North 10"
    screen.set(winner="1")
    assert screen.dock == "North pays South 5 East pays South 5"


def test_calls_stake_and_carry_all_count(screen):
    screen.pick(0, SEVEN_IN_YUL)
    screen.set(go_0="2", shakes_0="1", nagari="1", chips_per_point="１,０００")
    assert screen.due == ["36,000"]
    screen.set(mode="points")
    assert screen.dock == "North logs 36"


def test_the_cup_is_chosen_by_what_is_paid_unless_its_owner_says(screen):
    screen.pick(0, [*SEVEN_IN_YUL, "9-yul", *TWELVE_PI[:8]])
    screen.set(pi_1="5+")
    assert screen.due == ["18"]
    screen.set(cup_0="pi")
    assert screen.due == ["10"]
    assert "Yul 6 Tti 0 Pi 12" in screen.text()
    house_rules(screen, cup="yul")
    assert screen.due == ["18"]


def test_a_winner_below_the_goal_does_not_look_sure(screen):
    screen.pick(0, SEVEN_IN_YUL[:3])
    assert screen.due == ["5?"]


def test_go_or_stop_gives_facts_and_leaves_out_blocked_sets(screen):
    screen.pick(0, [*SEVEN_IN_YUL, "1-tti", "2-tti"])
    screen.pick(1, ["3-tti", "6-tti", "9-tti"])
    outlook = words(re.search(r'id="outlook".*?</details>', screen.html(), flags=re.S)[0])
    assert "has reached the goal" in outlook
    assert "Stopping now pays 7" in outlook
    assert "A yul: 18" in outlook
    assert "South is one card from Cheongdan" in outlook
    assert "Hongdan" not in outlook


def test_the_next_round_keeps_the_table_and_carries_a_nagari(screen, client):
    screen.set(name_0="순자", name_1="영수", chips_per_point="100", ending="nagari")
    assert screen.due == []
    following = Screen(client, url=client.post("/round", data={"after": screen.url.split("/")[-1]}).location)
    assert following.dock == "Choose who won."
    following.set(winner="1")
    following.pick(1, SEVEN_IN_YUL)
    assert following.dock == "순자 pays 영수 1,400"


def test_impossible_counts_say_why_and_pay_nothing(screen):
    screen.set("/0/counts", yul="2", sets="godori")
    assert screen.due is None
    assert "godori, which takes 3 yul" in screen.text()


def test_the_picker_shows_whose_a_card_is(screen):
    screen.pick(0, ["3-gwang", "3-pi"])
    for order in ("month", "kind"):
        slots = re.findall(r'<label class="slot">.*?</label>', screen.html(f"/1/picker/{order}"), flags=re.S)
        assert len(slots) == 48 + 6
        held = [slot for slot in slots if words(slot) == "North"]
        assert [re.search(r'name="([^"]+)"', slot)[1] for slot in held] == ["3-gwang", "3-pi"]
        assert all("disabled" in slot for slot in held)


def test_without_scripts_a_new_preset_keeps_only_the_edited_rules(screen):
    shown = {"preset-shown": "moon-rabbit", "rule-pi_bak_max_two": "4", "rule-goal_two": "5"}
    screen.set("/rules", preset="korean", **shown)
    page = screen.html("/rules")
    assert 'name="rule-pi_bak_max_two" value="7"' in page
    assert 'name="rule-goal_two" value="5"' in page
