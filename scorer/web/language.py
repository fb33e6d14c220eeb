"""Chooses each request's language: `?lang=`, then the cookie that it left, then the browser's."""

from urllib.parse import urlencode

from flask import Flask, Response, has_request_context, request
from flask_babel import Babel, Domain, get_locale, gettext

from scorer.translation import LANGUAGES, translations

COOKIE = "lang"
COOKIE_SECONDS = 365 * 24 * 3600


def install(app: Flask) -> None:
    babel = Babel(app, locale_selector=chosen_language)
    # Flask-Babel reads only compiled catalogs from disk, so it is handed ours ready-made.
    babel.domain_instance = Domain()
    babel.domain_instance.cache = {(code, "messages"): translations(code) for code in LANGUAGES}
    app.jinja_env.globals.update(LANGUAGES=LANGUAGES, language_url=language_url)
    app.jinja_env.filters["worded"] = lambda problem: problem.message(gettext)
    app.context_processor(lambda: {"language": str(get_locale())})
    app.after_request(_remember_choice)


def chosen_language() -> str:
    if not has_request_context():
        return "en"
    browser = (tag.replace("_", "-").split("-")[0].lower() for tag, q in request.accept_languages if q)
    wishes = (request.args.get("lang"), request.cookies.get(COOKIE), *browser)
    return next((wish for wish in wishes if wish in LANGUAGES), "en")


def language_url(language: str) -> str:
    """This page in another language."""
    others = [(key, value) for key, value in request.args.items(multi=True) if key != "lang"]
    return "?" + urlencode([*others, ("lang", language)])


def _remember_choice(response: Response) -> Response:
    if request.endpoint == "static":
        return response
    response.vary.update(("Accept-Language", "Cookie"))
    if (language := request.args.get("lang")) in LANGUAGES:
        response.set_cookie(COOKIE, language, max_age=COOKIE_SECONDS, samesite="Lax", httponly=True)
    return response
