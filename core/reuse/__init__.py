"""Using a saved recipe on other tables."""
