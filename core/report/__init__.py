"""The report, and its paragraph for a methods section."""
