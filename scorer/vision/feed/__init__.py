"""Steadies a camera's frames into one reading of a pile. The web app and `scorer watch` both use `Feed`."""

from scorer.vision.feed.steadying import Camera, Feed, Glance, Mark

__all__ = ["Camera", "Feed", "Glance", "Mark"]
