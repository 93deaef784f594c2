"""From a plan to a recipe, and from a recipe to results."""
