"""Names crops as the cards of one taught deck."""

import numpy as np

from scorer.cards import JOKERS
from scorer.vision.namer import CLASSES, Naming
from scorer.vision.taught.faces import UNVALUED_JOKER, DeckFile
from scorer.vision.taught.matching import Matcher


class TaughtDeck:
    def __init__(self, file: DeckFile) -> None:
        self._matcher = Matcher(file.pictures())
        self._codes = np.array(
            [np.isin(CLASSES, JOKERS if face.card == UNVALUED_JOKER else face.card) for face in file.faces]
        )

    def chances(self, crops: np.ndarray, naming: Naming) -> np.ndarray:
        weights = np.exp(10 * (2 - self._matcher.misfits(crops))) @ self._codes + naming.chances
        return weights / weights.sum(axis=1, keepdims=True)
