"""Methods that normalise each row across its columns."""
