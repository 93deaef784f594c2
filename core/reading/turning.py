"""Making a table's columns its rows, for files that have their samples in columns."""

import numpy as np
import pandas as pd

from core.base import limits
from core.base.messages import Refusal, error, excerpt, first_few, note
from core.reading.grid import Grid
from core.table.cells import text_of, turned_cells
from core.table.table import Table

_HIDDEN = note("The hidden columns are left out of the turned table: {columns}.")


def turned(table: Table, grid: Grid) -> Grid:
    """Trade the header for the first column. Rows are numbered as the file's columns are."""
    limits.check_shape(grid.origin.name, table.width, table.height + 1)
    shown = [p for p, column in enumerate(table.columns) if not column.is_hidden]
    if len(shown) < 2:
        raise Refusal(error("A table of one column cannot be turned."), "transpose")
    first = shown.pop(0)
    if first and table.columns[first].is_numeric:
        message = error(
            "The first column would name the turned table's columns, but it is hidden. Show it in "
            "the workbook, or do not turn the table."
        )
        raise Refusal(message, "transpose")
    if any(column.lacks_results for column in table.columns):
        message = error(
            "A table with formulas that have no result cannot be turned. Open the workbook in your "
            "spreadsheet program and save it, which computes them."
        )
        raise Refusal(message, "transpose")
    names = text_of(table.columns[first].cells).fill_null("").to_pylist()
    cells = turned_cells([table.names[p] for p in shown], [table.columns[p].cells for p in shown])
    cells.index = pd.Index(np.array(shown) + grid.first_column + 1)
    hidden = [excerpt(n) for n, c in zip(table.names, table.columns, strict=True) if c.is_hidden]
    hidden_rows = table.source.look.hidden_rows if table.source.look else ()
    return Grid(
        grid.origin,
        cells,
        table.source.dialect,
        grid.accented_word,
        grid.sheet,
        grid.sheets,
        (table.written_names[first], *names),
        suffix=grid.suffix,
        class_columns=table.source.class_rows,
        were_hidden_rows={
            int(p) + 1 for p in np.flatnonzero(np.isin(table.cells.index, hidden_rows))
        },
        notices=(_HIDDEN.about(columns=first_few(hidden)),) if hidden else (),
    )
