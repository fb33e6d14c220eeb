"""Tidies what people type or paste, and keeps it from acting on a terminal."""

import re
import unicodedata

# Control characters, line and paragraph breaks, marks that turn the text's direction, and lone surrogates.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_EXCERPT_LENGTH = 60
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


def printable(text: str) -> str:
    """One line of `text`, with whatever a terminal would obey written out as an escape."""
    return UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def excerpt(text: str) -> str:
    """The printable start of `text`, to quote in a message."""
    return printable(text[:_EXCERPT_LENGTH]) + ("…" if len(text) > _EXCERPT_LENGTH else "")
