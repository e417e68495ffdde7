"""The layers of the pair models."""
