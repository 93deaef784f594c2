"""Fitting a plan to a table, and applying it. Start at `scaling.py`."""
