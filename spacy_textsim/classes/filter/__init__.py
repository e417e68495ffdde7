"""CwVW-SIF: the words that tell classes apart."""
