"""Games: their entries, the balances that follow from them, and settling up."""

from scorer.ledger.game import Game
from scorer.ledger.store import Ledger, Saved

__all__ = ["Game", "Ledger", "Saved"]
