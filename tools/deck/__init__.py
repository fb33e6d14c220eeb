"""Draws the project's own deck. `python -m tools.deck` remakes every file that comes from it."""
