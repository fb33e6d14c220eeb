"""The guided page that teaches a deck: lay it out, photograph it, check it, name it."""

import contextlib

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from scorer import limits
from scorer.cards import DECK
from scorer.problems import N_, Problem, Refusal
from scorer.vision.photo import jpeg_of
from scorer.vision.taught.faces import DeckFile
from scorer.vision.taught.layout import ROWS
from scorer.vision.taught.lesson import Lesson
from scorer.vision.taught.names import key_of
from scorer.web import lessons
from scorer.web.decks import shelf
from scorer.web.game import ledger
from scorer.web.scoring.sitting import editing
from scorer.web.statuses import status_of

blueprint = Blueprint("teaching", __name__, url_prefix="/decks/teach")

_UNANSWERED = N_("Say for each question whether to go by the pictures or by the places.")
_WOULD_REPLACE = N_(
    "There is a deck named “{name}” already. Choose another name, or tick the box to replace it."
)


@blueprint.get("")
def start() -> str:
    return _page(_new_attempt())


@blueprint.post("")
def first_photos() -> Response:
    attempt = _new_attempt()
    lessons.hold(attempt)
    return more_photos(attempt.id)


@blueprint.get("/<attempt_id>")
def show(attempt_id: str) -> ResponseReturnValue:
    attempt = lessons.held(attempt_id)
    return redirect(attempt.saved_url, 303) if attempt.saved_url else _page(attempt)


@blueprint.post("/<attempt_id>/photos")
def more_photos(attempt_id: str) -> Response:
    lessons.held(attempt_id).add([file for file in request.files.getlist("photo") if file.filename])
    return redirect(url_for(".show", attempt_id=attempt_id), 303)


@blueprint.post("/<attempt_id>")
def save(attempt_id: str) -> ResponseReturnValue:
    attempt = lessons.held(attempt_id)
    if not attempt.saved_url:
        try:
            deck = _answered(attempt.lesson)
            shelf().save(deck)
        except Refusal as refusal:
            return _page(attempt, refusal.problems), status_of(refusal)
        used = attempt.round if attempt.round and _use_in_round(attempt.round, deck.name) else None
        attempt.saved_url = url_for("decks.show", key=key_of(deck.name), learnt=1, round=used)
        attempt.lesson = Lesson()
    return redirect(attempt.saved_url, 303)


@blueprint.get("/<attempt_id>/faces/<int:number>.jpg")
def face(attempt_id: str, number: int) -> Response:
    cards = lessons.held(attempt_id).lesson.cards
    return Response(jpeg_of(cards[number].face), mimetype="image/jpeg") if number < len(cards) else abort(404)


@blueprint.get("/<attempt_id>/marked/<int:number>.jpg")
def marked(attempt_id: str, number: int) -> Response:
    pictures = lessons.held(attempt_id).marked
    return Response(pictures[number], mimetype="image/jpeg") if number < len(pictures) else abort(404)


def _new_attempt() -> lessons.Attempt:
    return lessons.Attempt(request.args.get("name", "")[: limits.NAME_LENGTH], request.args.get("round"))


def _page(attempt: lessons.Attempt, problems: tuple[Problem, ...] = ()) -> str:
    lesson = attempt.lesson
    return render_template(
        "teach/check.html" if lesson.complete else "teach/photograph.html",
        attempt=attempt,
        lesson=lesson,
        problems=problems,
        codes=DECK,
        rows=ROWS,
        name_length=limits.NAME_LENGTH,
    )


def _answered(lesson: Lesson) -> DeckFile:
    form, swaps = request.form, lesson.swaps()
    answers = [form.get(f"swap-{number}") for number in range(len(swaps))]
    if set(answers) - {"fix", "keep"}:
        raise Refusal(Problem("cards-swapped", _UNANSWERED))
    mended = [swap for swap, answer in zip(swaps, answers, strict=True) if answer == "fix"]
    jokers = [form.get(f"joker-{number}", code) for number, code in enumerate(lesson.jokers_by_place())]
    deck = lesson.deck(form.get("name", ""), mended, jokers)
    if (earlier := shelf().entry(key_of(deck.name))) and "replace" not in form:
        raise Refusal(Problem("deck-name-taken", _WOULD_REPLACE, {"name": earlier.name}))
    return deck


def _use_in_round(draft_id: str, name: str) -> bool:
    """The deck is saved whatever has become of the round meanwhile."""
    with contextlib.suppress(Refusal, HTTPException), editing(draft_id) as sitting:
        sitting.draft.deck = name
        if sitting.draft.game:
            ledger().set_deck(sitting.draft.game.game, name)
        return True
    return False
