"""Groups of rows that say the same, and their page."""
