"""Says which step of a round is due. A step that has nothing to ask is skipped."""

from typing import Literal

from scorer.app.calls import calls_due
from scorer.app.draft import Draft
from scorer.app.review import Review
from scorer.app.seating import table_waits

Step = Literal["cards", "table", "piles", "winner", "points", "calls", "questions", "result"]


def step_due(draft: Draft, review: Review) -> Step:
    if missing := step_missing(draft, review):
        return missing
    return "questions" if review.checks else "result"


def step_missing(draft: Draft, review: Review) -> Step | None:
    """Return the first step without which no amount may be shown. A doubt only marks the amount."""
    given = [seat for seat in draft.playing if draft.seats[seat].pile.given]
    if draft.uses_piles and undecided_photo(draft):
        return "questions"
    if table_waits(draft, review):
        return "table"
    if draft.uses_piles and draft.winner is None and len(given) < len(draft.playing):
        return "piles" if given else "cards"
    if draft.has_winner and draft.winner is None:
        return "winner"
    if draft.typed and (draft.points is None or not draft.calls_asked):
        return "points"
    if draft.uses_piles and draft.winner not in given:
        return "piles"
    # A camera cannot see a Go or a shake.
    if draft.uses_piles and calls_due(draft):
        return "calls"
    return None if review.payout else "questions"


def undecided_photo(draft: Draft) -> tuple[int, str] | None:
    """Return the seat and the id of the first photo that may be a retake, or more of its pile."""
    return next(
        ((seat, each) for seat in draft.playing for each in draft.seats[seat].pile.maybe_retakes), None
    )
