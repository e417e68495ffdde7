"""Texts are linked to their neighbours, merged into groups, and named."""
