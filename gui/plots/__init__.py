"""The before-and-after pictures."""
