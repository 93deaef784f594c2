"""The table that goes out: scaled columns, and every other cell as it came in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from core.arrays import Flags, Floats, Indices, Texts, flags
from core.cells import frame_of, text_of, written_text
from core.column import Column
from core.numbers import DecimalMark, rounded, write_numbers
from core.plan import Plan
from core.progress import Progress
from core.recipe import ColumnRecipe, Recipe
from core.roles import Role
from core.table import Table, told_apart

Rows = slice | Indices
_SLICE_CELLS = 400_000


@dataclass(frozen=True, eq=False)
class OutputColumn:
    """A column as it is shown, copied or written. It computes only the rows asked for."""

    name: str
    column: Column
    recipe: ColumnRecipe | None = None
    places: int | None = None
    typed_name: object = None  # the header cell, where a workbook had a number or a date
    typed_source: bool = False  # its file had types, so its text is text by choice
    holds_codes: bool = False  # its digits are no amounts

    def scaled(self, rows: Rows) -> Floats:
        """Give the scaled numbers, and NaN for every cell that is not scaled."""
        values = self.column.values[rows]
        if self.recipe is None:
            return np.full(len(values), np.nan)
        values = self.recipe.apply(values)
        return values if self.places is None else rounded(values, self.places)

    def blanked(self, rows: Rows, scaled: Floats) -> Flags:
        """Mark the cells to write blank, since as they are they would pass for results."""
        if self.recipe is None:
            return np.zeros(len(scaled), bool)
        blank = np.isnan(scaled) & ~np.isnan(self.column.values[rows])
        if len(self.column.blanked):
            height = len(self.column.values)
            wanted = np.arange(*rows.indices(height)) if isinstance(rows, slice) else rows
            blank |= np.isin(wanted, self.column.blanked)
        return blank

    def text(self, rows: Rows, decimal: DecimalMark | None = None) -> Texts:
        """Give each cell's text, with the column's own decimal mark unless another is named."""
        mark = decimal or self.column.decimal
        cells = self.column.cells.iloc[rows]
        if self.recipe is None:
            text = text_of(cells, mark)
            if mark != self.column.decimal and self.column.is_numeric:
                written = flags(pc.is_valid(written_text(cells)))
                numbers = written & ~np.isnan(self.column.values[rows])
                text = pc.if_else(numbers, _marks_swapped(text), text)
            return text.fill_null("")
        scaled = self.scaled(rows)
        text = write_numbers(scaled, mark)
        if text.null_count:
            kept = pc.if_else(self.blanked(rows, scaled), None, text_of(cells, mark))
            text = pc.coalesce(text, kept)
        return text.fill_null("")


@dataclass(frozen=True, eq=False)
class Output:
    columns: Sequence[OutputColumn]
    height: int
    header: bool

    @classmethod
    def of(
        cls, table: Table, plan: Plan, recipe: Recipe, *, beside: bool, places: int | None
    ) -> "Output":
        """Put each scaled column in its original's place, or beside it."""
        recipes = {column.position: column for column in recipe.columns}
        columns = []
        for position, column in enumerate(table.columns):
            original = OutputColumn(
                plan[position].name,
                column,
                typed_source=table.source.dialect is None,
                holds_codes=plan[position].role in (Role.TEXT, Role.PADDED_CODE, Role.LONG_CODE),
            )
            if table.header is not None and original.name == table.names[position]:
                written = table.written_names[position]
                original = replace(original, name=written, typed_name=table.header[position])
            if beside or position not in recipes:
                columns.append(original)
            if own := recipes.get(position):
                base = (
                    replace(original, name=plan.scaled_names[position], typed_name=None)
                    if beside
                    else original
                )
                cleaned = column.without(plan[position].missing_codes)
                columns.append(replace(base, column=cleaned, recipe=own, places=places))
        return cls(columns, table.height, table.header is not None)

    def part(self, which: Flags) -> "Output":
        rows = np.flatnonzero(which)
        columns = [replace(own, column=own.column.take(rows)) for own in self.columns]
        return Output(columns, len(rows), self.header)

    def marked(self, training: Flags) -> "Output":
        """Add a column that says which part each row belongs to."""
        cells = frame_of([pc.if_else(training, "train", "test")])[0]
        marks = Column(cells, np.full(self.height, np.nan), np.ones(self.height, bool), ".")
        name = told_apart([*(column.name for column in self.columns), "split"])[-1]
        return replace(self, columns=[*self.columns, OutputColumn(name, marks, holds_codes=True)])

    def slices(self, progress: Progress, cells: int = _SLICE_CELLS) -> Iterator[slice]:
        """Cut the rows into runs, so that writing takes little memory and can be cancelled."""
        step = max(cells // len(self.columns), 200)
        for start in range(0, self.height, step):
            progress(start / self.height)
            yield slice(start, min(start + step, self.height))
        progress(1)


def _marks_swapped(text: Texts) -> Texts:
    """Trade points for commas and commas for points, so `1.234,5` becomes `1,234.5`."""
    for old, new in (".~", ",.", "~,"):
        text = pc.replace_substring_regex(text, rf"[{old}](\d)", rf"{new}\1")
    return text
