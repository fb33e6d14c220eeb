"""Scenes, training, export and evaluation."""
