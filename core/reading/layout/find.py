"""Finding the table inside a grid, by one rule for text files and workbooks."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from core.base.arrays import Flags, Indices, flags
from core.base.messages import (
    Message,
    Refusal,
    error,
    first_few,
    note,
    opening_words,
    phrase,
    warning,
)
from core.reading.grid import Grid
from core.reading.layout.edges import find_last, find_top
from core.reading.layout.survey import Survey
from core.table.cells import at_rows, text_of
from core.table.source import Dialect, ReadOptions

_ROWS_AT_TOP = 1000
_ROWS_AT_BOTTOM = 200


@dataclass(frozen=True, eq=False)
class Layout:
    """Where the table lies, by position in the grid."""

    header: int | None
    rows: Indices
    width: int
    header_shift: int = 0  # 1 when the header has no name for the first column
    dialect: Dialect | None = None  # the grid's, with what the table's rows add to it
    notices: tuple[Message, ...] = ()


def find_layout(grid: Grid, options: ReadOptions) -> Layout:
    cells, name = grid.cells, grid.origin.name
    used = np.flatnonzero(~_blank_rows(cells))
    if not len(used):
        message = error("{file} is empty: it has no filled cells.", file=name)
        raise Refusal(message, "sheet" if len(grid.sheets) > 1 else None)

    header, first = _top(cells, used, options)
    if options.last_row is None:
        last = _bottom(cells, used[used >= first])
    else:
        last = _position(cells, options.last_row)
    rows = used[(used >= first) & (used <= last)]
    if not len(rows):
        message = error(
            "{file} has no rows of data below its header. Check that the whole table was saved.",
            file=name,
        )
        raise Refusal(message, "first_row")

    length = _usual_length(cells, rows)
    width, shift = _width(grid, header, rows, length)
    notices = _left_out(cells, used, header, rows)
    # Blank rows right under the header are rows of the table too.
    above = used[used < rows[0]]
    start = rows[0] if header is None else above.max(initial=header) + 1
    if options.first_row is not None or (options.keep_blank_rows and not len(above)):
        start = 0 if options.first_row is None else first
    span = np.arange(start, rows[-1] + 1)
    if options.keep_blank_rows:
        rows = span
    elif len(span) > len(rows):
        blank = cells.index[np.setdiff1d(span, rows, assume_unique=True)]
        wording = phrase(
            (
                "Row {rows} is blank and is left out.",
                "{count:,} blank rows are left out: {rows}.",
            )
        )
        notices.append(note(wording, count=len(blank), rows=first_few(list(blank[:6]))))
    if shift:
        notices.append(
            warning(
                "The header has one name fewer than the rows have cells, so the first column is "
                "taken to have no name. Check that each name stands over its own column."
            )
        )
    header_length = length if header is None else int(cells.iloc[header].notna().sum()) + shift
    dialect = grid.dialect and replace(
        grid.dialect,
        trailing_delimiters=max(length - width, 0),
        trailing_in_header=max(header_length - width, 0),
    )
    return Layout(header, rows, width, shift, dialect, tuple(notices))


def _top(cells: pd.DataFrame, used: Indices, options: ReadOptions) -> tuple[int | None, int]:
    """Give the header's position and that of the first row of data."""
    first = None if options.first_row is None else _position(cells, options.first_row)
    header = _position(cells, options.header_row) if options.header_row else None
    if header is not None and first is not None and first <= header:
        message = error("The first row of data must come below the header row.")
        raise Refusal(message, "first_row")

    sample = used[used >= (header or 0)][:_ROWS_AT_TOP]
    if not len(sample):
        return header, len(cells)
    top = find_top(Survey.of(cells, sample))
    found_header = None if top.header is None else int(sample[top.header])
    found_first = int(sample[top.first]) if top.first < len(sample) else len(cells)
    if options.header_row is None:
        header = found_header
        if header is not None and first is not None and first <= header:
            header = None
    elif header is None:
        found_first = found_first if found_header is None else found_header
    elif header != found_header:
        found_first = header + 1
    return header, found_first if first is None else first


