"""A plan worked out for the views."""
