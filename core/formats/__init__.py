"""Files to grids of cells and back, and the rule that finds the table inside a grid."""
