"""Delimited text to a grid of cells."""
