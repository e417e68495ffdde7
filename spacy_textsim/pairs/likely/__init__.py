"""Whether two texts of one file are likely to be the same product, question, fault or post."""
