"""The game routes of the HTTP API. A game's id is its only credential."""

import shutil
from tempfile import SpooledTemporaryFile
from typing import Any

from flask import Blueprint, Response, jsonify, request

from scorer import limits
from scorer.inputs.fields import Record, validate
from scorer.ledger import Game, Saved
from scorer.ledger.archive import write_archive
from scorer.ledger.entries import Entry, Setup
from scorer.ledger.records import Version
from scorer.ledger.rounds import round_entry
from scorer.ledger.spreadsheet import game_csv
from scorer.ledger.store import pulse_of
from scorer.ledger.wording import Wording, local_time
from scorer.rules import Round
from scorer.web import api_schemas
from scorer.web.addresses import phone_url
from scorer.web.bodies import json_body, spooling
from scorer.web.clients import current_client
from scorer.web.context import services
from scorer.web.game import answers, game_url
from scorer.web.language import gettext
from scorer.web.openapi import describe

blueprint = Blueprint("games_api", __name__, url_prefix="/api/games")

_KEY = {"Idempotency-Key": "Any text that names this request. A repeat with the same key changes nothing."}


class Seen(Record):
    """`version` is the game's as you last read it. If the entry has changed since, the answer is 409."""

    version: Version


class Correction(Seen):
    """The entry as it should have been, whole, and the game's `version` as you last read it."""

    entry: Entry


class _UnreadCorrection(Seen):
    entry: Any  # the ledger reads it, as only the ledger knows the table


@blueprint.post("")
@describe(body=Setup, answer=api_schemas.StartedGame, status=201)
def start() -> tuple[Response, int]:
    """Start a game."""
    return _started(services().evenings.start(json_body(), current_client()))


@blueprint.get("/<game_id>")
@describe(answer=api_schemas.Game)
def show(game_id: str) -> Response:
    """Read a game."""
    return jsonify(answers.game_json(_wording(game_id)))


@blueprint.delete("/<game_id>")
@describe(answer=api_schemas.DeletedGame)
def delete(game_id: str) -> Response:
    """Delete a game. It can be restored until the host erases the deleted games."""
    services().ledger.set_deleted(game_id, True)
    return jsonify(id=game_id, deleted=True)


@blueprint.post("/<game_id>/restore")
@describe(answer=api_schemas.Game)
def restore(game_id: str) -> Response:
    """Bring a deleted game back."""
    services().ledger.set_deleted(game_id, False)
    return show(game_id)


@blueprint.get("/<game_id>/pulse")
@describe(answer=api_schemas.Pulse)
def pulse(game_id: str) -> Response:
    """Ask cheaply whether a game has changed."""
    return jsonify(pulse=pulse_of(services().ledger.game(game_id)))


@blueprint.post("/<game_id>/rounds")
@describe(body=Round, headers=_KEY, answer=api_schemas.SavedEntry, status=201)
def add_round(game_id: str) -> tuple[Response, int]:
    """Save a round. The game supplies its rules, mode, stake and carry."""
    return _saved(services().ledger.add(game_id, round_entry(json_body()), _key()))


@blueprint.post("/<game_id>/entries")
@describe(body=Entry, headers=_KEY, answer=api_schemas.SavedEntry, status=201)
def add_entry(game_id: str) -> tuple[Response, int]:
    """Add an entry of any kind: a side payment, a handover, a new name, new terms, the end."""
    return _saved(services().ledger.add(game_id, json_body(), _key()))


@blueprint.get("/<game_id>/entries/<int:number>")
@describe(answer=api_schemas.FullEntry)
def show_entry(game_id: str, number: int) -> Response:
    """Read one entry in full."""
    return jsonify(answers.full_entry_json(_wording(game_id), number))


@blueprint.put("/<game_id>/entries/<int:number>")
@describe(body=Correction, headers=_KEY, answer=api_schemas.SavedEntry)
def correct(game_id: str, number: int) -> tuple[Response, int]:
    """Correct an entry. What depended on it is worked out again."""
    asked = validate(_UnreadCorrection, json_body())
    saved = services().ledger.correct(game_id, number, asked.entry, asked.version, _key())
    services().kept_photos.follow_game(saved.game)
    return _saved(saved)


@blueprint.post("/<game_id>/entries/<int:number>/undo")
@describe(body=Seen, headers=_KEY, answer=api_schemas.SavedEntry)
def undo(game_id: str, number: int) -> tuple[Response, int]:
    """Undo an entry."""
    return _set_undone(game_id, number, True)


@blueprint.post("/<game_id>/entries/<int:number>/redo")
@describe(body=Seen, headers=_KEY, answer=api_schemas.SavedEntry)
def redo(game_id: str, number: int) -> tuple[Response, int]:
    """Restore an entry that was undone."""
    return _set_undone(game_id, number, False)


@blueprint.get("/<game_id>/history")
@describe(answer=api_schemas.History)
def history(game_id: str) -> Response:
    """Read every change that was made to a game."""
    wording = _wording(game_id)
    changes = services().ledger.history(game_id, until=wording.game.version)
    return jsonify(changes=[answers.change_json(wording, change) for change in changes])


@blueprint.post("/<game_id>/rematch")
@describe(answer=api_schemas.StartedGame, status=201)
def rematch(game_id: str) -> tuple[Response, int]:
    """Start a game with the same table and terms. Asking again gives the same game."""
    return _started(services().evenings.rematch(game_id, current_client()))


@blueprint.get("/<game_id>/export.csv")
@describe(answer="A row for each entry and a column for each player.", media_type="text/csv")
def export_csv(game_id: str) -> Response:
    """Export a game for a spreadsheet."""
    game = services().ledger.game(game_id)
    return _download(game, game_csv(game, gettext), "text/csv", "csv")


@blueprint.get("/<game_id>/export.json")
@describe(answer=api_schemas.ExportedGame)
def export_json(game_id: str) -> Response:
    """Export a game in the form that can be imported."""
    game = services().ledger.game(game_id)
    archive = write_archive(game, services().ledger.history(game_id, until=game.version))
    return _download(game, archive, "application/json", "json")


@blueprint.post("/import")
@describe(body=dict[str, Any], answer=api_schemas.StartedGame, status=201)
def import_game() -> tuple[Response, int]:
    """Import what export.json gave, as a new game with a link of its own."""
    request.max_content_length = limits.IMPORT_BYTES + 1  # a stream that reaches its limit is refused
    with SpooledTemporaryFile(limits.JSON_BYTES) as file:
        with spooling():
            shutil.copyfileobj(request.stream, file)
        return _started(services().evenings.import_file(file, current_client()))


def _set_undone(game_id: str, number: int, undone: bool) -> tuple[Response, int]:
    saved = services().ledger.set_undone(game_id, number, undone, validate(Seen, json_body()).version, _key())
    services().kept_photos.follow_game(saved.game)
    return _saved(saved)


def _key() -> str | None:
    return request.headers.get("Idempotency-Key")


def _started(game: Game) -> tuple[Response, int]:
    return jsonify(id=game.id, url=phone_url(game_url(game.id))), 201


def _wording(game_id: str) -> Wording:
    return Wording(services().ledger.game(game_id), gettext)


def _saved(saved: Saved) -> tuple[Response, int]:
    return jsonify(answers.saved_json(saved, gettext)), 201 if saved.change.action == "add" else 200


def _download(game: Game, content: bytes, media_type: str, extension: str) -> Response:
    name = f"go-stop-{local_time(game.started):%Y-%m-%d-%H%M}.{extension}"
    return Response(
        content, mimetype=media_type, headers={"Content-Disposition": f'attachment; filename="{name}"'}
    )
