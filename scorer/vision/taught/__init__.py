"""Taught decks: learnt from photos of all their cards, stored as faces, and read by matching."""
