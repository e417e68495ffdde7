"""Plain functions over texts and pairs of texts."""
