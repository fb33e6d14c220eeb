"""Keeps other sites out: they cannot post here, read or frame a page, or learn a game's link."""

import ipaddress
from fnmatch import fnmatchcase
from urllib.parse import urlsplit

from flask import Flask, Response, current_app, request

from scorer.problems import N_, Problem, Refusal

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; object-src 'none'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    # Under `no-referrer`, browsers would post our own forms with `Origin: null`.
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "X-Robots-Tag": "noindex",
}

# Nobody on the internet can own a name with one of these endings.
HOME_NAMES = ("*.local", "*.localhost", "*.localdomain", "*.lan", "*.home", "*.home.arpa", "*.internal")


def install(app: Flask) -> None:
    app.before_request(_refuse_unknown_host)
    app.before_request(_refuse_cross_site)
    app.after_request(_add_headers)


def _refuse_unknown_host() -> None:
    """A site that points its own name at this machine would otherwise count as the same origin."""
    if current_app.config["BEHIND_PROXY"] or request.endpoint == "static":
        return
    # Not `request.host`, which is empty for a name that Werkzeug finds odd.
    name = (_split("//" + request.headers.get("Host", ""))[0] or "").rstrip(".")
    known = (*HOME_NAMES, *current_app.config["HOST_NAMES"])
    if "." not in name or _is_address(name) or any(fnmatchcase(name, other.lower()) for other in known):
        return
    template = N_(
        "This scorer does not answer to the name {name}. Open it by its address, "
        "or start it with --name {name} or --behind-proxy."
    )
    raise Refusal(Problem("unknown-host", template, {"name": name}))


def _refuse_cross_site() -> None:
    if request.method not in ("GET", "HEAD", "OPTIONS") and not _comes_from_here():
        raise Refusal(Problem("cross-site", N_("This request came from another site, so it was refused.")))


def _comes_from_here() -> bool:
    # Browsers send Sec-Fetch-Site only over HTTPS and to localhost. Scripts send none of the three.
    if site := request.headers.get("Sec-Fetch-Site"):
        return site in ("same-origin", "none")
    if source := request.headers.get("Origin") or request.headers.get("Referer"):
        return _split(source) == _split(f"//{request.host}") != (None, None)
    return True


def _split(url: str) -> tuple[str | None, int | None]:
    """Host and port. The scheme is left out, because HTTP and HTTPS on our port are both ours."""
    try:
        parts = urlsplit(url)
        return parts.hostname, parts.port
    except ValueError:
        return None, None


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


def _add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    return response
