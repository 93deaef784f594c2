"""The document, the preferences and the jobs that work on them."""
