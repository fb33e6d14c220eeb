"""Short ways to write rounds, and random ones dealt from a real deck."""

import pytest
from hypothesis import strategies as st

from scorer import Refusal, score_round
from scorer.cards import DECK, JOKERS
from scorer.rules.presets import RULES

NAMES = ("North", "South", "West")
PLAIN_PI = [code for code in DECK if code.endswith("-pi")]
THREE_GWANG = ["1-gwang", "3-gwang", "8-gwang"]
FOUR_GWANG = [*THREE_GWANG, "11-gwang"]
GODORI = ["2-yul", "4-yul", "8-yul"]
HONGDAN = ["1-tti", "2-tti", "3-tti"]
SEVEN_POINTS = [*GODORI, "5-yul", "6-yul", "7-yul"]
SEVEN_YUL = [*SEVEN_POINTS, "10-yul"]


def pi(count):
    """Plain pi for the winner."""
    return PLAIN_PI[:count]


def other_pi(count):
    """Plain pi for a loser, from the other end of the deck."""
    return PLAIN_PI[len(PLAIN_PI) - count :]


def round_of(*players, **fields):
    """North wins. Each player is a list of cards, a dictionary of fields, or None for no pile."""
    entries = [{"cards": each} if isinstance(each, list) else each or {} for each in players]
    return {
        "winner": "North",
        "players": [{"name": name, **entry} for name, entry in zip(NAMES, entries, strict=False)],
        **fields,
    }


def totals(*players, **fields):
    return tuple(score_round(round_of(*players, **fields)).totals.values())


def problems(round):
    with pytest.raises(Refusal) as refused:
        score_round(round)
    return refused.value.problems


def codes(round):
    return sorted(problem.code for problem in problems(round))


GUIDE_56 = round_of([*FOUR_GWANG, *pi(12)], {"cards": [], "go": 1})


def _values(rule):
    schema = rule.accepts.schema
    if "minimum" in schema:
        return range(max(1, schema["minimum"]), 9)
    return schema.get("enum", (True, False))


def deal(random):
    """Any house rules, and piles that favour the winner so that hands and baks are common."""
    names = NAMES[: random.choice((2, 3))]
    players = [{"name": name, "cards": [], "go": random.choice((0, 0, 1, 2, 3, 5))} for name in names]
    for kind in ("gwang", "yul", "tti", "pi", "2", "3"):
        weights = [random.choice((1, 4, 12)), *(random.choice((0, 1, 2)) for _ in names[1:]), 1]
        for card in (code for code in (*DECK, *JOKERS) if code.endswith(kind)):
            [owner] = random.choices([*players, {"cards": []}], weights)
            owner["cards"].append(card)
    if random.random() < 0.1:
        players[-1]["cards"] = []
    players[0] |= {"shakes": random.randrange(3), "bombs": random.randrange(3)}
    calls = [player["name"] for player in players for _ in range(player["go"])]
    rules = {key: random.choice(_values(rule)) for key, rule in RULES.items()}
    rules |= {
        "share_cap": random.choice((0, 0, 0, 30, 500)),
        "round_cap": random.choice((0, 0, 0, 40, 900)),
        "dokbak": True,
    }
    round = {
        "rules": rules,
        "mode": random.choice(("chips", "chips", "points")),
        "chips_per_point": random.choice((1, 100)),
        "ending": random.choice(("stop",) * 8 + ("president", "three-ppeok")),
        "winner": "North",
        "nagari": random.choice((0, 0, 1, 4)),
        "multiplier": random.choice((1, 1, 1, 3)),
        "go_order": random.sample(calls, len(calls)),
        "players": players,
    }
    if len(names) == 3 and round["mode"] == "chips" and random.random() < 0.2:
        round["dokbak"] = random.choice(names[1:])
    return round


dealt_rounds = st.randoms(use_true_random=True).map(deal)
