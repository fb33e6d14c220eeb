"""The production server: HTTP and HTTPS on one port, and the certificate for it."""

from scorer.web.server.certificates import GivenCertificate, OwnCertificate
from scorer.web.server.listener import Server

__all__ = ["GivenCertificate", "OwnCertificate", "Server"]
