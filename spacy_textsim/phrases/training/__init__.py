"""Learning from texts with phrases."""
