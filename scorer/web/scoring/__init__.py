"""The scoring screen: a round that is being entered, and what can be said about it so far."""
