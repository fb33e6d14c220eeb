"""From a name that somebody typed to a card's code, or to the reason why there is none."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from scorer.cards import CODES, COPIES, month_of
from scorer.cards.words import JOKER_NAMES, WORDS, Word, month_cards
from scorer.inputs.typed_text import excerpt
from scorer.problems import N_, Problem, Refusal

_LONGEST_NAME = 48
_MOST_WORDS_IN_A_NAME = 5
_MOST_SUGGESTIONS = 5
_LONGEST_WORD = max(map(len, WORDS))
_PAULOWNIA, _RAIN = month_cards(11), month_cards(12)
_JAPANESE_MONTHS = {Word("month", _PAULOWNIA): _RAIN, Word("month", _RAIN): _PAULOWNIA}
_PUNCTUATION = re.compile(r"[\s\-_.:'’()\u2010-\u2015\u2212\u200b\ufeff]+")
_BETWEEN_CARDS = re.compile(r"[,;、/|+·\r\n]")

_UNKNOWN = N_("“{name}” is not a card. Name a month and a kind, such as 8-gwang or 3-pi.")
_MISSPELT = N_("“{name}” is not a card. Did you mean {likely}?")
_AMBIGUOUS = N_("“{name}” could be more than one card: {likely}. Say which.")
_COUNT_OR_MONTH = N_("“{name}” could be a card or a count. Write {likely} for the card, or give counts.")
_IMPOSSIBLE = N_("The deck has no “{name}”. Did you mean {likely}?")
_JAPANESE = N_(
    "The deck has no “{name}”: in Korean order 11 is paulownia and 12 is rain, and a Japanese deck swaps "
    "the two. Did you mean {likely}? Check the other cards of 11 and 12 too."
)
_RUN_TOGETHER = N_("“{name}” can be read in more than one way. Put commas between the cards.")
_NOT_TEXT = N_("A card's name must be text, such as 8-gwang, not {type}.")


def parse_card(name: str) -> str:
    """The code of the one card that `name` stands for."""
    if not isinstance(name, str):
        raise Refusal(Problem("unknown-card", _NOT_TEXT, {"type": type(name).__name__}))
    if name in COPIES:
        return name
    if card := _card_named(name):
        return card
    raise Refusal(_why_not(name))


def split_cards(text: str) -> list[str]:
    """Cut a pile that was typed as one string into names, which may still be wrong."""
    pieces = _BETWEEN_CARDS.split(unicodedata.normalize("NFKC", text))
    return [name for piece in pieces if piece.strip() for name in _split_at_spaces(piece.strip())]


def _split_at_spaces(piece: str) -> list[str]:
    tokens = piece.split()
    if all(token in COPIES for token in tokens):
        return tokens
    # "11 gwang rain man" is one card under its Japanese number, and must not pass as two cards.
    if "(" in piece or _card_named(piece) or _in_japanese_order(_words(piece)):
        return [piece]
    # Two ways to read each start of the piece are enough to tell that it is ambiguous.
    ways: list[set[tuple[str, ...]]] = [{()}]
    for end in range(1, len(tokens) + 1):
        found = {
            (*way, card)
            for start in range(max(0, end - _MOST_WORDS_IN_A_NAME), end)
            if ways[start] and (card := _card_named(" ".join(tokens[start:end])))
            for way in ways[start]
        }
        ways.append(set(sorted(found)[:2]))
    if len(ways[-1]) > 1:
        raise Refusal(Problem("ambiguous-card", _RUN_TOGETHER, {"name": excerpt(piece)}))
    return list(ways[-1].pop() if ways[-1] else _likeliest_names(tokens))


def _likeliest_names(tokens: list[str]) -> Iterator[str]:
    """Cut a piece that holds a wrong name, so that the refusal quotes that name alone."""
    while tokens:
        length = _name_length(tokens, _card_named)
        if not length:
            later = range(1, _MOST_WORDS_IN_A_NAME)
            next_card = next((at for at in later if _name_length(tokens[at:], _card_named)), len(tokens))
            length = _name_length(tokens[:next_card], _words) or 1
        yield " ".join(tokens[:length])
        tokens = tokens[length:]


def _name_length(tokens: list[str], understood: Callable[[str], object]) -> int:
    lengths = range(min(len(tokens), _MOST_WORDS_IN_A_NAME), 0, -1)
    return next((length for length in lengths if understood(" ".join(tokens[:length]))), 0)


def _squashed(name: str) -> str:
    """Without case, spaces or punctuation. A gap between digits stays, so that "1 1" is not 11."""
    spaced = _PUNCTUATION.sub(" ", unicodedata.normalize("NFKC", name).casefold())
    return re.sub(r"(?<!\d) | (?!\d)", "", spaced)


def _words(name: str) -> tuple[Word, ...]:
    """The words of a name, each in another role. Empty if it is not made of such words."""
    if len(name) > _LONGEST_NAME:
        return ()
    return _take_words(_squashed(name), ())


def _take_words(rest: str, taken: tuple[Word, ...]) -> tuple[Word, ...]:
    if not rest:
        return taken
    for end in range(min(len(rest), _LONGEST_WORD), 0, -1):
        word = WORDS.get(rest[:end])
        if word is None or (end < len(rest) and rest[end - 1 : end + 1].isdigit()):
            continue
        if any(other.role == word.role for other in taken):
            continue
        if words := _take_words(rest[end:], (*taken, word)):
            return words
    return ()


def _fitting(words: tuple[Word, ...]) -> frozenset[str]:
    # Rain has no plain pi, so where the plant itself is named, its "pi" is the ssangpi.
    if WORDS["rain"] in words:
        words = tuple(WORDS["ssangpi"] if word == WORDS["pi"] else word for word in words)
    return frozenset.intersection(*(word.cards for word in words)) if words else frozenset()


def _card_named(name: str) -> str | None:
    name = " ".join(name.split())
    return _look_up(name) if len(name) <= _LONGEST_NAME else None


@lru_cache(maxsize=1024)
def _look_up(name: str) -> str | None:
    if joker := JOKER_NAMES.get(re.sub(r"(?<=\d)(pi|피)$", "", _squashed(name))):
        return joker
    words = _words(name)
    cards = _fitting(words)
    return min(cards) if len(cards) == 1 and not _like_a_count(name, words) else None


def _like_a_count(name: str, words: tuple[Word, ...]) -> bool:
    """People say "pi 5" for five pi."""
    return [word.role for word in words] == ["kind", "month"] and _squashed(name)[-1].isdigit()


def _in_japanese_order(words: tuple[Word, ...]) -> frozenset[str]:
    """The cards that a name fits only when months 11 and 12 are swapped."""
    if _fitting(words):
        return frozenset()
    return _fitting(tuple(Word(word.role, _JAPANESE_MONTHS.get(word, word.cards)) for word in words))


def _why_not(name: str) -> Problem:
    words = _words(" ".join(name.split()))
    if cards := _fitting(words):
        template = _COUNT_OR_MONTH if _like_a_count(name, words) else _AMBIGUOUS
        return _problem("ambiguous-card", template, name, cards)
    if cards := _in_japanese_order(words):
        also = {"12-ssangpi"} if cards == {"11-pi"} else set()  # "12-pi" may be rain's only pi as well
        return _problem("unknown-card", _JAPANESE, name, cards | also)
    if words:
        return _problem("unknown-card", _IMPOSSIBLE, name, min(words, key=lambda word: len(word.cards)).cards)
    likely = _spelt_alike(name)
    return _problem("unknown-card", _MISSPELT if likely else _UNKNOWN, name, likely)


@lru_cache(maxsize=1)
def _usual_names() -> dict[str, str]:
    names = dict(JOKER_NAMES)
    kinds = [spelling for spelling, word in WORDS.items() if word.role == "kind"]
    for spelling, word in WORDS.items():
        if len(word.cards) == 1:
            names[spelling] = min(word.cards)
        elif word.role in ("month", "plant"):
            names |= {spelling + kind: code for kind in kinds for code in word.cards & WORDS[kind].cards}
    return {unicodedata.normalize("NFD", name): code for name, code in names.items()}


def _spelt_alike(name: str) -> list[str]:
    # Hangul is compared letter by letter, since one wrong key changes a whole syllable.
    typed = unicodedata.normalize("NFD", _squashed(name[:_LONGEST_NAME]))
    names = _usual_names()
    candidates = [known for known in names if known[:1] == typed[:1]]
    close = difflib.get_close_matches(typed, candidates, n=5, cutoff=0.7)
    likeness = [difflib.SequenceMatcher(None, match, typed).ratio() for match in close]
    likely = [
        names[match] for match, ratio in zip(close, likeness, strict=True) if ratio > likeness[0] - 0.05
    ]
    number = re.match(r"\d+", typed)
    in_month = [code for code in likely if number and month_of(code) == int(number[0])]
    return in_month or likely


def _problem(code: str, template: str, name: str, cards: Iterable[str]) -> Problem:
    likely = sorted(set(cards), key=CODES.index)
    listed = ", ".join(likely[:_MOST_SUGGESTIONS]) + (", …" if len(likely) > _MOST_SUGGESTIONS else "")
    return Problem(code, template, {"name": excerpt(name), "likely": listed}, {"suggestions": likely})
