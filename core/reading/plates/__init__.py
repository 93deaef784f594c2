"""Reading the grids of a plate reader as a list of wells."""
