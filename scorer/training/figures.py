"""The figures that readings of labelled photos are measured by."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from scorer.cards import JOKERS
from scorer.problems import Refusal
from scorer.rules import hand_points, parse_rules, score_round
from scorer.training.data import Label
from scorer.vision.detections import Detection
from scorer.vision.fitting import scoring_class
from scorer.vision.piles import fit_round


@dataclass(frozen=True)
class Reading:
    label: Label
    detection: Detection

    def _read(self) -> list[str]:
        """The codes read, with what the labels cannot tell apart forgiven."""
        codes = [card.card for card in self.detection.cards]
        if self.label.paulownia_pi_merged:
            return ["11-pi" if code == "11-ssangpi" else code for code in codes]
        return codes

    @property
    def missing(self) -> Counter[str]:
        return Counter(self.label.cards) - Counter(self._read())

    @property
    def extra(self) -> Counter[str]:
        return Counter(self._read()) - Counter(self.label.cards)

    @property
    def right(self) -> bool:
        true = Counter(map(scoring_class, self.label.cards))
        read = Counter(map(scoring_class, self._read()))
        open_jokers = Counter(
            card.card for card in self.detection.cards if card.card in JOKERS and not card.sure
        )
        read -= open_jokers
        unmatched = true - read
        return not read - true and set(unmatched) <= set(JOKERS) and unmatched.total() == open_jokers.total()

    @property
    def silent(self) -> bool:
        return (
            not self.right and not self.detection.warnings and all(card.sure for card in self.detection.cards)
        )


@dataclass(frozen=True)
class Figures:
    photos: int
    cards: float
    piles_right: int
    silent: int
    unsure: float
    warned: int
    rounds: int
    payouts_right: int


def figures_of(readings: Sequence[Reading]) -> Figures:
    matched = sum(len(reading.label.cards) - reading.missing.total() for reading in readings)
    most = sum(max(len(reading.label.cards), len(reading.detection.cards)) for reading in readings)
    read = [card for reading in readings for card in reading.detection.cards]
    rounds = list(_rounds(readings))
    return Figures(
        photos=len(readings),
        cards=matched / most if most else 1.0,
        piles_right=sum(reading.right for reading in readings),
        silent=sum(reading.silent for reading in readings),
        unsure=sum(not card.sure for card in read) / max(len(read), 1),
        warned=sum(bool(reading.detection.warnings) for reading in readings),
        rounds=len(rounds),
        payouts_right=sum(_pays_right(first, second) for first, second in rounds),
    )


def _rounds(readings: Sequence[Reading]) -> Iterator[tuple[Reading, Reading]]:
    """Photos named as 07a.jpg and 07b.jpg are the two piles of one round."""
    by_stem = {reading.label.path.stem: reading for reading in readings}
    for stem, reading in by_stem.items():
        if stem.endswith("a") and stem[:-1].isdigit() and stem[:-1] + "b" in by_stem:
            yield reading, by_stem[stem[:-1] + "b"]


def _pays_right(first: Reading, second: Reading) -> bool:
    """The pile with more points wins, under the default rules."""
    rules = parse_rules("moon-rabbit")
    winner, loser = sorted((first, second), key=lambda reading: -hand_points(reading.label.cards, rules))
    piles = fit_round({"winner": [winner.detection], "loser": [loser.detection]})
    try:
        read = _totals(*([card.found.card for card in pile.cards] for pile in piles.values()))
        return read == _totals(winner.label.cards, loser.label.cards)
    except Refusal:
        return False


def _totals(winner: Iterable[str], loser: Iterable[str]) -> dict[str, int]:
    players = [{"name": "winner", "cards": list(winner)}, {"name": "loser", "cards": list(loser)}]
    return dict(score_round({"winner": "winner", "players": players}).totals)
