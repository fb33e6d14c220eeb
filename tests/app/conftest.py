import pytest

from tests.app.rounds import Screen, ScriptedReader


@pytest.fixture
def reader():
    return ScriptedReader()


@pytest.fixture
def screen(client, reader):
    return Screen(client, reader)
