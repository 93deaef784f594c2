"""Methods that put numbers into blanks."""
