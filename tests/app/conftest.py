import pytest
from flask import Flask
from jinja2 import FileSystemBytecodeCache

from tests.app.rounds import Screen, ScriptedReader


@pytest.fixture(autouse=True)
def _compile_templates_once(monkeypatch, tmp_path_factory):
    """Each test has an app of its own, and compiling would take most of its time."""
    cache = FileSystemBytecodeCache(str(tmp_path_factory.getbasetemp()))
    monkeypatch.setattr(Flask, "jinja_options", {"bytecode_cache": cache})


@pytest.fixture
def reader(monkeypatch):
    reader = ScriptedReader()
    monkeypatch.setattr("scorer.web.photos.shipped_reader", lambda: reader)
    return reader


@pytest.fixture
def screen(client, reader):
    return Screen(client, reader)
