"""A deck's name is text that people type. It is never a path: files and addresses use its key."""

import hashlib
import re
import unicodedata

from scorer.limits import NAME_LENGTH
from scorer.problems import N_, Problem, Refusal
from scorer.terminal import UNPRINTABLE

_LONGEST_SPELLING = 10 * NAME_LENGTH


def tidy_name(text: str) -> str:
    name = _tidied(text)
    if not name or len(name) > NAME_LENGTH or UNPRINTABLE.search(name):
        template = N_("A deck's name needs 1 to {limit} characters, and no control characters.")
        raise Refusal(Problem("bad-deck-name", template, {"limit": NAME_LENGTH}))
    return name


def key_of(name: str) -> str:
    """The same for every spelling of a name: any letter case, spacing or Unicode form."""
    folded = unicodedata.normalize("NFKC", _tidied(name)).casefold()
    return hashlib.sha256(folded.encode(errors="replace")).hexdigest()[:24]


def file_name_of(name: str) -> str:
    """What a download of the deck is called."""
    return "-".join(["deck", *re.findall(r"\w+", name)]) + ".json"


def _tidied(text: str) -> str:
    if len(text) > _LONGEST_SPELLING:  # normalising a long run of accents takes minutes
        return ""
    visible = text.replace("\u200b", "").replace("\ufeff", "")
    return " ".join(unicodedata.normalize("NFC", visible).split())
