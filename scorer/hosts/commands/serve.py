"""`scorer serve`: the web app, for the phones at the table."""

import argparse
import signal
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scorer.hosts.commands import add_data_option, data_folder, print_problems, say
from scorer.problems import N_, Problem, Refusal

if TYPE_CHECKING:
    from scorer.app.services import Services
    from scorer.hosts.server.certificates import Certificate

EXAMPLES = """\
examples:
  scorer serve                                     for the phones on this network
  scorer serve --port 8080 --data games            another port and data folder
  scorer serve --cert chain.pem --key key.pem      with your own certificate
  scorer serve --host 127.0.0.1 --http --behind-proxy
"""


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "serve",
        help="start the web app",
        description="Start the web app. HTTP and HTTPS share one port; only the live camera needs HTTPS.",
        epilog=EXAMPLES,
    )
    parser.add_argument("--host", default="0.0.0.0", help="the address to listen on (default: all)")
    parser.add_argument("--port", type=_port, default=8000, help="default: %(default)s; 0 takes any free one")
    add_data_option(parser)
    security = parser.add_mutually_exclusive_group()
    security.add_argument("--http", action="store_true", help="serve plain HTTP only")
    security.add_argument("--cert", type=Path, metavar="FILE", help="your own certificate chain (PEM)")
    parser.add_argument(
        "--key", type=Path, metavar="FILE", help="its private key, if that is a separate file"
    )
    parser.add_argument(
        "--name", action="append", default=[], help="a public host name to answer to (may be repeated)"
    )
    parser.add_argument(
        "--behind-proxy", action="store_true", help="trust the X-Forwarded headers of one reverse proxy"
    )
    parser.add_argument(
        "--keep-corrections",
        action="store_true",
        help="keep each checked photo with its corrected cards in DIR/corrections, for evaluate and train",
    )
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from scorer.app.services import Settings, open_services
    from scorer.hosts.server import Server
    from scorer.vision.installed import installed_vision
    from scorer.web import build_app

    folder = data_folder(args.data)
    certificate = _certificate(args, folder)
    names = [args.host, *args.name, *(certificate.names() if certificate else ())]
    services = open_services(Settings(folder, keep_corrections=args.keep_corrections), installed_vision)
    app = build_app(services, behind_proxy=args.behind_proxy, names=names)
    server = Server(app, args.host, args.port, certificate)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    server.prepare()
    # In a thread of its own, so that Ctrl-C never lands in the middle of accepting a connection.
    answering = threading.Thread(target=server.serve, daemon=True)
    try:
        with suppress(KeyboardInterrupt):
            answering.start()
            _warm_up(args, services)
            _announce(args, server.port, folder)
            while answering.is_alive():
                time.sleep(0.5)  # on Windows, Ctrl-C cannot interrupt a join
    finally:
        server.stop()
    say(args, N_("Stopped."))
    return 0


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 65535")
    return int(text)


def _certificate(args: argparse.Namespace, folder: Path) -> "Certificate | None":
    from scorer.hosts.server import GivenCertificate, OwnCertificate

    if args.cert:
        return GivenCertificate(args.cert, args.key)
    if args.key:
        raise Refusal(Problem("bad-certificate", N_("--key needs its certificate too: add --cert FILE.")))
    return None if args.http else OwnCertificate(folder, [args.host, *args.name])


def _warm_up(args: argparse.Namespace, services: "Services") -> None:
    """Open the games and the models now. Trouble with either is told, and the rest of the app still works."""
    for prepare in (services.ledger.prepare, lambda: services.photos.vision):
        try:
            prepare()
        except Refusal as refusal:
            print_problems(refusal, args.translate)


def _announce(args: argparse.Namespace, port: int, folder: Path) -> None:
    from scorer.hosts.server.network import print_qr_code, reachable_hosts
    from scorer.web.addresses import authority

    here = {"0.0.0.0": "localhost", "::": "localhost"}.get(args.host, args.host)
    scheme = "https" if args.cert and args.name else "http"
    hosts = [*(name for name in args.name if "*" not in name), *reachable_hosts(args.host)]
    urls = [] if args.behind_proxy else [f"{scheme}://{authority(host, port)}" for host in hosts]
    if urls:
        print_qr_code(urls[0])
        say(args, N_("On a phone on the same network, scan the code or open {url}"), url=urls[0])
        for url in urls[1:]:
            say(args, N_("  or {url}"), url=url)
    elif not args.behind_proxy:
        say(args, N_("Phones cannot reach this server. Join a Wi-Fi network, and start it without --host."))
    say(args, N_("On this computer, open {url}"), url=f"http://{authority(here, port)}")
    if not args.http and not args.behind_proxy:
        secure = f"https://{authority(hosts[0] if hosts else here, port)}"
        say(args, N_("The live camera needs {url}"), url=secure)
    say(args, N_("Games are kept in {folder}"), folder=folder)
    if args.keep_corrections:
        say(args, N_("Checked photos are kept in {folder}"), folder=folder / "corrections")
    say(args, N_("Press Ctrl-C to stop."))
