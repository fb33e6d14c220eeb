"""The production server: HTTP and HTTPS on one port, and the certificate for it."""

from scorer.hosts.server.certificates import GivenCertificate, OwnCertificate
from scorer.hosts.server.listener import Server

__all__ = ["GivenCertificate", "OwnCertificate", "Server"]
