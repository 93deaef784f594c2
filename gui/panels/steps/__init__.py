"""The steps of the current column, as cards that follow from what the methods declare."""
