"""Finding, naming, keeping and following topics."""
