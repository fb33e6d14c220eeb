"""A game's pages: starting one, the table at a glance, settling up, and the history."""

import io
from typing import Any

import segno
from flask import Blueprint, make_response, redirect, render_template, request
from werkzeug import Response

from scorer import limits
from scorer.inputs.json_text import decode_json
from scorer.ledger import Game
from scorer.ledger.archive import read_archive
from scorer.ledger.entries import Terms
from scorer.ledger.highlights import highlights
from scorer.ledger.wording import settlement_text
from scorer.problems import N_, Problem, Refusal
from scorer.web.addresses import phone_url
from scorer.web.game import forms, game_url, ledger, showing, start_game
from scorer.web.game.chart import chart_of
from scorer.web.game.opened import note_opened
from scorer.web.game.scoring_link import next_round_url
from scorer.web.language import gettext, page_language
from scorer.web.rules_form import rules_form, rules_summary
from scorer.web.scoring.hooks import last_round
from scorer.web.statuses import status_of

ROWS_SHOWN = 30
CHANGES_SHOWN = 100

blueprint = Blueprint("game_pages", __name__)


@blueprint.get("/games/new")
def start() -> str:
    last = last_round()  # this browser's house rules, if it has scored a round
    values = {**forms.terms_values(Terms(), page_language()), "mode": "chips", "players": []}
    return render_template("game/new.html", values=values, rules=rules_form(last[1].rules if last else {}))


@blueprint.post("/games/new")
def create() -> Response | tuple[str, int]:
    try:
        game = start_game(forms.read_setup_form())
    except Refusal as refusal:
        shown = {"values": forms.posted(), "rules": forms.posted_rules({}), "errors": forms.messages(refusal)}
        return render_template("game/new.html", **shown), status_of(refusal)
    return redirect(game_url(game.id), 303)


@blueprint.get("/games")
def opened() -> str:
    return render_template("game/opened.html", games=showing.opened_games())


@blueprint.post("/games")
def import_game() -> Response | tuple[str, int]:
    request.max_content_length = limits.IMPORT_BYTES
    try:
        if not (file := request.files.get("file")):
            raise Refusal(Problem("file-needed", N_("Choose the file of an exported game.")))
        game = ledger().keep(*read_archive(decode_json(file.read(), limits.IMPORT_BYTES)))
    except Refusal as refusal:
        shown = {"games": showing.opened_games(), "errors": forms.messages(refusal)}
        return render_template("game/opened.html", **shown), status_of(refusal)
    return redirect(game_url(game.id), 303)


@blueprint.get("/g/<game_id>")
def table(game_id: str) -> Response:
    game = ledger().game(game_id)
    rows = game.evening.rows[::-1]
    page = render_template(
        "game/table.html",
        game=game,
        rows=rows if "all" in request.args else rows[:ROWS_SHOWN],
        change=game.latest,
        chart=chart_of(game),
        rules=rules_summary(game.evening.terms.rules),
        **(_settlement(game) if game.evening.over else {}),
    )
    return note_opened(make_response(page), game_id)


@blueprint.get("/g/<game_id>/round")
def next_round(game_id: str) -> Response:
    game = ledger().game(game_id)
    can_play = len(game.evening.seated) > 1 and not game.evening.over
    return redirect(next_round_url(game) if can_play else game_url(game_id))


@blueprint.get("/g/<game_id>/settle")
def settle(game_id: str) -> str:
    game = ledger().game(game_id)
    return render_template("game/settle.html", game=game, **_settlement(game))


@blueprint.post("/g/<game_id>/rematch")
def rematch(game_id: str) -> Response:
    return redirect(game_url(ledger().rematch(game_id).id), 303)


@blueprint.get("/g/<game_id>/history")
def history(game_id: str) -> str:
    game = ledger().game(game_id)
    until = max(0, min(request.args.get("until", game.version, type=int), game.version))
    earlier = max(0, until - CHANGES_SHOWN)
    changes = ledger().history(game_id, after=earlier, until=until)[::-1]
    return render_template("game/history.html", game=game, changes=changes, earlier=earlier)


@blueprint.get("/g/<game_id>/qr.svg")
def qr_code(game_id: str) -> Response:
    code = segno.make_qr(phone_url(game_url(ledger().game(game_id).id)), error="m")
    return Response(_svg(code), mimetype="image/svg+xml")


def _svg(code: segno.QRCode) -> bytes:
    file = io.BytesIO()
    code.save(file, kind="svg", light="#fff", omitsize=True)
    return file.getvalue()


def _settlement(game: Game) -> dict[str, Any]:
    return {"highlights": highlights(game.evening), "text": settlement_text(game, page_language(), gettext)}
