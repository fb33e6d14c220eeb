"""Chooses each request's language: `?lang=`, then the cookie that it left, then the browser's."""

from gettext import NullTranslations
from urllib.parse import urlencode

from flask import Flask, Response, g, has_request_context, request

from scorer.translation import LANGUAGES, translations

COOKIE = "lang"
COOKIE_SECONDS = 365 * 24 * 3600


def install(app: Flask) -> None:
    app.jinja_env.add_extension("jinja2.ext.i18n")
    app.jinja_env.install_gettext_callables(  # type: ignore[attr-defined]  # the extension adds it
        gettext=gettext,
        ngettext=lambda *forms: _catalog().ngettext(*forms),
        pgettext=lambda *words: _catalog().pgettext(*words),
        newstyle=True,
    )
    app.jinja_env.globals.update(LANGUAGES=LANGUAGES, language_url=language_url)
    app.jinja_env.filters["worded"] = lambda problem: problem.message(gettext)
    app.context_processor(lambda: {"language": page_language()})
    app.after_request(_remember_choice)


def gettext(message: str, **values: object) -> str:
    """The message in the page's language, with `values` in its `%(name)s` fields."""
    text = message and _catalog().gettext(message)
    return text % values if values else text


def ngettext(singular: str, plural: str, num: int, **values: object) -> str:
    return _catalog().ngettext(singular, plural, num) % {"num": num, **values}


def _catalog() -> NullTranslations:
    return translations(page_language())


def page_language() -> str:
    if not has_request_context():
        return "en"
    if "language" not in g:
        g.language = _wished_language()
    return g.language


def _wished_language() -> str:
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
