"""From a table's cells to its columns of numbers, with all that was decided on the way."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from core.base.messages import Message, note
from core.base.progress import Progress, unwatched
from core.numbers.marks import DecimalMark
from core.reading.columns import about_columns, numeric_views
from core.reading.conventions import follow_conventions
from core.reading.decimal_marks import Marks, decide_marks
from core.reading.grid import Grid
from core.reading.spelled import read_spelled
from core.reading.suffixes import first_strays, read_suffixes
from core.table.column import Column
from core.table.names import shown_names
from core.table.wells import PLACE_NAMES

_COMMAS_ASSUMED = note(
    "This table has semicolons and only whole numbers, so its results get decimal commas, as in "
    "0,5. If you need 0.5, say that the decimal mark is a point."
).settled_by("decimal")


def read_columns(
    grid: Grid,
    series: Sequence[pd.Series],
    header: Sequence[str],
    decimal: DecimalMark | None,
    progress: Progress,
) -> tuple[list[Column], Marks, list[Message]]:
    names = shown_names(header)

    def read(
        cells: Sequence[pd.Series], progress: Progress, amounts: Collection[int] = ()
    ) -> tuple[list[Column], Marks]:
        if decimal:
            marks = Marks([decimal] * len(cells), decimal, [])
        else:
            delimiter = grid.dialect.delimiter if grid.dialect else None
            marks = decide_marks(cells, names, delimiter, grid.origin.name, amounts)
        return numeric_views(cells, marks.columns, progress), marks

    columns, marks = read(series, progress)
    strays = first_strays(columns)
    if readings := read_suffixes(columns, strays):  # `1,5 kg` has a say in the decimal mark too
        bare = [
            readings[p].bare(cells) if p in readings else cells for p, cells in enumerate(series)
        ]
        columns, marks = read(bare, unwatched, readings)
        for position, reading in readings.items():
            columns[position] = reading.restored(columns[position], series[position])
    findings = follow_conventions(columns, header, marks)
    on_spelled = read_spelled(columns, strays)
    findings += (
        (reading.meaning.value, position, int(reading.rows[0]))
        for position, reading in readings.items()
        if columns[position].is_numeric
    )
    notices = [_COMMAS_ASSUMED] if marks.is_assumed else []
    notices += about_columns(findings + on_spelled, columns, names)
    described = [_described(grid, p, header[p], column) for p, column in enumerate(columns)]
    return described, marks, notices


def under_labels(column: Column, cells: pd.Series) -> Column:
    """Put back the rows of class labels above a column. They count as blanks, and stay as text."""
    count = len(cells) - len(column.values)
    return replace(
        column,
        cells=cells,
        values=np.concatenate([np.full(count, np.nan), column.values]),
        stray=np.concatenate([np.full(count, not column.is_numeric), column.stray]),
    )


def _described(grid: Grid, position: int, name: str, column: Column) -> Column:
    """Add what the file says of a column."""
    if grid.plates:
        return replace(column, places_wells=position < len(PLACE_NAMES), wells=grid.cells)
    if grid.pandas and name in grid.pandas.index:
        return replace(column, is_index=True)
    if grid.variables:
        return column.described_by(grid.variables[position])
    if grid.look:
        return replace(column, look=grid.look.columns[position])
    if position in grid.were_hidden_rows:
        column = replace(column, was_hidden_row=True)
    if grid.has_features and position > grid.class_columns:
        return replace(column, is_feature=True)
    return replace(column, holds_classes=True) if 0 < position <= grid.class_columns else column
