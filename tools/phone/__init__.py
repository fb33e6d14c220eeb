"""Builds the static site that runs the app in a phone's browser: `python -m tools.phone`."""
