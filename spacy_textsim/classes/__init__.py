"""Where each text belongs."""
