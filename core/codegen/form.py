"""What a language must be able to spell. `program.py` makes a whole recipe of it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.base.arrays import Floats
from core.codegen.cells import Cells
from core.steps import Syntax
from core.recipe.recipe import ColumnRecipe, Recipe

# Of the numbers in a row. `sizes` and `squares` are sums, and `largest` is a size.
Figure = Literal["count", "sum", "sizes", "squares", "largest"]


@dataclass(frozen=True)
class Value:
    """A number in each row, spelled briefly enough to be repeated."""

    text: str
    test: str | None = None  # that it is there, where arithmetic would not pass a blank on

    def __str__(self) -> str:
        return self.text


class Form(ABC):
    """Gathers a recipe's code in one language. A blank stands for every lacking result."""

    syntax: Syntax
    blank: str

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.has_stages = bool(recipe.fill or recipe.row_step or recipe.scores)

    def only_if(self, test: str, x: object) -> str:
        return self.syntax.where(test, str(x), self.blank)

    def given(self, expression: str, *needs: Value) -> str:
        """Give a blank where any of the needed values is one."""
        tests = [value.test for value in needs if value.test]
        return self.only_if(self.all_of(tests), expression) if tests else expression

    def named(self, expression: str, *needs: Value) -> Value:
        """Work something out once, for later stages to use."""
        return self.stored(self.given(expression, *needs))

    def learned(self, numbers: Floats) -> Value:
        """Give each row its group's number."""
        spelled = {
            entry: self.syntax.number(number)
            for entry, number in enumerate(numbers.tolist())
            if not np.isnan(number)
        }
        if not spelled:
            return self.stored(self.blank)
        return self.stored(self.by_group(spelled)) if self.recipe.groups else Value(spelled[0])

    def all_of(self, tests: Sequence[str]) -> str:
        return " AND ".join(tests)

    @abstractmethod
    def stored(self, expression: str) -> Value: ...

    @abstractmethod
    def has(self, value: Value) -> str:
        """Test that a value is not blank."""

    @abstractmethod
    def by_group(self, numbers: dict[int, str]) -> str: ...

    @abstractmethod
    def numbers(self, cells: Cells) -> Value:
        """Read a column. Words and missing codes give blanks."""

    @abstractmethod
    def may_be_filled(self, cells: Cells) -> str:
        """Test that a cell is no stray text."""

    @abstractmethod
    def limits(self, cells: Cells) -> Value:
        """Read the number in a cell like `<0.05`."""

    @abstractmethod
    def across(self, values: Sequence[Value]) -> str:
        """Gather values into a row, for the next three to use. They skip its blanks."""

    @abstractmethod
    def figure(self, figure: Figure, row: str) -> str: ...

    @abstractmethod
    def percentiles(self, row: str, shares: Sequence[Value]) -> list[Value]:
        """Interpolate the sorted row at each share, from 0 to 1."""

    @abstractmethod
    def places(self, row: str, values: Sequence[Value]) -> list[Value]:
        """Give the ranks of a row's own values, from 0. Ties share their mean rank."""

    @abstractmethod
    def rank(self, value: Value) -> Value:
        """Rank a value among those of all rows, as a score is ranked."""

    @abstractmethod
    def result(self, column: ColumnRecipe, x: Value) -> Value:
        """Take a value through a column's or score's steps, and put it out."""
