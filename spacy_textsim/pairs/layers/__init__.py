"""The layers of the pair models, one a file."""
