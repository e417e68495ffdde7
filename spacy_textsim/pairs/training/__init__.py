"""Learning from labelled pairs."""
