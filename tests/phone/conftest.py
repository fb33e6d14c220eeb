import os
import shutil
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from tests.phone.phones import Phone, StaticHost
from tests.support.needs import need
from tools.phone.__main__ import parts_cache
from tools.phone.site import build_site


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The built site. PHONE_SITE names one that is built already."""
    need(shutil.which("node") and shutil.which("npm"), "needs Node.js and npm")
    if built := os.environ.get("PHONE_SITE"):
        return Path(built).resolve()
    folder = tmp_path_factory.mktemp("site")
    build_site(folder, parts_cache())
    return folder


@pytest.fixture
def host(site):
    host = StaticHost(site)
    yield host
    host.stop()


@pytest.fixture
def start_phone(_start_chromium, host, tmp_path):
    """Starts Chromium, with the same storage each time. A script error fails the test."""
    faults = []
    with ExitStack() as stack:

        def start(*flags, language="en"):
            profile = tmp_path / "profile"
            phone = Phone(_start_chromium, profile, host.url, *flags, language=language, faults=faults)
            stack.callback(_close, phone)
            return phone

        yield start
    assert not faults


@pytest.fixture(scope="module")
def offline_phone(_start_chromium, site, tmp_path_factory):
    """One installed app for a whole module, whose host is gone."""
    host = StaticHost(site)
    phone = Phone(_start_chromium, tmp_path_factory.mktemp("profile"), host.url).open().installed()
    host.stop()
    yield phone
    _close(phone)
    assert not phone.faults


def _close(phone):
    from playwright.sync_api import Error

    with suppress(Error):  # the test may have killed it
        phone.context.close()
