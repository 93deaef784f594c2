"""The list of columns."""
