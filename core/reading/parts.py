"""Reading a long file part by part, so that its memory does not grow with its rows.

Each part is read by the rules for a whole table. If all come to the same decisions, the whole would
have too. If not, or if a row could be the sum of other parts, `NotInParts` says so.
"""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd

from core.base.arrays import Floats
from core.base.pieces import in_parallel
from core.base.progress import Progress
from core.reading.decimal_marks import AmbiguousMark
from core.reading.gathering import LEAST_ROWS
from core.reading.grid import Grid, Lead, NotInParts
from core.reading.opening import read_grids
from core.reading.read import table_in
from core.table.source import Origin, ReadOptions
from core.table.table import Table

_Result = TypeVar("_Result")
PART_BYTES = 24 * 2**20  # twice that is a tenth faster, and takes a quarter more memory
_ROWS_OVERLAPPED = 8  # enough to see another table's title and header across the cut
_LAST_ROWS = 8  # a total may have a footer under it
_NEARLY = 0.01


class _Reading(NamedTuple):
    """What must be compared between the parts."""

    decisions: dict[object, object]
    sums: Floats
    last_rows: Floats


def read_parts(
    origin: Origin,
    options: ReadOptions,
    progress: Progress,
    work: Callable[[Table], _Result],
    *,
    needs_numbers: bool = True,
) -> Generator[_Result, None, None]:
    """Give what `work` makes of each part, in order. Closing it lets go of the file."""
    with closing(part_grids(origin, options, progress)) as grids:
        yield from _worked_on(grids, options, work, needs_numbers=needs_numbers)


def _worked_on(
    grids: Iterator[Grid],
    options: ReadOptions,
    work: Callable[[Table], _Result],
    *,
    needs_numbers: bool,
) -> Iterator[_Result]:
    def read(grid: Grid) -> Table:
        try:
            return table_in(grid, options, needs_numbers=needs_numbers)
        except AmbiguousMark:
            if grid.is_part:
                raise NotInParts from None
            raise

    def work_on(table: Table) -> tuple[_Reading, _Result]:
        return _reading_of(table), work(table)

    grid = next(grids)
    table = read(grid)
    if not grid.goes_on:
        yield work(table)
        return
    later = grids if grid.names else _with_leads(grids, grid, table)
    results = chain([work_on(table)], in_parallel(lambda part: work_on(read(part)), later))
    may_have_totals = not (grid.names or options.keep_totals)
    decisions, sums = dict[object, object](), np.zeros(table.width)
    del grid, table
    for reading, result in results:
        if any(
            decisions.setdefault(key, choice) != choice for key, choice in reading.decisions.items()
        ):
            raise NotInParts
        with np.errstate(all="ignore"):
            sums += reading.sums
        yield result
    if may_have_totals and _could_be_totals(reading.last_rows, sums):
        raise NotInParts


def part_grids(
    origin: Origin, options: ReadOptions, progress: Progress, *, whole: bool = False
) -> Generator[Grid, None, None]:
    """Give a file's cells in parts, unless the options speak of it as a whole."""
    is_whole = whole or options.transpose or options.area or options.table or options.last_row
    is_whole = is_whole or bool(options.attached)  # a key may match only where it has no rival
    is_whole = is_whole or max(options.first_row or 0, options.header_row or 0) > LEAST_ROWS // 2
    return read_grids(origin, options, progress, None if is_whole else PART_BYTES)


def _with_leads(grids: Iterator[Grid], first: Grid, table: Table) -> Iterator[Grid]:
    """Put the file's header, and the end of the part before, on top of each later part."""
    header = first.cells.loc[list(table.source.header_rows)]
    lead = Lead(len(header), len(header) + _ROWS_OVERLAPPED)
    above = first.cells.iloc[-_ROWS_OVERLAPPED:]
    del first, table
    for grid in grids:
        cells = pd.concat([header, above, grid.cells])
        cells.index = pd.RangeIndex(grid.cells.index[0] - lead.height, grid.cells.index[-1] + 1)
        above = grid.cells.iloc[-_ROWS_OVERLAPPED:]
        yield replace(grid, cells=cells, lead=lead)


def _reading_of(table: Table) -> _Reading:
    decisions: dict[object, object] = {
        "names": table.written_names,
        "dialect": table.source.dialect,
    }
    for position, column in enumerate(table.columns):
        declared = column.without(table.source.options.missing)
        if declared.count or declared.stray.any():
            decisions[position, "cells"] = column.read_as, declared.is_numeric
        if declared.is_numeric:
            decisions[position, "numbers"] = column.decimal, column.in_percent
    with np.errstate(all="ignore"):
        sums = np.array([_sum(column.values, column.count) for column in table.columns])
    return _Reading(decisions, sums, np.array([c.values[-_LAST_ROWS:] for c in table.columns]).T)


def _sum(values: Floats, count: int) -> float:
    return float(values.sum() if count == len(values) else np.nansum(values))


def _could_be_totals(rows: Floats, sums: Floats) -> bool:
    """Whether one of these rows holds half of a column's sum, as a total without a label does."""
    with np.errstate(all="ignore"):
        return bool((np.abs(2 * rows - sums) < _NEARLY * np.abs(sums)).any())
