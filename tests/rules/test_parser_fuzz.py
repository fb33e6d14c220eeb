"""Whatever comes in, the outcome is a result or a coded error that is safe to print."""

import json
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from scorer import Refusal, parse_card, receipt_text, score_round
from scorer.cards import CODES
from scorer.cards.parsing import split_cards
from scorer.cards.words import JOKER_NAMES, WORDS
from scorer.inputs.json_text import decode_json
from scorer.inputs.typed_text import UNPRINTABLE
from scorer.rules import HouseRules, Player, Round
from scorer.rules.round import ENDINGS, Answers, Counts
from scorer.translation import translator
from tests.rules.rounds import NAMES, dealt_rounds

KEYS = [key for model in (Round, Player, Counts, Answers) for key in model.model_fields]
any_text = st.text(st.characters(exclude_categories=()), max_size=12)
card_names = st.lists(
    st.sampled_from([*WORDS, *JOKER_NAMES, *CODES]) | st.sampled_from(" -,(){}") | any_text, max_size=6
).flatmap(lambda words: st.sampled_from(["".join(words), " ".join(words)]))
scalars = (
    st.none() | st.booleans() | st.integers(-1, 9) | st.integers() | st.floats() | any_text
    | st.sampled_from([*NAMES, *CODES[:4], *ENDINGS, "pi", "korean", "godori", "points", "{name}"])
)  # fmt: skip
values = st.recursive(
    scalars,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS) | any_text, inner, max_size=3)
    ),
    max_leaves=5,
)
keys = st.sampled_from(KEYS) | st.sampled_from(list(HouseRules.model_fields))


def outcome(read, data):
    try:
        return read(data)
    except Refusal as refusal:
        assert refusal.problems
        for language in ("en", "ko"):
            for error in json.loads(json.dumps(refusal.to_json(translator(language)), allow_nan=False))[
                "errors"
            ]:
                assert re.fullmatch("[a-z-]+", error["code"])
                assert error["message"] and not UNPRINTABLE.search(error["message"])
        return None


def check_round(data):
    if payout := outcome(score_round, data):
        assert payout.mode == "points" or sum(payout.totals.values()) == 0
        assert not UNPRINTABLE.search(receipt_text(payout).replace("\n", ""))


@settings(max_examples=300)
@given(card_names)
def test_any_card_name(name):
    assert outcome(parse_card, name) in (*CODES, None)
    for piece in outcome(split_cards, name) or ():
        assert outcome(parse_card, piece) in (*CODES, None)


@given(values)
def test_any_json_value_as_a_round(data):
    check_round(data)


@settings(max_examples=400)
@given(dealt_rounds, st.data())
def test_a_round_with_parts_replaced(round, data):
    parts = [round, round["rules"], *round["players"]]
    for _ in range(data.draw(st.integers(1, 3))):
        part = data.draw(st.sampled_from(parts))
        part[data.draw(st.sampled_from(sorted(part)) | keys)] = data.draw(values)
    check_round(round)


@settings(max_examples=200)
@given(
    dealt_rounds,
    st.sampled_from(["utf-8", "utf-16"]),
    st.integers(0, 3000),
    st.integers(0, 4),
    st.binary(max_size=4),
)
def test_a_rounds_file_with_bytes_replaced(round, encoding, start, length, noise):
    data = json.dumps(round).encode(encoding)
    start %= len(data)
    check_round(outcome(decode_json, data[:start] + noise + data[start + length :]))
