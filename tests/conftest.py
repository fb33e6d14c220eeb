import os
import signal
import subprocess

import pytest
from flask import Flask
from hypothesis import HealthCheck, settings
from jinja2 import FileSystemBytecodeCache

from scorer.web import build_app
from tests.support.needs import SHARED, need
from tests.support.servers import SCORER, LiveServer
from tests.support.services import services_in

pytest_plugins = ["tests.support.browsers"]

os.environ["LANGUAGE"] = "en"  # commands speak the terminal's language
# A shell's background job ignores Ctrl-C, and the servers that tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded", derandomize=True, max_examples=60, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _spare_the_users_data(tmp_path_factory):
    os.environ["SCORER_DATA"] = str(tmp_path_factory.mktemp("default-data"))


@pytest.fixture(autouse=True)
def _compile_templates_once(monkeypatch, tmp_path_factory):
    """Each test has an app of its own, and compiling would take most of its time."""
    cache = FileSystemBytecodeCache(str(tmp_path_factory.getbasetemp()))
    monkeypatch.setattr(Flask, "jinja_options", {"bytecode_cache": cache})


@pytest.fixture(scope="session")
def shared():
    """The folder of photos and rounds that stands beside the checkout."""
    need(SHARED.is_dir(), "needs the data in ../shared/data, which is not part of the project")
    return SHARED


@pytest.fixture
def reader():
    """The shipped models read the photos, unless a test's module gives a stand-in under this name."""
    return None


@pytest.fixture
def keep_corrections():
    return False


@pytest.fixture
def services(tmp_path, reader, keep_corrections):
    return services_in(tmp_path / "data", reader, keep_corrections=keep_corrections)


@pytest.fixture
def app(services):
    app = build_app(services)
    app.testing = True
    return app


@pytest.fixture
def client(app):
    return app.test_client()


@pytest.fixture
def live_server(tmp_path, reader):
    with LiveServer(tmp_path / "data", reader=reader) as server:
        yield server


@pytest.fixture(scope="session")
def run_scorer():
    """Runs the command in a process of its own. Its output comes back as text."""

    def run(*args, stdin=b"", **options):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        done = subprocess.run(
            [*SCORER, *map(str, args)], input=data, capture_output=True, timeout=300, **options
        )
        done.stdout, done.stderr = (
            output.decode().replace("\r\n", "\n") for output in (done.stdout, done.stderr)
        )
        return done

    return run
