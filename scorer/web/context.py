"""How a view reaches the services that its app was built with."""

from flask import Flask, current_app

from scorer.app.services import Services


def install(app: Flask, given: Services) -> None:
    app.extensions["services"] = given
    app.jinja_env.globals["settings"] = given.settings


def services() -> Services:
    return current_app.extensions["services"]
