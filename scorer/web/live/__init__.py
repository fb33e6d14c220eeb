"""The camera pages: one pile from a live feed, and the whole table split into areas."""
