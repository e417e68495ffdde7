"""Keyphrases with no training: words become terms, terms get roles, runs of them are ranked."""
