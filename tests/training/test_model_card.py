"""The shipped models reach the figures that their card states, and the project's targets."""

import re

import pytest

from scorer.training.evaluation import read_folder
from scorer.training.figures import figures_of
from scorer.vision.installed import shipped_reader
from tests.support.needs import CHECKOUT

# The least share of cards and number of piles right, and the most silent piles and share of unsure cards.
TARGETS = {
    "real-nintendo": (0.99, 19, 1, 0.08),
    "korean-spread": (0.998, 39, 0, 0.08),
    "korean-overlapped": (0.995, 37, 1, 0.08),
    "korean-tight": (0.98, 30, 2, 0.15),
    "novelty-overlapped": (0, 0, 2, 1),
}


def stated(name):
    """The first number of each cell in the set's row."""
    card = (CHECKOUT / "models" / "README.md").read_text("utf-8")
    (row,) = re.findall(rf"^\| `{name}` \|[^|]*\|(.*)\|$", card, re.MULTILINE)
    return [float(number[0]) if (number := re.search(r"[\d.]+", cell)) else 0 for cell in row.split("|")]


@pytest.mark.parametrize("name", TARGETS)
def test_figures_on_a_test_set(shared, name):
    readings = read_folder(shared / "test" / name, shipped_reader())
    figures = figures_of(readings)
    cards, piles, silent, _, payouts = stated(name)
    least_cards, least_piles, most_silent, most_unsure = TARGETS[name]
    assert figures.cards >= max(cards / 100, least_cards)
    assert figures.piles_right >= max(piles, least_piles)
    assert figures.silent <= min(silent, most_silent)
    assert figures.payouts_right >= payouts
    assert figures.unsure <= most_unsure
    told_to_teach = sum(
        any(w.code == "unfamiliar-deck" for w in each.detection.warnings) for each in readings
    )
    assert told_to_teach >= 16 if name == "novelty-overlapped" else told_to_teach == 0


def test_the_models_stay_under_30_mb():
    assert 0 < sum(file.stat().st_size for file in (CHECKOUT / "models").glob("*.onnx")) < 30_000_000
