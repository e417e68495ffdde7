"""Neighbours, duplicate groups and the index."""
