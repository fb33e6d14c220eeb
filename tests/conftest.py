import os
import signal
import subprocess

import pytest
from hypothesis import HealthCheck, settings

from scorer.web import create_app
from tests.support.needs import SHARED, need
from tests.support.servers import SCORER, LiveServer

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


@pytest.fixture(scope="session")
def shared():
    """The folder of photos and rounds that stands beside the checkout."""
    need(SHARED.is_dir(), "needs the data in ../shared/data, which is not part of the project")
    return SHARED


@pytest.fixture
def app(tmp_path):
    app = create_app(tmp_path / "data")
    app.testing = True
    return app


@pytest.fixture
def client(app):
    return app.test_client()


@pytest.fixture
def live_server(tmp_path):
    with LiveServer(tmp_path / "data") as server:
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
