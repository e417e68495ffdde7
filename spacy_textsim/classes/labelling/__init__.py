"""Whole-file labelling: by a classifier or by names alone, and what to label next."""
