"""The start page, the page that teaches the hands, and the filters that every page may use."""

from flask import Blueprint, render_template, url_for

from scorer.cards import CODES, kind_of
from scorer.cards.names import KIND_TITLES, card_name
from scorer.rules import describe_hands
from scorer.web.language import gettext
from scorer.web.round.opening import last_opened
from scorer.web.rules_form import rules_form

blueprint = Blueprint("pages", __name__)


@blueprint.get("/")
def start() -> str:
    last = last_opened()
    if last and (last.draft.sample or not (last.draft.touched or last.draft.nagari)):
        last = None
    return render_template("start.html", last=last)


@blueprint.get("/rules")
def rules() -> str:
    return render_template(
        "rules.html",
        kinds={kind: gettext(title) for kind, title in KIND_TITLES.items()},
        deck={kind: [code for code in CODES if kind_of(code) == kind] for kind in KIND_TITLES},
        hands=describe_hands(gettext),
        form=rules_form({}),
    )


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
