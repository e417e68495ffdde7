"""Whether every difference between two texts is of a kind that is known to be harmless."""
