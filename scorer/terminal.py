"""Keeps what users typed from acting on a terminal."""

import re

# Control characters, line and paragraph breaks, marks that turn the text's direction, and lone surrogates.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_EXCERPT_LENGTH = 60


def printable(text: str) -> str:
    """One line of `text`, with whatever a terminal would obey written out as an escape."""
    return UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def excerpt(text: str) -> str:
    """The printable start of `text`, to quote in a message."""
    return printable(text[:_EXCERPT_LENGTH]) + ("…" if len(text) > _EXCERPT_LENGTH else "")
