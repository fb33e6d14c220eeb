"""Works out who is asking: which browser, from which address, and whether from the host's own computer."""

import hashlib
import re
import secrets
from ipaddress import IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from flask import Response, after_this_request, current_app, g, request

from scorer.app.clients import HOST, Client
from scorer.web.addresses import is_loopback
from scorer.web.context import services

COOKIE = "browser"
_COOKIE_SECONDS = 400 * 24 * 3600  # browsers allow no more, so each use renews it
_SECRET = re.compile(r"[0-9a-f]{32}")
_PROXY_HEADERS = ("Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP")


def current_client() -> Client:
    if not services().settings.shared:
        return HOST
    if "client" not in g:
        address = _address()
        g.client = Client(hashlib.sha256(_browser_secret().encode()).hexdigest(), address, _is_host(address))
    return g.client


def _browser_secret() -> str:
    given = request.cookies.get(COOKIE, "")
    secret = given if _SECRET.fullmatch(given) else secrets.token_hex(16)

    @after_this_request
    def remember(response: Response) -> Response:
        response.set_cookie(COOKIE, secret, max_age=_COOKIE_SECONDS, samesite="Lax", httponly=True)
        return response

    return secret


def _address() -> str:
    """One device may use any address of its public IPv6 network, so such a network counts as one."""
    try:
        address = ip_address(request.remote_addr or "")
    except ValueError:
        return "unknown"
    if isinstance(address, IPv6Address):
        if address.ipv4_mapped:
            return str(address.ipv4_mapped)
        if address.is_global:
            return str(ip_network((address, 64), strict=False))
    return str(address)


def _is_host(address: str) -> bool:
    """Every visitor of a proxy or a tunnel seems to come from this computer, so no such request counts."""
    if current_app.config["BEHIND_PROXY"] or any(header in request.headers for header in _PROXY_HEADERS):
        return False
    if is_loopback(address):
        return is_loopback(urlsplit(request.host_url).hostname or "")
    return address in current_app.config["REACHABLE_HOSTS"]()