def _bottom(cells: pd.DataFrame, rows: Indices) -> int:
    """Give the position of the last row that is not a note below the table."""
    sample = rows[-_ROWS_AT_BOTTOM:]
    if not len(sample):
        return -1
    return int(sample[find_last(Survey.of(cells, sample))])


def _width(grid: Grid, header: int | None, rows: Indices, length: int) -> tuple[int, int]:
    """Give the table's width and its header's shift, or refuse a row that is too long."""
    cells = grid.cells
    opening = cells.iloc[rows[0] if header is None else header]
    reach = cells.shape[1]
    while reach > 1 and not _filled(at_rows(cells[reach - 1], rows)).any():
        reach -= 1
    named = 0
    if header is not None:
        written = opening.fillna("").astype(str).str.strip().to_numpy() != ""
        named = int(np.flatnonzero(written).max(initial=-1)) + 1
    if grid.dialect is None:  # a sheet's columns are what they are
        return max(reach, named), 0

    allowed = int(opening.notna().sum())
    if header is None:
        allowed = max(allowed, length)
    shift = int(
        length > allowed
        and reach == allowed + 1
        and _filled(at_rows(cells[allowed], rows)).mean() > 0.5
    )
    if reach > allowed + shift:
        too_long = np.any([_filled(at_rows(cells[p], rows)) for p in range(allowed, reach)], axis=0)
        row = cells.iloc[rows[np.argmax(too_long)]]
        message = error(
            "Row {row} of {file} has {found} cells, where the table has {width}. A "
            "separator inside a cell is the usual cause: put that cell in double quotes. If the "
            "row is not data, or the separator is another one, change how the file is read.",
            row=row.name,
            file=grid.origin.name,
            found=int(row.notna().sum()),
            width=allowed,
        )
        raise Refusal(message, "delimiter")
    return max(reach, named + shift), shift


def _left_out(
    cells: pd.DataFrame, used: Indices, header: int | None, rows: Indices
) -> list[Message]:
    top = rows[0] if header is None else header
    groups = {
        phrase(
            (
                "Row {first}, above the table, is left out: {text}.",
                "Rows {first} to {last}, above the table, are left out. They start with {text}.",
            )
        ): used[used < top],
        phrase(
            (
                "Row {first}, under the header, holds units or notes and is left out: {text}.",
                "Rows {first} to {last}, under the header, are left out. They start with {text}.",
            )
        ): used[(used > top) & (used < rows[0])],
        phrase(
            (
                "Row {first}, below the table, is left out: {text}.",
                "Rows {first} to {last}, below the table, are left out. They start with {text}.",
            )
        ): used[used > rows[-1]],
    }
    return [
        note(
            wording,
            count=len(group),
            first=cells.index[group[0]],
            last=cells.index[group[-1]],
            text=opening_words(Survey.of(cells, group[:1]).line(0)),
        )
        for wording, group in groups.items()
        if len(group)
    ]


def _position(cells: pd.DataFrame, row: int) -> int:
    if row not in cells.index:
        message = error(
            "There is no row {row}. Choose one from {first} to {last}.",
            row=row,
            first=cells.index[0],
            last=cells.index[-1],
        )
        raise Refusal(message)
    return int(row - cells.index[0])


def _blank_rows(cells: pd.DataFrame) -> Flags:
    blank = np.ones(len(cells), bool)
    for _, column in cells.items():
        blank[blank] = ~_filled(at_rows(column, np.flatnonzero(blank)))
        if not blank.any():
            break
    return blank


def _usual_length(cells: pd.DataFrame, rows: Indices) -> int:
    """Give the number of cells, empty ones too, that most rows have."""
    length = cells.shape[1]
    while length > 1 and at_rows(cells[length - 1], rows).notna().mean() <= 0.5:
        length -= 1
    return length


def _filled(cells: pd.Series) -> Flags:
    text = text_of(cells)
    return flags(pc.not_equal(text, "")) & ~flags(pc.utf8_is_space(text))
