"""The Columns sheet."""
