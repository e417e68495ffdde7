"""Text to rows to vector: lookup, pooling, SIF folding, import and export."""
