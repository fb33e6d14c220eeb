"""Services for a test, with a stand-in for the card reader where one is given."""

from dataclasses import replace

from scorer.app.services import Settings, open_services
from scorer.vision.installed import installed_vision


def services_in(data_dir, reader=None, **settings):
    def load_vision():
        return replace(installed_vision(), reader=reader) if reader else installed_vision()

    return open_services(Settings(data_dir, **settings), load_vision)
