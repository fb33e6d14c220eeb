"""The start page and the filters that every page may use."""

from flask import Blueprint, render_template, url_for

from scorer.cards.names import card_name
from scorer.web.language import gettext
from scorer.web.round.opening import last_opened

blueprint = Blueprint("pages", __name__)


@blueprint.get("/")
def start() -> str:
    last = last_opened()
    if last and (last.draft.sample or not (last.draft.touched or last.draft.nagari)):
        last = None
    return render_template("start.html", last=last)


@blueprint.app_template_filter("card_name")
def name_of_card(code: str) -> str:
    return card_name(code, gettext)


@blueprint.app_template_filter()
def card_url(code: str, second: bool = False) -> str:
    drawing = f"{code}.b" if second and code.endswith("-pi") else code
    return url_for("static", filename=f"cards/{drawing}.svg")


@blueprint.app_template_filter()
def amount(number: int) -> str:
    return f"{number:,}"
