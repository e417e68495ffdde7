"""Distilling a small sentence encoder. Needs torch, which running one does not."""
