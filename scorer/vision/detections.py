"""What a photo was read as. Nothing outside `vision` needs more than these records."""

from dataclasses import dataclass
from typing import Any

from scorer.problems import N_, Problem, Translate

Corners = tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class Alternative:
    card: str
    confidence: float


@dataclass(frozen=True)
class FoundCard:
    """`corners` outline the showing part, in pixels of the photo as a person sees it."""

    card: str
    confidence: float
    sure: bool
    corners: Corners
    alternatives: tuple[Alternative, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "card": self.card,
            "confidence": round(self.confidence, 4),
            "sure": self.sure,
            "corners": [[round(x), round(y)] for x, y in self.corners],
            "alternatives": [
                {"card": other.card, "confidence": round(other.confidence, 4)} for other in self.alternatives
            ],
        }


@dataclass(frozen=True)
class Detection:
    """A warning about one place in the photo has `corners` among its details."""

    photo: str
    width: int
    height: int
    cards: tuple[FoundCard, ...]
    warnings: tuple[Problem, ...] = ()

    def to_json(self, translate: Translate = N_) -> dict[str, Any]:
        return {
            "photo": self.photo,
            "width": self.width,
            "height": self.height,
            "cards": [card.to_json() for card in self.cards],
            "warnings": [warning.to_json(translate) for warning in self.warnings],
        }
