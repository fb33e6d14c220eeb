"""A deck's name is text that people type. It is never a path: files and addresses use its key."""

import hashlib
import re

from scorer.inputs.typed_text import folded, tidy_line
from scorer.limits import NAME_LENGTH
from scorer.problems import N_, Problem, Refusal


def tidy_name(text: str) -> str:
    name = tidy_line(text, NAME_LENGTH)
    if not name:
        template = N_("A deck's name needs 1 to {limit} characters, and no control characters.")
        raise Refusal(Problem("bad-deck-name", template, {"limit": NAME_LENGTH}))
    return name


def key_of(name: str) -> str:
    """The same for every spelling of a name: any letter case, spacing or Unicode form."""
    return hashlib.sha256(folded(tidy_line(name, NAME_LENGTH) or "").encode()).hexdigest()[:24]


def file_name_of(name: str) -> str:
    """What a download of the deck is called."""
    return "-".join(["deck", *re.findall(r"\w+", name)]) + ".json"
