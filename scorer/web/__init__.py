"""The web app. `create_app` is its WSGI entry point."""

import importlib
import pkgutil
from collections.abc import Iterable
from pathlib import Path

from flask import Flask
from werkzeug.middleware.proxy_fix import ProxyFix

from scorer.assets import asset_folder
from scorer.web import addresses, bodies, delivery, errors, guards, language, routes


def create_app(data_dir: Path | str, *, behind_proxy: bool = False, names: Iterable[str] = ()) -> Flask:
    """`names` are host names to answer to, beyond addresses and the names of a home network."""
    app = Flask(__name__, template_folder=asset_folder("templates"), static_folder=None)
    app.config.update(DATA_DIR=Path(data_dir), BEHIND_PROXY=behind_proxy, HOST_NAMES=tuple(names))
    app.config["DATA_DIR"].mkdir(parents=True, exist_ok=True)
    app.json.sort_keys = False  # type: ignore[attr-defined]  # players stay in their seats' order
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True

    for part in (delivery, language, errors, guards, bodies, addresses):
        part.install(app)
    for module in pkgutil.iter_modules(routes.__path__):
        area = importlib.import_module(f"{routes.__name__}.{module.name}")
        app.register_blueprint(area.blueprint)
    if behind_proxy:
        app.wsgi_app = ProxyFix(app.wsgi_app, x_for=1, x_proto=1, x_host=1)  # type: ignore[method-assign]
    return app
