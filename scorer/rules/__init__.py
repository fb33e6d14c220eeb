"""The rules of Go-Stop. Nothing here touches a file, a clock or a photo."""

from scorer.rules.asking import Question, questions
from scorer.rules.doubts import Doubt, Stake, stakes
from scorer.rules.engine import score_round
from scorer.rules.go_or_stop import Outlook, outlook
from scorer.rules.hands import Tally, count_pile, describe_hands
from scorer.rules.house import HouseRules
from scorer.rules.parsing import parse_round
from scorer.rules.payout import Line, Payment, Payout
from scorer.rules.piles import hand_points
from scorer.rules.presets import PRESETS, describe_rules, parse_rules
from scorer.rules.receipt import receipt_text
from scorer.rules.round import Player, Round

__all__ = [
    "PRESETS",
    "Doubt",
    "HouseRules",
    "Line",
    "Outlook",
    "Payment",
    "Payout",
    "Player",
    "Question",
    "Round",
    "Stake",
    "Tally",
    "count_pile",
    "describe_hands",
    "describe_rules",
    "hand_points",
    "outlook",
    "parse_round",
    "parse_rules",
    "questions",
    "receipt_text",
    "score_round",
    "stakes",
]
