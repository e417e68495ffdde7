"""One spaCy component a file."""
