"""What came of one column."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from core.base.arrays import ALL, Flags, Floats, Indices, Rows
from core.base.messages import Message
from core.steps import Samples
from core.plan.facts import ColumnFacts
from core.scaling.inputs import Input
from core.recipe.recipe import ColumnRecipe
from core.pipeline.rows import RowSets
from core.plan.step import FittedStep
from core.table.column import Column


@dataclass(frozen=True, eq=False)
class ColumnResult:
    """If it is ticked and has no recipe, its last notice is the error that says why."""

    position: int
    plan: ColumnFacts
    source: Input
    rows: RowSets
    stored: ColumnRecipe | None  # the recipe in use's
    backwards: bool
    recipe: ColumnRecipe | None = None
    steps: tuple[FittedStep, ...] = ()  # those that were fitted, even if the whole was refused
    remarks: Mapping[Message, Flags] = field(default_factory=dict)  # of the fit, by group
    notices: tuple[Message, ...] = ()
    training: Samples | None = None
    ordered_results: Floats | None = None  # all of them, if learning has worked them out
    known_results: Floats | None = None  # in the rows' order, if a whole table has given them

    @property
    def column(self) -> Column:
        """The numbers that its steps get."""
        return self.source.column

    @property
    def original(self) -> Column:
        return self.source.original

    @property
    def is_quick(self) -> bool:
        return self.recipe is None or self.recipe.chain.is_quick

    def results(self, rows: Rows = ALL) -> Floats:
        if self.recipe is None:
            return np.full(len(self.column.values[rows]), np.nan)
        if self.known_results is not None:
            return self.known_results[rows]
        return self._converted(rows) if self.recipe.chain.is_quick else self._all_results[rows]

    @cached_property
    def reference_rows(self) -> Indices:
        """The rows that its steps learn from, if those are reference rows."""
        marked = self.rows.references_in(self.column.values) if self.rows.has_reference else None
        return np.empty(0, np.intp) if marked is None else np.flatnonzero(marked)

    def part(self, places: slice, rows: RowSets, cells: pd.Series | None) -> "ColumnResult":
        """Give it for some of the rows, which have these cells unless it is a score."""
        original = self.original.take(places)
        original = original if cells is None else replace(original, cells=cells)
        filled = None if self.source.filled is None else self.source.filled[places]
        column = replace(original, values=self.column.values[places])
        source = Input(original, column, filled=filled)
        known = None if self.is_quick else self.results(places)
        return replace(self, source=source, rows=rows, known_results=known)

    def slim(self) -> "ColumnResult":
        """Let go of the sorted values, which would double the memory."""
        column = self.column.unsorted()
        original = column if self.original is self.column else self.original.unsorted()
        source = replace(self.source, original=original, column=column)
        return replace(self, source=source, training=None, ordered_results=None)

    @cached_property
    def _all_results(self) -> Floats:
        return self._converted(ALL)

    def _converted(self, rows: Rows) -> Floats:
        assert self.recipe
        entries = None if self.rows.entries is None else self.rows.entries[rows]
        return self.recipe.chain.convert(
            self.column.values[rows], entries, backwards=self.backwards
        )
