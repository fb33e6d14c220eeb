"""A plain HTTP client for our own servers. It goes through no proxy and follows no redirect."""

import json
import ssl
from contextlib import closing
from http.client import HTTPConnection, HTTPSConnection
from urllib.parse import urlsplit

BOUNDARY = "a-boundary-that-no-photo-holds"
PATIENCE_SECONDS = 300


def connect(url, trust=None, timeout=PATIENCE_SECONDS):
    """`trust` is the file of the certificate that an HTTPS server must show."""
    parts = urlsplit(url)
    if parts.scheme == "https":
        return HTTPSConnection(
            parts.netloc, timeout=timeout, context=ssl.create_default_context(cafile=trust)
        )
    return HTTPConnection(parts.netloc, timeout=timeout)


def fetch(url, body=None, headers=None, **options):
    """Gives the status and the body. With a body it posts, and a dict goes as JSON."""
    if isinstance(body, dict):
        body, headers = json.dumps(body), {"Content-Type": "application/json", **(headers or {})}
    path = urlsplit(url)._replace(scheme="", netloc="").geturl()
    with closing(connect(url, **options)) as connection:
        connection.request("GET" if body is None else "POST", path, body, headers or {})
        response = connection.getresponse()
        return response.status, response.read()


def upload(url, data, name="pile.jpg", **options):
    head = f'--{BOUNDARY}\r\nContent-Disposition: form-data; name="photo"; filename="{name}"\r\n\r\n'
    parts = [head.encode(), data, f"\r\n--{BOUNDARY}--\r\n".encode()]
    headers = {
        "Content-Type": f"multipart/form-data; boundary={BOUNDARY}",
        "Content-Length": sum(map(len, parts)),
    }
    return fetch(url, parts, headers, **options)
