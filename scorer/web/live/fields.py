"""Reads what a camera page posts beside its picture."""

from typing import Annotated, TypeVar

from flask import request
from pydantic import Field, TypeAdapter, ValidationError

from scorer.app.rounds import OpenDraft
from scorer.problems import N_, Problem, Refusal
from scorer.vision.areas import Area

T = TypeVar("T")

_Fraction = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False)]
_AREAS: TypeAdapter[dict[int, Area]] = TypeAdapter(
    dict[int, tuple[_Fraction, _Fraction, _Fraction, _Fraction]]
)
_SECONDS: TypeAdapter[float] = TypeAdapter(Annotated[float, Field(ge=0, allow_inf_nan=False)])

_BAD_AREA = Problem("bad-area", N_("An area is not a box inside the picture. Draw it again."))
_BAD_TIME = Problem("bad-frame", N_("The frame came without its time. Load the page again."))


def posted_areas(sitting: OpenDraft) -> dict[int, Area]:
    """By seat. An area stays drawn while its player sits out, and is then passed over."""
    areas = _posted(_AREAS, request.form.get("areas", "{}"), _BAD_AREA)
    if any(left >= right or top >= bottom for left, top, right, bottom in areas.values()):
        raise Refusal(_BAD_AREA)
    return {seat: areas[seat] for seat in sitting.draft.playing if seat in areas}


def posted_time() -> float:
    """Seconds on the page's clock, which knows when the frame was taken."""
    return _posted(_SECONDS, request.form.get("at", ""), _BAD_TIME)


def _posted(shape: TypeAdapter[T], text: str, problem: Problem) -> T:
    try:
        return shape.validate_json(text)
    except ValidationError:
        raise Refusal(problem) from None
