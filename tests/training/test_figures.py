import json
from pathlib import Path

import pytest

from scorer.problems import Problem, Refusal
from scorer.training.attempts import Attempt
from scorer.training.data import Label, read_labels
from scorer.training.figures import figures_of
from scorer.vision.detections import Detection, FoundCard
from tests.support.needs import CHECKOUT

BOX = ((0, 0), (10, 0), (10, 15), (0, 15))


def reading(true, read, name="pile.jpg", merged=False, warnings=()):
    """Cards are separated by spaces, and an unsure one ends in a question mark."""
    cards = tuple(FoundCard(word.rstrip("?"), 0.99, "?" not in word, BOX) for word in read.split())
    return Attempt(
        Label(Path(name), tuple(true.split()), (), merged), Detection(name, 99, 99, cards, warnings)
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
    assert (reading(true, read).right, reading(true, read).silent) == (right, silent)


def test_a_warning_breaks_the_silence():
    assert not reading("4-pi", "", warnings=(Problem("no-cards", ""),)).silent


def test_merged_labels_forgive_the_paulownia_ssangpi():
    assert reading("11-pi", "11-ssangpi", merged=True).right


def test_figures_of_a_set():
    godori = "2-yul 4-yul 8-yul"
    figures = figures_of(
        [
            reading(godori, godori, "00a.jpg"),
            reading("4-pi", "7-pi?", "00b.jpg"),
            reading("1-pi", "1-pi 1-pi", "01a.jpg"),
            reading(godori, "2-yul 4-yul", "01b.jpg"),
        ]
    )
    assert (figures.cards, figures.unsure) == (6 / 9, 1 / 8)
    assert (figures.piles_right, figures.silent, figures.rounds, figures.payouts_right) == (2, 2, 2, 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "names no photo"),
        ("{", "Line 1"),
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
