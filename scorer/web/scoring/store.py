"""Keeps drafts as small files, so that a round outlasts the page, the phone and a restart."""

import os
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from flask import current_app
from pydantic import ValidationError

from scorer.files import replace_file
from scorer.problems import N_, Problem, Refusal
from scorer.web.scoring.draft import Draft, new_id

DAYS_KEPT = 14
MOST_KEPT = 5_000

_ID = re.compile(r"[0-9a-f]{32}")
_LOCKS = [threading.RLock() for _ in range(64)]


def load(draft_id: str) -> Draft:
    try:
        with _lock(draft_id):  # Windows cannot replace a file that is being read
            return Draft.model_validate_json(_path(draft_id).read_bytes())
    except FileNotFoundError:
        raise _unknown() from None
    except (OSError, ValidationError) as error:
        template = N_("This round's file is damaged, or from a newer scorer. Enter the round again.")
        raise Refusal(Problem("unreadable-draft", template)) from error


def create(draft: Draft, draft_id: str | None = None) -> str:
    """Store a new draft. Where `draft_id` already has one that can be read, that one stays."""
    draft_id = draft_id or new_id()
    with _lock(draft_id):
        try:
            load(draft_id)
        except Refusal:
            _forget_oldest()
            _write(draft_id, draft)
    return draft_id


@contextmanager
def editing(draft_id: str) -> Iterator[Draft]:
    """One editor at a time. Nothing is stored if the block raises."""
    with _lock(draft_id):
        draft = load(draft_id)
        before = draft.model_copy(deep=True)
        yield draft
        if draft != before:
            draft.revision += 1
            _write(draft_id, draft)


def _lock(draft_id: str) -> threading.RLock:
    return _LOCKS[hash(draft_id) % len(_LOCKS)]


def _folder() -> Path:
    return Path(current_app.config["DATA_DIR"]) / "drafts"


def _path(draft_id: str) -> Path:
    if not _ID.fullmatch(draft_id):
        raise _unknown()
    return _folder() / f"{draft_id}.json"


def _unknown() -> Refusal:
    template = N_("There is no round at this address. Rounds outside a game are kept for {days} days.")
    return Refusal(Problem("unknown-draft", template, {"days": DAYS_KEPT}))


def _write(draft_id: str, draft: Draft) -> None:
    path = _path(draft_id)
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)  # a game's draft holds the game's link
        replace_file(path, draft.model_dump_json().encode())
    except OSError as error:
        template = N_("The change could not be kept: {reason}. Check the computer's disk, then try again.")
        raise Refusal(Problem("draft-not-saved", template, {"reason": error.strerror})) from error


def _forget_oldest() -> None:
    with suppress(OSError), os.scandir(_folder()) as files:  # tidying never stands in a round's way
        newest_first = sorted(((file.stat().st_mtime, file.path) for file in files), reverse=True)
        too_old = time.time() - DAYS_KEPT * 24 * 3600
        for rank, (changed, path) in enumerate(newest_first, 1):
            if rank >= MOST_KEPT or changed < too_old:
                os.remove(path)
