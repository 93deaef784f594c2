"""The tables of results, to copy or export."""
