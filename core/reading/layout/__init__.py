"""The rules that find the table in a grid of cells."""
