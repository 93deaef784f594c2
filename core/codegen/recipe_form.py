"""What a language must spell beside the steps: reading the table, and putting results out."""

from abc import abstractmethod
from collections.abc import Mapping

from core.codegen.cell_rules import CellRules
from core.recipe.recipe import ColumnRecipe, Recipe
from core.recipe.source import SourceColumn
from core.steps.form import Form, GroupColumns, Value


class RecipeForm(Form):
    round_down: str  # the name of that function
    reads_spelled = False  # cells like 8:15 or `1 = never`

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.sources: dict[int, SourceColumn] = {
            column.position: column for column in (*recipe.inputs, *recipe.columns)
        }
        groupings = (recipe.rows.groups_in_use(saved.step) for saved in recipe.steps)
        self.groupings = list(dict.fromkeys(filter(None, groupings)))
        # Then each result is one expression of its own cell, and nothing needs to be stored.
        self.is_plain = (
            len(self.groupings) < 2
            and not recipe.scores
            and all(saved.step.method.is_monotonic for saved in recipe.steps)
        )

    @abstractmethod
    def numbers(self, cells: CellRules) -> Value:
        """Read a column. Words and missing codes give blanks."""

    @abstractmethod
    def label_numbers(self, cells: CellRules, numbers: Mapping[str, int], unmet: int) -> Value:
        """Read a column as the places of its labels. Marks and codes for missing give blanks."""

    @abstractmethod
    def may_be_filled(self, cells: CellRules, with_undetected: bool) -> str:
        """Test that a cell is no stray text."""

    @abstractmethod
    def limits(self, cells: CellRules) -> Value:
        """Read the number in a cell like `<0.05`."""

    @abstractmethod
    def rank(self, value: Value, by: GroupColumns) -> Value:
        """Rank a value among those of its group's rows."""

    @abstractmethod
    def put(self, column: ColumnRecipe, expression: str) -> Value:
        """Put out a column's or a score's result, and give it for later scores to use."""

    @abstractmethod
    def put_words(
        self, column: ColumnRecipe, x: Value, words: Mapping[float, str], own: Value | None = None
    ) -> None:
        """Put out the word for each number. Where `own` is not blank, the cell stays as it is."""

    @abstractmethod
    def put_instead(self, column: ColumnRecipe, made: Mapping[str, str]) -> None:
        """Put out other columns in its place, or none. They are expressions, by their names."""
