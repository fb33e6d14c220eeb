"""What the other parts of the app may do with a round."""

import numpy as np
from flask import request

from scorer.problems import Refusal
from scorer.vision.detections import Detection
from scorer.web.scoring import pictures, store
from scorer.web.scoring.draft import Draft
from scorer.web.scoring.pile_edits import PileEditor
from scorer.web.scoring.sitting import editing

LAST_ROUND_COOKIE = "round"


def last_round() -> tuple[str, Draft] | None:
    """The round outside a game that this browser last worked on."""
    draft_id = request.cookies.get(LAST_ROUND_COOKIE, "")
    try:
        return draft_id, store.load(draft_id)
    except Refusal:
        return None


def new_round() -> str:
    """A blank round with this browser's last players and rules. Gives its draft's id."""
    last = last_round()
    return store.create(last[1].at_same_table() if last else Draft())


def add_reading(
    draft_id: str,
    seat: int,
    detection: Detection,
    pixels: np.ndarray,
    key: str | None = None,
    replace: bool = False,
    as_taken: bool = True,
) -> str:
    """Put a read picture into a pile, once for each `key`. Gives the URL at which to check it."""
    with editing(draft_id) as sitting:
        if not sitting.draft.is_repeat(key):
            shot = PileEditor(sitting, seat).add_photo(detection, replacing=replace)
            pictures.keep(shot.id, pixels, as_taken)
    return f"{sitting.url}#seat-{seat}"
