"""A plan with its learned numbers, and its file."""
