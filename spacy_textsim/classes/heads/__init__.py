"""The classifier's heads: fitted at once, and saved as plain arrays."""
