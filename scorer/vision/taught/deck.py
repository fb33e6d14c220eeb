"""Names crops as the cards of one taught deck: by its faces, and by the namer where it knows the art."""

from collections.abc import Sequence

import cv2
import numpy as np

from scorer.cards import CODES, DECK, JOKERS
from scorer.vision.boxes import CROP_HEIGHT, CROP_WIDTH
from scorer.vision.finder import Boxes
from scorer.vision.fitting import SURE
from scorer.vision.namer import Namer, Naming
from scorer.vision.taught.faces import FACE_SIZE, UNVALUED_JOKER, DeckFile
from scorer.vision.taught.matching import UNRELATED, Matcher
from scorer.vision.taught.pieces import Cut, joined

_STEEPNESS = 9.0  # log odds for each unit of misfit
_WORST_FIT = 2.1
# Any picture fits some face a little. The right one stands out from the crowd, which starts at this rank.
_CROWD, _LEAST_LEAD = 6, 0.6
_STRANGER = 0.8  # the most confidence in a card that no face explains
_CAUTION = 8
_IS_JOKER = np.isin(CODES, JOKERS)


class TaughtDeck:
    def __init__(self, file: DeckFile, namer: Namer) -> None:
        pictures = file.pictures()
        self._matcher = Matcher(pictures)
        self._cards = [face.card for face in file.faces]
        self._trust = _trust_in(namer, pictures[: len(DECK)])

    def whole_cards(self, boxes: Boxes, cut: Cut) -> Boxes:
        return joined(boxes, cut, self._matcher)

    def chances(self, crops: np.ndarray, naming: Naming) -> np.ndarray:
        return weighed(self._matcher.misfits(crops), self._cards, naming.chances, self._trust)


def weighed(misfits: np.ndarray, cards: Sequence[str], named: np.ndarray, trust: float) -> np.ndarray:
    """Chances from the `misfits` of the faces of `cards`, and from the namer's own, which are `named`."""
    shows = np.array([np.isin(CODES, JOKERS if card == UNVALUED_JOKER else card) for card in cards])
    by_code = np.where(shows, misfits[..., None], UNRELATED).min(axis=1)
    best = by_code.min(axis=1, keepdims=True)
    crowd = np.sort(misfits, axis=1)[:, _CROWD, None]
    explained = 1 / (1 + np.exp(_STEEPNESS * (best - np.minimum(crowd - _LEAST_LEAD, _WORST_FIT))))
    names, no_card = named[:, :-1], named[:, -1:]
    # The less the faces explain, the more the namer says.
    say = np.maximum(0.6 * trust, (1 - explained) * (0.5 + 0.5 * trust))
    behind = np.minimum(by_code - best, 0.4 + 3 * explained)
    odds = np.exp(-_STEEPNESS * (0.3 + 0.7 * explained) * behind) * (names + 0.002) ** say
    # The same pattern from another maker fits badly, but best where the namer expects it.
    confirmed = (by_code == best) & (names > SURE) & ~_IS_JOKER & (trust > 0.5)
    confidence = np.where(confirmed.any(axis=1, keepdims=True), 1, _STRANGER)
    # A strip of plain colour may fit a face of another deck fairly well, so being sure takes a longer lead.
    certain = explained**_CAUTION
    total = np.minimum(certain + (1 - certain) * confidence, 1 - (1 - explained) * no_card)
    shares = odds / odds.sum(axis=1, keepdims=True) * total
    return np.hstack([shares, (1 - explained) * no_card])


def _trust_in(namer: Namer, faces: Sequence[np.ndarray]) -> float:
    """From 0 for art that the namer does not know, to 1 where it names even the halves of the cards."""
    half = FACE_SIZE[0] * 3 // 5
    parts = [face[:, :half] if number % 2 else face[:, -half:] for number, face in enumerate(faces)]
    crops = np.array(
        [cv2.resize(part, (CROP_WIDTH, CROP_HEIGHT), None, 0, 0, cv2.INTER_AREA) for part in parts]
    )
    right = namer.name(crops).chances.argmax(axis=1) == [CODES.index(code) for code in DECK]
    return float(np.clip((right.mean() - 0.6) / 0.3, 0, 1))
