"""What every post to a round has in common."""

import re
from collections.abc import Callable

from flask import after_this_request, redirect, request
from werkzeug.wrappers import Response

from scorer.rules.house import DEFAULT_PRESET
from scorer.web.scoring import store
from scorer.web.scoring.hooks import LAST_ROUND_COOKIE
from scorer.web.scoring.sitting import Sitting, editing

_WITHIN_THE_ROUND = re.compile(r"(/[\w-][\w.-]*)*(#[\w-]+)?", re.ASCII)


def post_key() -> str | None:
    return request.headers.get("Idempotency-Key", "")[:100] or None


def apply_post(draft_id: str, edit: Callable[[Sitting], None]) -> Response:
    """Edit the draft, once for each key, and go to the page that the button's `then` names, or stay."""
    with editing(draft_id) as sitting:
        if not sitting.draft.is_repeat(post_key()):
            edit(sitting)
    remember_round(sitting)
    then = request.form.get("then")
    return redirect(
        sitting.url + then if then is not None and _WITHIN_THE_ROUND.fullmatch(then) else request.path, 303
    )


def remember_round(sitting: Sitting) -> None:
    """Lets the start page lead back to it. A game does that for its own rounds."""
    draft = sitting.draft
    # A sample counts once house rules were chosen in it, so that the first real round has them.
    if draft.game or (draft.sample and draft.rules == DEFAULT_PRESET):
        return

    @after_this_request
    def set_cookie(response: Response) -> Response:
        seconds = store.DAYS_KEPT * 24 * 3600
        response.set_cookie(LAST_ROUND_COOKIE, sitting.id, max_age=seconds, samesite="Lax", httponly=True)
        return response
