import json
from dataclasses import replace
from pathlib import Path

import pytest

from scorer.problems import Problem, Refusal
from scorer.training.attempts import Attempt
from scorer.training.data import Label, read_labels
from scorer.training.figures import figures_of
from scorer.vision.detections import Detection, FoundCard
from tests.support.needs import CHECKOUT

BOX = ((0, 0), (10, 0), (10, 15), (0, 15))


def attempt(true, read, name="pile.jpg", merged=False, warnings=(), hidden=()):
    """Cards are separated by spaces, and an unsure one ends in a question mark."""
    cards = tuple(FoundCard(word.rstrip("?"), 0.99, "?" not in word, BOX) for word in read.split())
    return Attempt(
        Label(Path(name), tuple(true.split()), (), merged, hidden=hidden),
        Detection(name, 99, 99, cards, warnings),
    )


@pytest.mark.parametrize(
    ("true", "read", "right", "silent"),
    [
        ("1-gwang 4-pi", "7-pi 1-gwang", True, False),
        ("1-gwang 4-pi", "1-gwang 4-tti", False, True),
        ("1-gwang 4-pi", "1-gwang 4-tti?", False, False),
        ("1-gwang 4-pi", "1-gwang", False, True),
        ("11-pi", "11-ssangpi", False, True),
        ("joker-3", "joker-2?", True, False),
        ("joker-3", "joker-2", False, True),
        ("4-pi", "joker-2?", False, False),
        ("4-pi", "4-pi joker-2?", False, False),
        ("", "", True, False),
    ],
)
def test_right_and_silent(true, read, right, silent):
    assert (attempt(true, read).right, attempt(true, read).silent) == (right, silent)


def test_a_warning_breaks_the_silence():
    assert not attempt("4-pi", "", warnings=(Problem("no-cards", ""),)).silent


def test_merged_labels_forgive_the_paulownia_ssangpi():
    assert attempt("11-pi", "11-ssangpi", merged=True).right


def test_figures_of_a_set():
    godori = "2-yul 4-yul 8-yul"
    figures = figures_of(
        [
            attempt(godori, godori, "00a.jpg"),
            attempt("4-pi", "7-pi?", "00b.jpg"),
            attempt("1-pi", "1-pi 1-pi", "01a.jpg"),
            attempt(godori, "2-yul 4-yul", "01b.jpg"),
        ]
    )
    assert (figures.cards, figures.unsure) == (6 / 9, 1 / 8)
    assert (figures.piles_right, figures.silent, figures.rounds, figures.payouts_right) == (2, 2, 2, 1)


WINNER, LOSER = "2-yul 4-yul 8-yul 2-pi 4-pi 8-pi 1-gwang 3-gwang 11-gwang 1-pi 3-pi 11-pi", "7-pi 7-tti"


@pytest.mark.parametrize(
    ("read", "warning", "quiet", "silent"),
    [
        (WINNER, None, 1, 0),
        (WINNER.replace("4-pi", "4-pi?"), None, 1, 0),
        (WINNER, "glare", 0, 0),
        (WINNER.replace("4-yul", "4-tti"), None, 0, 1),
        (WINNER.replace("4-yul", "4-tti"), "glare", 0, 0),
    ],
)
def test_quiet_and_silent_rounds(read, warning, quiet, silent):
    warnings = (Problem(warning, ""),) if warning else ()
    figures = figures_of(
        [attempt(WINNER, read, "0a.jpg", warnings=warnings), attempt(LOSER, LOSER, "0b.jpg")]
    )
    assert (figures.quiet_rounds, figures.silent_rounds) == (quiet, silent)


@pytest.mark.parametrize(("hidden", "right"), [("3-pi", 1), ("5-pi", 0)])
def test_the_odd_month_must_be_the_hidden_cards(hidden, right):
    shows = WINNER.replace(" 3-pi", "")
    figures = figures_of([attempt(shows, shows, "0a.jpg", hidden=(hidden,)), attempt(LOSER, LOSER, "0b.jpg")])
    assert (figures.odd_months_right, figures.hidden_rounds) == (right, 1)


def test_only_the_right_warning_names_a_cause():
    covered = (Problem("covered", ""),)
    names = ("0-finger.jpg", "1-glare.jpg", "2.jpg")
    figures = figures_of([attempt("1-pi", "", name, warnings=covered) for name in names])
    assert (figures.causes_named, figures.spoiled) == (1, 2)


def test_only_sure_cards_count_as_sure_but_wrong():
    assert attempt("1-pi 2-pi 3-pi", "1-tti 2-tti? 4-pi").sure_but_wrong == 1


@pytest.mark.parametrize(
    ("piles", "right"),
    [(((1,), (0,)), 1), (((0, 2), (1,)), 0), (((0, 1),), 0), (((0,), (1,), (2,)), 0), ((), 0)],
)
def test_a_table_is_right_when_its_piles_are_in_any_order(tmp_path, piles, right):
    line = {"photo": "t.jpg", "piles": [["1-gwang"], ["2-yul"]], "field": ["3-tti"]}
    (tmp_path / "labels.jsonl").write_text(json.dumps(line))
    detection = replace(attempt("", "1-gwang 2-yul 3-tti").detection, piles=piles)
    figures = figures_of([Attempt(read_labels(tmp_path)[0], detection)])
    assert (figures.tables_right, figures.tables, figures.cards) == (right, 1, 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "names no photo"),
        ("{", "Line 1"),
        ("[]", "Line 1"),
        ('{"photo": "a.jpg", "piles": [1]}', "Line 1"),
        ('{"photo": "a.jpg", "cards": [], "deck": 3}', "Line 1"),
        ('{"photo": "a.jpg", "cards": [], "hidden": ["0-pi"]}', "0-pi"),
        ('\n{"photo": "a.jpg"}', "Line 2"),
        ('{"photo": "a.jpg", "cards": ["13-pi"]}', "13-pi"),
        ('{"photo": "a.jpg", "cards": [], "boxes": [{"card": "1-pi", "xywh": [1]}]}', "Line 1"),
    ],
)
def test_bad_labels_name_the_cause(tmp_path, text, cause):
    (tmp_path / "labels.jsonl").write_text(text)
    with pytest.raises(Refusal, match=cause):
        read_labels(tmp_path)


def test_evaluate_prints_figures_and_draws_the_failures(run_scorer, tmp_path):
    sample = CHECKOUT / "static" / "sample"
    south = json.loads((sample / "round.json").read_text())["players"][1]["cards"]
    rows = [{"photo": str(sample / "south.jpg"), "cards": cards} for cards in (south, south[1:])]
    (tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, rows)))
    figures = json.loads(run_scorer("evaluate", tmp_path, "--json", "--failures", tmp_path / "out").stdout)
    assert (figures["photos"], figures["piles_right"], figures["silent"]) == (2, 1, 1)
    assert Path(figures["contact_sheet"]).stat().st_size > 10_000
