"""Files that keep their names apart from their cells, and those that we cannot read."""
