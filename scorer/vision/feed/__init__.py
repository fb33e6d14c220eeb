"""Steadies a camera's frames into one pile. The web app and `scorer watch` both use `Feed`."""

from scorer.vision.feed.steadying import Camera, Feed, FollowedBox, Glance

__all__ = ["Camera", "Feed", "FollowedBox", "Glance"]
