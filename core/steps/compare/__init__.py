"""Methods that compare each value with other rows, or with another column."""
