"""The Columns sheet: the facts about all columns, as a table."""
