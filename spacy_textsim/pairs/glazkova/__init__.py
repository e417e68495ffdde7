"""Glazkova's features, the annotations that they read, and their survey."""
