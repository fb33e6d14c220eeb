"""How a request begins, opens and changes a round. Games, teaching and the live camera come in here too."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from flask import abort, after_this_request, redirect, render_template, request, url_for
from werkzeug.wrappers import Response

from scorer import limits
from scorer.app import game_rounds, rounds
from scorer.app.draft import Draft
from scorer.app.pile_edits import NOT_PLAYING
from scorer.app.rounds import Edit, OpenDraft
from scorer.app.steps import undecided_photo
from scorer.ledger import Game
from scorer.problems import Refusal
from scorer.vision.detections import Detection
from scorer.web.clients import current_client
from scorer.web.context import services
from scorer.web.game import game_url
from scorer.web.game.showing import opened_ids
from scorer.web.language import gettext
from scorer.web.wagers import browser_preset, browser_wager

if TYPE_CHECKING:
    import numpy as np

LAST_ROUND_COOKIE = "round"
LAST_WAY_COOKIE = "way"

_WITHIN_THE_ROUND = re.compile(r"(/[\w-][\w.-]*)*", re.ASCII)


def round_url(draft_id: str, path: str = "") -> str:
    """Without a `path`, this is the address that leads to whichever step is due."""
    return url_for("round.resume", draft_id=draft_id) + path


def next_round_url(game: Game) -> str:
    return round_url(game_rounds.open_next_round(services(), game, current_client()))


def correction_url(game: Game, entry: int) -> str:
    return round_url(game_rounds.open_correction(services(), game, entry, current_client()))


def last_opened() -> OpenDraft | None:
    """Return the round outside a game that this browser last worked on."""
    draft_id = request.cookies.get(LAST_ROUND_COOKIE, "")
    draft = services().drafts.find(draft_id)
    return OpenDraft(services(), draft_id, draft, gettext) if draft and not draft.game else None


def last_round() -> Draft | None:
    last = last_opened()
    return last.draft if last else None


def first_draft() -> Draft:
    """Return a blank round with the rules and the wager that suit this browser's language."""
    return Draft(rules=browser_preset(), wager=browser_wager())


def begin_round(after: OpenDraft | None = None) -> str:
    """Return the id of a blank round with the players, rules, wager and nagari of the one before."""
    if before := after or last_opened():
        draft_id = rounds.begin_after(services(), before, current_client())
    else:
        draft_id = services().drafts.create(_after_last_game() or first_draft(), current_client())
    if before is None or before.draft.sample or before.finished or not before.draft.touched:
        _set_cookie(LAST_ROUND_COOKIE, draft_id)  # an unfinished round can be found until this one is begun
    return draft_id


def _after_last_game() -> Draft | None:
    """Return a blank round with the terms of this browser's last game, and its people if all can play."""
    setup = services().evenings.last_setup(opened_ids())
    if setup is None:
        return None
    draft = Draft(rules=setup.rules.to_json(), wager=setup.wager(setup.mode))
    if len(setup.players) <= len(draft.seats):
        draft.choose_players(range(max(2, len(setup.players))))
        for seat, name in zip(draft.seats, setup.players, strict=False):
            seat.name = name
    return draft


def viewing(draft_id: str, seat: int | None = None) -> OpenDraft:
    """Every page of a round that was saved leads to its game."""
    opened = rounds.open_draft(services(), draft_id, gettext)
    if opened.draft.saved and request.method != "POST":
        abort(redirect(onward(opened), 303))
    if seat is not None and seat not in opened.draft.playing:
        raise Refusal(NOT_PLAYING)
    return opened


def render_round(template: str, opened: OpenDraft, **context: Any) -> str:
    """A page of a round links to another with `at(path)`."""

    def at(path: str = "") -> str:
        return round_url(opened.id, path)

    known = {"opened": opened, "draft": opened.draft, "names": opened.names, "at": at}
    known["home"] = game_url(opened.draft.game.game) if opened.draft.game else url_for("pages.start")
    return render_template(f"round/{template}.html", **known, **context)


def post_key() -> str | None:
    return request.headers.get("Idempotency-Key", "")[:100] or None


def change(draft_id: str, edit: Edit, key: str | None = None) -> OpenDraft:
    opened = rounds.change(services(), draft_id, edit, current_client(), key or post_key(), gettext)
    draft = opened.draft
    if draft.way and not draft.sample:
        _set_cookie(LAST_WAY_COOKIE, draft.way)
    # The sample never takes the place of a real table. With none, its names and rules start the first.
    if not draft.game and not (draft.sample and (last := last_round()) and not last.sample):
        _set_cookie(LAST_ROUND_COOKIE, opened.id)
    return opened


def onward(opened: OpenDraft) -> str:
    """Return where a post leads: to the page that its `then` names, or else to the step that is due."""
    if opened.draft.saved:
        return game_url(opened.draft.saved.game)
    if (request.view_args or {}).get("draft_id", opened.id) != opened.id:  # the round was already saved
        return round_url(opened.id, "/late")
    then = request.form.get("then", request.args.get("then"))
    if request.form.get("only") or "step" in request.form:
        then = request.path.partition(opened.id)[2]
    if not (then and _WITHIN_THE_ROUND.fullmatch(then)):
        then = f"/{opened.step}"
    return round_url(opened.id, then)


def apply_post(draft_id: str, edit: Edit) -> Response:
    return redirect(onward(change(draft_id, edit)), 303)


def add_picture(
    draft_id: str,
    takers: Mapping[int, Sequence[int] | None],
    detection: Detection,
    pixels: "np.ndarray",
    key: str | None = None,
    replace: bool = False,
    as_taken: bool = True,
) -> str:
    """Give each seat its cards of a read picture, once for each `key`. Return the URL to go on to."""
    key = key or post_key()

    def edit(opened: OpenDraft) -> None:
        rounds.add_picture(services(), opened, takers, detection, pixels, key, replace, as_taken)

    opened = change(draft_id, edit, key)
    if opened.id == draft_id and not opened.draft.saved and undecided_photo(opened.draft):
        return round_url(opened.id, "/questions")
    return onward(opened)


def _set_cookie(name: str, value: str) -> None:
    @after_this_request
    def set_cookie(response: Response) -> Response:
        response.set_cookie(name, value, max_age=limits.DRAFT_DAYS * 24 * 3600, samesite="Lax", httponly=True)
        return response
