"""SEAN: a classifier that attends to words and their expansions."""
