"""Cheroot with a thread for each connection, and HTTP and HTTPS on the same port.

Stock Cheroot shakes hands on its accepting thread and reads requests with a fixed pool of workers, so a
few silent phones would stall the rest. Here a slow connection holds nothing but its own thread.
"""

import errno
import socket
import threading
import time
from contextlib import suppress
from functools import partial
from typing import Any

from cheroot import wsgi
from cheroot.makefile import MakeFile
from cheroot.server import HTTPConnection, HTTPRequest
from flask import Flask
from werkzeug.serving import DechunkedInput

from scorer import limits
from scorer.hosts.server.certificates import Certificate, OwnCertificate
from scorer.hosts.server.network import reachable_hosts
from scorer.hosts.server.system import allow_connections, share_memory_between_threads
from scorer.problems import N_, Problem, Refusal

TLS_HANDSHAKE = b"\x16"  # no HTTP request starts with this byte
HEADER_BYTES = 64 * 1024
BLOCK_BYTES = 256 * 1024
LINGER_SECONDS = 5
STOP_SECONDS = 3


class _Request(HTTPRequest):
    def __init__(self, server: "Server", conn: "_Connection") -> None:
        super().__init__(server, conn)
        self.scheme = b"https" if conn.secure else b"http"

    def read_request_headers(self) -> bool:
        if not super().read_request_headers():
            return False
        if int(self.inheaders.get(b"Content-Length", 0)) < 0:
            self.simple_response("400 Bad Request", "Malformed Content-Length header.")
            return False
        return True

    def respond(self) -> None:
        self.conn.waiting_since = None
        super().respond()

    def send_headers(self) -> None:
        # Cheroot would first read the rest of a refused body, all of it into memory.
        if getattr(self.rfile, "remaining", 0) or self.chunked_read:
            self.close_connection = self.conn.unread = True
        super().send_headers()


class _Gateway(wsgi.Gateway_10):
    def get_environ(self) -> Any:
        environ = super().get_environ()
        if self.req.chunked_read:  # Cheroot's own reader makes room for any size that a chunk claims
            environ["wsgi.input"] = DechunkedInput(self.req.conn.rfile)
        return environ


class _Connection(HTTPConnection):
    RequestHandlerClass = _Request
    secure = False
    unread = False  # whether the client may still be sending a body
    waiting_since: float | None = None  # set until a request's headers are complete

    def converse(self, certificate: Certificate | None) -> None:
        if self.socket.recv(1, socket.MSG_PEEK) == TLS_HANDSHAKE:
            if certificate is None:
                return
            self.socket = certificate.context().wrap_socket(
                self.socket, server_side=True, do_handshake_on_connect=False
            )
            self.socket.do_handshake()
            self.wfile = MakeFile(self.socket, "wb")
            self.secure = True
        self.rfile = self.socket.makefile("rb")  # Cheroot's own reader is pure Python, and slow on a photo
        while self.rfile.peek(1) and self.communicate():
            self.waiting_since = time.monotonic()
        if self.unread:
            self._discard_input()

    def _discard_input(self) -> None:
        """Closing on unread input resets the connection, and the client would lose our answer."""
        deadline = time.monotonic() + LINGER_SECONDS
        self.socket.settimeout(1)
        while time.monotonic() < deadline and self.socket.recv(BLOCK_BYTES):
            pass

    def hang_up(self) -> None:
        """Wake this connection's thread, which then closes it."""
        with suppress(OSError):
            socket.socket.shutdown(self.socket, socket.SHUT_RDWR)


class Server(wsgi.Server):
    """`prepare()` takes the port, `serve()` answers, and `stop()` ends that from another thread."""

    ConnectionClass = _Connection
    max_request_header_size = HEADER_BYTES
    expiration_interval = 0.1  # how soon the accepting loop sees a stop

    def __init__(self, app: Flask, host: str, port: int, certificate: Certificate | None = None) -> None:
        super().__init__(
            (host, port),
            app,
            numthreads=1,
            server_name="scorer",
            request_queue_size=1024,
            timeout=limits.IDLE_SECONDS,
        )
        own = isinstance(certificate, OwnCertificate)
        reachable = partial(reachable_hosts, host)
        app.config.update(
            REACHABLE_HOSTS=reachable, SERVES_HTTPS=certificate is not None, OWN_CERTIFICATE=own
        )
        share_memory_between_threads()
        self.gateway = _Gateway
        self.certificate = certificate
        self.most_connections = allow_connections(limits.CONNECTIONS)
        self._open: set[_Connection] = set()
        self._changed = threading.Condition()
        self._bind_error: OSError | None = None

    @property
    def port(self) -> int:
        return int(self.bind_addr[1])

    def bind(self, *args: Any) -> socket.socket:
        try:
            return super().bind(*args)
        except OSError as error:
            self._bind_error = error  # Cheroot keeps only its text
            raise

    def prepare(self) -> None:
        try:
            super().prepare()
        except (OSError, UnicodeError) as error:
            raise Refusal(_listening_problem(self._bind_error or error, *self.bind_addr)) from error

    def process_conn(self, conn: _Connection) -> None:
        with self._changed:
            if len(self._open) >= self.most_connections and not self._drop_idlest():
                conn.close()
                return
            conn.waiting_since = time.monotonic()
            self._open.add(conn)
        threading.Thread(target=self._converse, args=(conn,), daemon=True).start()

    def stop(self) -> None:
        """Stop listening, and give the requests that are being answered a moment to finish."""
        super().stop()
        with self._changed:
            while self._drop_idlest():
                pass
            self._changed.wait_for(lambda: not self._open, STOP_SECONDS)

    def _converse(self, conn: _Connection) -> None:
        try:
            with suppress(OSError):  # phones fall asleep, leave the Wi-Fi, or distrust the certificate
                conn.converse(self.certificate)
        finally:
            with suppress(OSError):
                conn.close()
            with self._changed:
                self._open.discard(conn)
                self._changed.notify_all()

    def _drop_idlest(self) -> bool:
        waiting = {conn: since for conn in self._open if (since := conn.waiting_since) is not None}
        if waiting:
            idlest = min(waiting, key=waiting.__getitem__)
            idlest.hang_up()
            self._open.remove(idlest)
        return bool(waiting)


def _listening_problem(error: Exception, host: str, port: int) -> Problem:
    values = {"host": host, "port": port, "other": port + 1 if 1024 <= port < 65535 else 8000}
    number = getattr(error, "errno", None)
    if number == errno.EADDRINUSE:
        template = N_("Port {port} is in use. Stop the program that has it, or try --port {other}.")
        return Problem("port-in-use", template, values)
    if number == errno.EACCES:
        return Problem(
            "port-forbidden", N_("This user may not open port {port}. Try --port {other}."), values
        )
    template = N_("{host} is not an address of this computer. Leave out --host to listen on all of them.")
    return Problem("bad-host", template, values)
