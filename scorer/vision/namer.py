"""Names straightened crops of cards."""

from dataclasses import dataclass

import numpy as np

from scorer.cards import CODES
from scorer.vision.seams import Network

NOT_A_CARD = "none"  # a back, a chip, the table, or a box across two cards
CLASSES = (*CODES, NOT_A_CARD)
_BATCH = 32  # bounds the memory that the runtime keeps


@dataclass(frozen=True)
class Naming:
    """One row for each crop: its chance of being each of `CLASSES`, and the network's features.

    Features change with the model, so they are never stored.
    """

    chances: np.ndarray
    features: np.ndarray


class Namer:
    def __init__(self, network: Network) -> None:
        self._network = network

    def name(self, crops: np.ndarray) -> Naming:
        """`crops` holds one or more pictures from `boxes.straighten`, either way up."""
        parts = [self._network.run(crops[start : start + _BATCH]) for start in range(0, len(crops), _BATCH)]
        logits, features = (np.concatenate(outputs) for outputs in zip(*parts, strict=True))
        weights = np.exp(logits - logits.max(axis=1, keepdims=True))
        return Naming(weights / weights.sum(axis=1, keepdims=True), features)
