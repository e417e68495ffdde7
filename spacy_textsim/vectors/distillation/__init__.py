"""Making a table from a transformer."""
