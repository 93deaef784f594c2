"""Text to number and back."""
