"""The games that a browser has opened. It alone keeps the list, in a cookie that HTTP and HTTPS share."""

from flask import Response, request

from scorer.ledger.store import GAME_ID

COOKIE = "games"
MOST_GAMES = 60  # a cookie holds about 4,000 characters
_SECONDS = 400 * 24 * 3600  # as long as browsers allow


def opened_ids() -> list[str]:
    return [each for each in request.cookies.get(COOKIE, "").split(".") if GAME_ID.fullmatch(each)][
        :MOST_GAMES
    ]


def note_opened(response: Response, game_id: str) -> Response:
    ids = list(dict.fromkeys([game_id, *opened_ids()]))[:MOST_GAMES]
    response.set_cookie(COOKIE, ".".join(ids), max_age=_SECONDS, httponly=True, samesite="Lax")
    return response
