"""The steps of a round, and the pages of its piles."""
