"""The taught decks: list, look at, use, rename, delete, export and import."""

import io
from typing import Any

from flask import Blueprint, abort, current_app, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from scorer import limits
from scorer.game_decks import delete_deck, rename_deck
from scorer.problems import N_, Problem, Refusal
from scorer.vision.taught.faces import joker_values
from scorer.vision.taught.names import file_name_of, key_of
from scorer.vision.taught.shelf import Entry
from scorer.web.context import services
from scorer.web.decks import deck_names, shelf
from scorer.web.language import gettext
from scorer.web.openapi import describe
from scorer.web.scoring.hooks import new_round
from scorer.web.scoring.sitting import editing
from scorer.web.statuses import status_of

blueprint = Blueprint("decks", __name__)
blueprint.add_app_template_global(deck_names)
blueprint.add_app_template_filter(joker_values)

_GONE = N_("This deck was renamed or deleted.")
_NO_FILE = N_("Choose a deck's file first.")


@blueprint.get("/api/decks")
@describe(answer="The decks, each with its name and its jokers.")
def listing() -> dict[str, Any]:
    """List the taught decks."""
    return {"decks": [entry.to_json(gettext) for entry in shelf().entries()]}


@blueprint.get("/decks")
def index() -> str:
    return _index_page()


@blueprint.post("/decks")
def take_in() -> ResponseReturnValue:
    request.max_content_length = limits.DECK_BYTES
    try:
        if not (file := request.files.get("deck")):
            raise Refusal(Problem("deck-missing", _NO_FILE))
        with services().photos.turn():
            deck = shelf().take_in(file.read(), request.form.get("name"))
    except Refusal as refusal:
        return _index_page(refusal.problems), status_of(refusal)
    return _to_deck(deck.name)


@blueprint.get("/decks/<key>")
def show(key: str) -> str:
    return _deck_page(_entry(key))


@blueprint.post("/decks/<key>")
def rename(key: str) -> ResponseReturnValue:
    entry = _entry(key)
    try:
        return _to_deck(rename_deck(current_app.config["DATA_DIR"], entry.name, request.form.get("name", "")))
    except Refusal as refusal:
        return _deck_page(entry, refusal.problems), status_of(refusal)


@blueprint.post("/decks/<key>/delete")
def delete(key: str) -> Response:
    if entry := shelf().entry(key):
        delete_deck(current_app.config["DATA_DIR"], entry.name)
    return redirect(url_for(".index"), 303)


@blueprint.post("/decks/<key>/round")
def score_a_round(key: str) -> Response:
    name = _entry(key).name
    with editing(new_round()) as sitting:
        sitting.draft.deck = name
    return redirect(sitting.url, 303)


@blueprint.get("/decks/<key>/export")
def export(key: str) -> Response:
    deck = shelf().load(_entry(key).name)
    return send_file(io.BytesIO(deck.to_bytes()), "application/json", True, file_name_of(deck.name))


@blueprint.get("/decks/<key>/faces/<int:number>.jpg")
def face(key: str, number: int) -> Response:
    faces = shelf().load(_entry(key).name).faces
    return Response(faces[number].jpeg, mimetype="image/jpeg") if number < len(faces) else abort(404)


def _entry(key: str) -> Entry:
    if entry := shelf().entry(key):
        return entry
    raise Refusal(Problem("unknown-deck", _GONE))


def _to_deck(name: str) -> Response:
    return redirect(url_for(".show", key=key_of(name)), 303)


def _index_page(problems: tuple[Problem, ...] = ()) -> str:
    entries = shelf().entries()
    return render_template(
        "teach/decks.html", entries=entries, problems=problems, name_length=limits.NAME_LENGTH
    )


def _deck_page(entry: Entry, problems: tuple[Problem, ...] = ()) -> str:
    faces = () if entry.problems else shelf().load(entry.name).faces
    return render_template(
        "teach/deck.html", entry=entry, faces=faces, problems=problems, name_length=limits.NAME_LENGTH
    )
