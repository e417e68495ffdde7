"""The parts of the trained tagger."""
