"""Vectors of whole texts, and their training."""
