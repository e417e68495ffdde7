"""Two texts as normalised terms, linked to each other, and described in numbers."""
