"""From a file, or pasted cells, to a table."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from core.base.arrays import flags
from core.base.messages import Refusal, error, excerpt, note, opening_words, phrase
from core.base.progress import Progress, stage, unwatched
from core.reading.columns import numeric_views
from core.reading.conventions import follow_conventions
from core.reading.decimal_marks import Marks, decide_marks
from core.reading.grid import Grid
from core.reading.layout.find import Layout, find_layout
from core.reading.layout.totals import summary_rows
from core.reading.opening import read_grid, refusing_trouble
from core.table.cells import at_rows, row_cells, row_text, text_of
from core.table.names import shown_names
from core.table.source import NO_HEADER, ONE_COLUMN, Origin, ReadOptions, Source
from core.table.table import Table

_ROWS_JUDGED, _COLUMNS_JUDGED = 200, 250
_ONE_COLUMN_OF_COMMAS = note(
    "Every line reads as one number with a decimal comma. If these are two columns, choose the "
    "comma as the separator."
)


def read_table(
    origin: Origin,
    options: ReadOptions | None = None,
    progress: Progress = unwatched,
    *,
    needs_numbers: bool = True,
) -> Table:
    """Read the table in a file, or refuse with the reason."""
    options = options or ReadOptions()
    grid = read_grid(origin, options, stage(progress, 0, 0.5))
    return table_in(grid, options, stage(progress, 0.5, 1), needs_numbers=needs_numbers)


def table_in(
    grid: Grid, options: ReadOptions, progress: Progress = unwatched, *, needs_numbers: bool = True
) -> Table:
    with refusing_trouble(grid.origin):
        table = _table_in(grid, options, progress)
    if needs_numbers and not any(map(table.has_numbers, range(table.width))):
        raise _no_numbers(grid, table)
    return table


def _no_numbers(grid: Grid, table: Table) -> Refusal:
    """Name the column that comes nearest to numbers, unless the rows were not cut into cells."""

    def digits(position: int) -> int:
        cells = text_of(table.columns[position].cells, rows=slice(_ROWS_JUDGED))
        return int(flags(pc.match_substring_regex(cells, r"^\W*\d")).sum())

    nearest = max(reversed(range(min(table.width, _COLUMNS_JUDGED))), key=digits)
    column = table.columns[nearest]
    if table.width > 1 and digits(nearest) and column.stray.any():
        message = error(
            "{file} has no column of numbers. {column} comes nearest, but holds text such as "
            "{cells}. Correct those cells, or say which words stand for missing values.",
            file=grid.origin.name,
            column=excerpt(table.names[nearest]),
            cells=column.listing(column.stray),
        )
        return Refusal(message, "missing")
    message = error(
        "{file} has no column of numbers, so there is nothing to scale. If it should have, "
        "check how it is read: its separator, its sheet, or words that stand for missing "
        "values.",
        file=grid.origin.name,
    )
    return Refusal(message, "sheet" if grid.sheets else "delimiter" if grid.dialect else None)


def _table_in(grid: Grid, options: ReadOptions, progress: Progress) -> Table:
    if grid.names is None:
        layout = find_layout(grid, options)
    else:
        layout = Layout(None, np.arange(len(grid.cells)), len(grid.names))
    cells = at_rows(grid.cells, layout.rows)
    if cells.shape[1] > layout.width:
        cells = cells.iloc[:, : layout.width]
    series = [column for _, column in cells.items()]
    header = _header(grid, layout)
    names = [""] * layout.width if header is None else text_of(header).fill_null("").to_pylist()
    progress(0.1)

    if options.decimal:
        marks = Marks([options.decimal] * len(series), options.decimal, [])
    else:
        delimiter = grid.dialect.delimiter if grid.dialect else None
        marks = decide_marks(series, shown_names(names), delimiter, grid.origin.name)
    columns = numeric_views(series, marks.columns, stage(progress, 0.2, 1))
    columns, remarks = follow_conventions(columns, shown_names(names), names, marks)
    for position, name in enumerate(names):
        if grid.pandas and name in grid.pandas.index:
            columns[position] = replace(columns[position], is_index=True)
        if grid.variables:
            columns[position] = columns[position].described_by(grid.variables[position])
        if grid.look:
            columns[position] = replace(columns[position], look=grid.look.columns[position])

    notices = (*grid.notices, *layout.notices, *remarks)
    finds_its_end = options.last_row is None and grid.names is None
    if finds_its_end and (
        count := summary_rows(cells, [c.without(options.missing) for c in columns])
    ):
        wording = phrase(
            (
                "Row {first} holds totals and is left out: {text}.",
                "Rows {first} to {last} hold totals or averages and are left out, from {text}.",
            )
        )
        first, last = cells.index[[-count, -1]]
        text = opening_words(" ".join(row_text(cells, -count)))
        notices += (note(wording, count=count, first=first, last=last, text=text),)
        cells = cells.iloc[:-count]
        columns = [column.take(slice(-count)) for column in columns]
    is_bare_list = header is None and grid.dialect and grid.dialect.delimiter == ONE_COLUMN
    if is_bare_list and options.delimiter is None and marks.table == ",":
        notices += (_ONE_COLUMN_OF_COMMAS,)

    source = Source(
        grid.origin,
        options,
        NO_HEADER if layout.header is None else int(grid.cells.index[layout.header]),
        marks.table,
        layout.dialect,
        grid.sheet,
        len(grid.sheets),
        grid.accented_word,
        grid.first_column,
        grid.pandas,
        grid.look,
        grid.suffix,
    )
    return Table(cells, tuple(columns), header, tuple(names), source, notices)


def _header(grid: Grid, layout: Layout) -> pd.Series | None:
    if grid.names is not None:
        return pd.Series(grid.names, dtype=object)
    if layout.header is None:
        return None
    written = row_cells(grid.cells, layout.header).tolist()
    return pd.Series(([None] * layout.header_shift + written)[: layout.width], dtype=object)
