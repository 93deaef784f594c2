"""Pasted cells, with the values that a spreadsheet holds behind what it shows."""
