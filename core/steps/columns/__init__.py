"""Methods that change which columns there are."""
