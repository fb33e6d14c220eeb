"""Absolute links to this server: for another phone, and for the camera's HTTPS."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import Flask, current_app, request


def install(app: Flask) -> None:
    app.config.update(REACHABLE_HOSTS=list, SERVES_HTTPS=False)  # the server sets these as it starts
    app.jinja_env.globals.update(phone_url=phone_url, secure_url=secure_url)


def phone_url(path: str) -> str:
    """A link for the other phones at the table, even when this page was opened as localhost."""
    if current_app.config["BEHIND_PROXY"]:
        return f"{request.scheme}://{request.host}{path}"
    here = urlsplit(request.host_url)
    host = request.host
    if is_loopback(here.hostname or "") and (others := current_app.config["REACHABLE_HOSTS"]()):
        host = authority(others[0], here.port)
    # Our own certificate would greet each new phone with a warning.
    scheme = "http" if current_app.config.get("OWN_CERTIFICATE") else request.scheme
    return f"{scheme}://{host}{path}"


def secure_url(path: str) -> str | None:
    """The same place over HTTPS, or None where there is no HTTPS."""
    if request.is_secure:
        return f"https://{request.host}{path}"
    if not current_app.config["SERVES_HTTPS"] or current_app.config["BEHIND_PROXY"]:
        return None
    here = urlsplit(request.host_url)
    return f"https://{authority(here.hostname or '', here.port or 80)}{path}"


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def authority(host: str, port: int | None) -> str:
    bracketed = f"[{host}]" if ":" in host else host
    return f"{bracketed}:{port}" if port else bracketed
