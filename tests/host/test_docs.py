"""The manual's examples run, its links lead somewhere, and it covers the commands, routes and limits."""

import re
import shutil
from contextlib import chdir

import pytest

from scorer import limits
from scorer.hosts.cli import build_parser
from tests.support.examples import Examples
from tests.support.needs import CHECKOUT

DOCS = CHECKOUT / "docs"
PAGES = [*sorted(CHECKOUT.glob("README*.md")), *sorted(DOCS.glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def text_of(name):
    return (DOCS / name).read_text("utf-8")


@each_page
def test_the_examples_run(page, live_server, tmp_path, monkeypatch):
    sample, folder = CHECKOUT / "static" / "sample", tmp_path / "reader"
    for place in (folder, folder / "static" / "sample"):
        shutil.copytree(sample, place)
    monkeypatch.setenv("SCORER_DATA", str(live_server.data_dir))
    with chdir(folder):
        Examples(live_server.url).run(page.read_text("utf-8"))


@pytest.mark.parametrize(
    "block",
    [
        "console\n$ scorer --version\nscorer 0.0",
        "console\n$ scorer score missing.json",
        "console\n$ scorer --no-such-flag",
        "sh\nscorer serve --no-such-flag",
        "pycon\n>>> 7 * 8\n54",
    ],
)
def test_a_wrong_example_is_caught(block):
    with pytest.raises(AssertionError):
        Examples("").run(f"```{block}\n```\n")


@each_page
def test_the_links_lead_somewhere(page):
    targets = re.findall(r"(?:\]\(|src=\")(?!https?:|#)([^)#\"\s]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_command_is_listed():
    commands = re.findall(r"^    (\w+) ", build_parser().format_help(), re.MULTILINE)
    assert "serve" in commands
    assert [name for name in commands if f"`scorer {name}" not in text_of("commands.md")] == []


def test_every_api_route_is_listed(client):
    def shape(route):
        return re.sub(r"\{\w+\}", "{}", route)

    paths = client.get("/api/openapi.json").json["paths"]
    routes = {shape(f"{method.upper()} {path}") for path, methods in paths.items() for method in methods}
    assert routes == set(
        map(shape, re.findall(r"^\| `([A-Z]+ /api/[^`]*)`", text_of("http-api.md"), re.MULTILINE))
    )


def test_the_stated_limits_are_the_real_ones():
    rows = re.findall(r"\| ([\d,]+) ?(\w*) \| `([A-Z_]+)` \|", text_of("hosting.md"))
    stated = {
        name: int(number.replace(",", "")) * (10**6 if unit in ("MB", "megapixels") else 1)
        for number, unit, name in rows
    }
    assert stated == {
        name: value for name, value in vars(limits).items() if name.isupper() and name != "MEGABYTE"
    }
