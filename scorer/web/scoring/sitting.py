"""A draft as one request sees it, with its game's table and its players' names and cards."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from flask import abort, redirect, url_for

from scorer.problems import N_, Problem, Refusal
from scorer.rules import HouseRules, parse_rules
from scorer.web.scoring import store
from scorer.web.scoring.draft import Draft
from scorer.web.scoring.games import sit_at_table
from scorer.web.scoring.holdings import Holding, holdings


def fingerprint(*values: Any) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:16]


class Sitting:
    def __init__(self, draft_id: str, draft: Draft) -> None:
        self.id = draft_id
        self.draft = draft
        self.table = sit_at_table(draft)
        self.url = url_for("scoring.screen", draft_id=draft_id)

    @cached_property
    def names(self) -> list[str]:
        return self.draft.names()

    @cached_property
    def rules(self) -> HouseRules:
        return parse_rules(self.draft.rules)

    @cached_property
    def holdings(self) -> dict[int, Holding]:
        return holdings(self.draft)

    @property
    def pulse(self) -> str:
        """Changes whenever an open page should be fetched again."""
        return fingerprint(self.draft.revision, self.table and vars(self.table) | {"title": None})

    def check_playing(self, seat: int) -> None:
        if seat not in self.draft.playing:
            raise Refusal(Problem("unknown-seat", N_("That player is not in this round.")))


def _still_open(draft_id: str, draft: Draft) -> Sitting:
    """Every page of a round that was saved to its game leads to the game."""
    if draft.saved_url:
        abort(redirect(draft.saved_url, 303))
    return Sitting(draft_id, draft)


def viewing(draft_id: str, seat: int | None = None) -> Sitting:
    sitting = _still_open(draft_id, store.load(draft_id))
    if seat is not None:
        sitting.check_playing(seat)
    return sitting


@contextmanager
def editing(draft_id: str) -> Iterator[Sitting]:
    with store.editing(draft_id) as draft:
        yield _still_open(draft_id, draft)
