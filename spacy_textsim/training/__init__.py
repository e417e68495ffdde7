"""Corpus readers, distillation and tuning."""
