"""A table as it was read."""
