"""The stages around the columns' steps, each folded to one line until it is wanted."""
