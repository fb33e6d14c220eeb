"""Composes pictures of piles, with the box of each card's showing part."""
