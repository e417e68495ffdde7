"""The key phrases of a text."""
