"""A saved recipe in use on a table."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from core.recipe.recipe import ColumnRecipe, Recipe


@dataclass(frozen=True, eq=False)
class RecipeUse:
    """A saved recipe, its direction and, once it is paired with a table, its columns there."""

    recipe: Recipe
    path: Path
    backwards: bool = False
    partners: Mapping[int, ColumnRecipe] = field(default_factory=dict)  # by position in the table
    inputs: Mapping[int, int] = field(default_factory=dict)  # from the recipe's to the table's
    scores: Mapping[int, ColumnRecipe] = field(default_factory=dict)  # by position in the plan
    # It gave the numbers that the recipe's file lacks. They must never be saved unasked.
    training_file: Path | None = None

    def column_at(self, position: int) -> ColumnRecipe | None:
        return self.partners.get(position) or self.scores.get(position)

    @property
    def unpaired(self) -> "RecipeUse":
        return RecipeUse(self.recipe, self.path, self.backwards, training_file=self.training_file)
