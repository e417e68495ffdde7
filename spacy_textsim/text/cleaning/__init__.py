"""What a text says, without its wrapping."""
