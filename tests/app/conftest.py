import pytest

from tests.app.rounds import Screen, ScriptedReader


@pytest.fixture
def reader(monkeypatch):
    reader = ScriptedReader()
    monkeypatch.setattr("scorer.web.photos.shipped_reader", lambda: reader)
    return reader


@pytest.fixture
def screen(client, reader):
    return Screen(client, reader)
