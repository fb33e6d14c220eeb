"""The certificate for HTTPS: one that the server makes and renews, or the user's own."""

import socket
import ssl
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from scorer.files import read_file, replace_file
from scorer.hosts.server.network import lan_addresses
from scorer.problems import N_, Problem, Refusal

LIFE = timedelta(days=397)  # iOS takes at most 825 days, and other browsers 398 from a public issuer
RENEW_BEFORE = timedelta(days=30)
CHECK_SECONDS = 60
REMEMBERED_NAMES = 30


class Certificate:
    """Gives the TLS context for a new connection, and looks for a fresher certificate now and then."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.Lock()
        self._context = self._load()
        self._checked = time.monotonic()

    def context(self) -> ssl.SSLContext:
        with self._lock:
            if time.monotonic() - self._checked >= CHECK_SECONDS:
                self._checked = time.monotonic()
                with suppress(Refusal, OSError):  # a half-written file: the old one serves until next time
                    self._context = self._load()
            return self._context

    def names(self) -> list[str]:
        """The host names that it is for."""
        with suppress(ValueError, x509.ExtensionNotFound):
            return _alternative_names(_read(self.path)).get_values_for_type(x509.DNSName)
        return []

    def _load(self) -> ssl.SSLContext:
        raise NotImplementedError


class GivenCertificate(Certificate):
    """The user's PEM files. Without `key`, the key is in the certificate's file."""

    def __init__(self, certificate: Path, key: Path | None = None) -> None:
        self._key = key or certificate
        super().__init__(certificate)

    def _load(self) -> ssl.SSLContext:
        try:
            return _context(self.path, self._key)
        except OSError as error:
            template = N_(
                "The certificate {certificate} and the key {key} cannot be used ({reason}). "
                "They must be PEM files that belong together, and the key must have no password."
            )
            values = {"certificate": self.path, "key": self._key, "reason": error.strerror}
            raise Refusal(Problem("bad-certificate", template, values)) from error


class OwnCertificate(Certificate):
    """Self-signed. Phones warn again for each new one, so a running server replaces it only when it is old.

    At the start it is also replaced if it lacks a name, or the address that the QR code will hold.
    """

    def __init__(self, data_dir: Path, names: Iterable[str] = ()) -> None:
        machine = socket.gethostname().partition(".")[0]
        self._names = (
            "localhost",
            "127.0.0.1",
            "::1",
            machine,
            f"{machine}.local",
            *lan_addresses()[:1],
            *names,
        )
        super().__init__(data_dir / "https.pem")

    def _load(self) -> ssl.SSLContext:
        wanted = _general_names(self._names)
        covered: list[x509.GeneralName] = []
        with suppress(OSError, ValueError, x509.ExtensionNotFound):
            old = _read(self.path)
            covered = list(_alternative_names(old))
            fresh = old.not_valid_before_utc <= datetime.now(UTC) < old.not_valid_after_utc - RENEW_BEFORE
            if fresh and set(wanted) <= set(covered):
                return _context(self.path, self.path)
        # Earlier addresses stay, so that a laptop which moves between two homes settles on one certificate.
        all_names = list(
            dict.fromkeys([*wanted, *_general_names(lan_addresses()), *covered[:REMEMBERED_NAMES]])
        )
        replace_file(self.path, self_signed(all_names, datetime.now(UTC)), private=True)
        return _context(self.path, self.path)


def self_signed(names: list[x509.GeneralName], now: datetime) -> bytes:
    """A new key and its certificate, as PEM."""
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Go-Stop scorer")])
    start = now - timedelta(days=1)  # a phone's clock may be behind
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + LIFE)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(pem) + private


def _read(path: Path) -> x509.Certificate:
    return x509.load_pem_x509_certificate(read_file(path))


def _alternative_names(certificate: x509.Certificate) -> x509.SubjectAlternativeName:
    return certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value


def _general_names(names: Iterable[str]) -> list[x509.GeneralName]:
    return [name for name in map(_general_name, names) if name]


def _general_name(name: str) -> x509.GeneralName | None:
    with suppress(ValueError):
        address = ip_address(name)
        return None if address.is_unspecified else x509.IPAddress(address)
    with suppress(ValueError):  # a computer may have a name that DNS cannot hold
        return x509.DNSName(name.lower().encode("idna").decode()) if name else None
    return None


def _context(certificate: Path, key: Path) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key, password="")  # never prompt from a server thread
    return context
