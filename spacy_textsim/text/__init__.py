"""What is known of a language's words."""
