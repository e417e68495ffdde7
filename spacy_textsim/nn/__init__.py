"""Thinc layers that several jobs use, and the glue to spaCy's training loop."""
