"""From a parsed text to the words that lie near its phrases."""
