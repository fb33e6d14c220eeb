"""Tidies what people type or paste: names, notes and keywords."""

import unicodedata

from scorer.terminal import UNPRINTABLE

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\ufeff"))  # these come along with pasted text
_LONGEST_TEXT = 500  # normalising a long run of accents takes quadratic time
_LETTERS_A_CHARACTER = 5  # room for Hangul that was taken apart, and for stray spaces


def folded(text: str) -> str:
    """The same for every letter case and Unicode form. A text too long to be a name stays as it is."""
    return unicodedata.normalize("NFKC", text).casefold() if len(text) <= _LONGEST_TEXT else text


def tidy_line(text: str, most: int) -> str | None:
    """With single spaces and composed letters. None if it is over `most` characters, or not printable."""
    if len(text) > max(_LONGEST_TEXT, most * _LETTERS_A_CHARACTER):
        return None
    line = unicodedata.normalize("NFC", " ".join(text.translate(_INVISIBLE).split()))
    return line if len(line) <= most and not UNPRINTABLE.search(line) else None
