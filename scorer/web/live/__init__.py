"""The camera pages read one pile from a live feed, or the whole table by drawn areas."""
