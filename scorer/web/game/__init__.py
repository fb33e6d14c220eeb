"""The pages and the API of games."""

from flask import url_for


def game_url(game_id: str) -> str:
    return url_for("game_pages.table", game_id=game_id)
