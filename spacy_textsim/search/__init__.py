"""Nearest neighbours, and the index."""
