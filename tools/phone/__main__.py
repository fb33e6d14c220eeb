"""Builds the site for phones, or previews it: `make phone` and `make phone-preview`."""

import argparse
import os
import sys
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from scorer.limits import MEGABYTE
from tools.phone.archives import CHECKOUT
from tools.phone.parts import BuildError
from tools.phone.preview import site_server
from tools.phone.site import LISTING, build_site


def parts_cache() -> Path:
    return Path(os.environ.get("PHONE_PARTS") or user_cache_path("gostop-scorer") / "phone-parts").resolve()


def build(site: Path, source: str | None) -> None:
    sizes = build_site(site, parts_cache(), source)
    everything, first = sum(sizes.values()) / MEGABYTE, (sizes["pages"] + sizes["python"]) / MEGABYTE
    print(f"Wrote {site}. A phone downloads {everything:.1f} MB, and typed points work after {first:.1f} MB.")
    print("Try it with `make phone-preview`, or copy the folder to any static HTTPS host.")


def preview(site: Path, port: int) -> None:
    if not (site / LISTING).exists():
        raise BuildError(f"There is no built site in {site}. Run `make phone` first.")
    try:
        server = site_server(site, port)
    except (OSError, OverflowError) as error:
        raise BuildError(f"Port {port} cannot be used ({error}). Choose another with --port.") from error
    print(f"Open http://localhost:{server.server_port}/ on this computer. Ctrl-C stops it.", flush=True)
    with server, suppress(KeyboardInterrupt):
        server.serve_forever()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.phone", description=__doc__)
    parser.add_argument("action", choices=("build", "preview"))
    parser.add_argument("--site", type=Path, default=CHECKOUT / "dist" / "phone", help="the site's folder")
    parser.add_argument("--source", metavar="URL", help="link to the source, instead of carrying a copy")
    parser.add_argument("--port", type=int, default=8100, help="for the preview (default: %(default)s)")
    options = parser.parse_args()
    try:
        if options.action == "build":
            build(options.site, options.source)
        else:
            preview(options.site, options.port)
    except (BuildError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
