"""The figures of all columns."""
