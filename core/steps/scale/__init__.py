"""Methods that give a column new units, and keep its shape."""
