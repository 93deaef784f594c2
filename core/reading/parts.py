"""Reading a long file part by part, so that its memory does not grow with its rows.

The first part decides the layout, and the later ones are checked against it. If one does not fit,
reads a column in another way, or has a row that could sum up other parts, `NotInParts` says so.
"""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain
from typing import TypeVar

import numpy as np
import pandas as pd

from core.base.arrays import Floats
from core.base.pieces import in_parallel
from core.base.progress import Progress
from core.reading.decimal_marks import AmbiguousMark
from core.reading.gathering import LEAST_ROWS
from core.reading.grid import Grid, NotInParts
from core.reading.layout.find import Layout, find_layout, follow_layout
from core.reading.opening import read_grids
from core.reading.plates.listing import as_wells
from core.reading.read import table_in
from core.table.cell_store import Cells
from core.table.origin import Origin
from core.table.read_options import ReadOptions
from core.table.table import Table

_Result = TypeVar("_Result")
PART_BYTES = 24 * 2**20  # each part has its cost in checks, and several are held at a time
_ROWS_OVERLAPPED = 8  # enough to see another table's title and header across the cut
_LAST_ROWS = 8  # a total may have a footer under it
_NEARLY = 0.01


def read_parts(
    origin: Origin,
    options: ReadOptions,
    progress: Progress,
    work: Callable[[Table], _Result],
    *,
    needs_numbers: bool = True,
) -> Generator[_Result, None, None]:
    """Give what `work` makes of each part, in order. Closing it lets go of the file."""

    def read(grid: Grid, layout: Layout | None) -> tuple[Table, Floats, _Result]:
        try:
            table = table_in(grid, options, needs_numbers=needs_numbers, layout=layout)
        except AmbiguousMark as doubt:
            raise NotInParts if grid.is_part else doubt from None
        return table, _sums(table), work(table)

    size = None if _need_the_whole_table(options) else PART_BYTES
    with closing(read_grids(origin, options, progress, size)) as grids:
        first = next(grids)
        if not first.has_more:
            yield read(first, None)[-1]
            return
        parts = _laid_out(first, grids, options)
        choices, sums = dict[object, object](), np.zeros(1)
        may_have_totals = not (first.names or options.keep_totals)
        del first
        # The first goes alone, as its refusal comes before any trouble further down.
        done = chain([read(*next(parts))], in_parallel(lambda part: read(*part), parts))
        for table, part_sums, result in done:
            if any(choices.setdefault(key, choice) != choice for key, choice in _choices(table)):
                raise NotInParts
            with np.errstate(all="ignore"):
                sums = sums + part_sums
                last_rows = table.columns.values_at(range(table.width), slice(-_LAST_ROWS, None)).T
                # A total without a label holds half of its column's sum.
                could_be_total = (np.abs(2 * last_rows - sums) < _NEARLY * np.abs(sums)).any()
            yield result
    if may_have_totals and could_be_total:
        raise NotInParts


@np.errstate(all="ignore")
def _sums(table: Table) -> Floats:
    lines = (block.values for block in table.columns.blocks)
    return np.concatenate([np.sum(some, axis=1, where=~np.isnan(some)) for some in lines])


def _need_the_whole_table(options: ReadOptions) -> bool:
    starts_late = max(options.first_row or 0, options.header_row or 0) > LEAST_ROWS // 2
    is_marked = options.area or options.table or options.last_row
    # An attached sheet's key may match only where it has no rival.
    return bool(starts_late or is_marked or options.transpose or options.attached)


def _laid_out(
    grid: Grid, later: Iterator[Grid], options: ReadOptions
) -> Iterator[tuple[Grid, Layout | None]]:
    """Give each part with its layout. The header, and the end of the part before, go on top."""
    if grid.names:
        yield from ((part, None) for part in chain([grid], later))
        return
    if as_wells(grid, options).plates:
        raise NotInParts
    layout = find_layout(grid, options)
    header = grid.cells.take(np.array(layout.header_with_units, np.intp))
    yield grid, layout
    for part in later:
        rows = header, grid.cells.take(slice(-_ROWS_OVERLAPPED, None)), part.cells
        index = pd.RangeIndex(-sum(map(len, rows)), 0) + part.cells.index[-1] + 1
        cells = Cells.vstack(rows).with_index(index)
        grid, extended = part, replace(part, cells=cells)
        yield extended, follow_layout(layout, extended, options, len(cells) - len(part.cells))


def _choices(table: Table) -> Iterator[tuple[object, object]]:
    """Give what was decided about each column from its cells."""
    declared = table.columns.with_missing_codes(table.source.options.missing)
    templates = table.columns.templates
    for position in np.flatnonzero(declared.counts + declared.unparsed_counts).tolist():
        template, is_numeric = templates[position], declared.is_numeric.item(position)
        yield (position, "cells"), (template.read_as, is_numeric)
        if is_numeric:
            yield (position, "numbers"), (template.decimal, template.in_percent)
