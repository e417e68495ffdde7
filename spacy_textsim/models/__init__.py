"""Registered architectures. spaCy imports them at start-up, so they import lazily."""
