"""Methods that change the shape of a column's distribution."""
