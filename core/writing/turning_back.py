"""Giving a turned table back the way round that it came."""

from dataclasses import replace

import numpy as np

from core.base.arrays import ALL
from core.pipeline.output import Output, OutputColumn
from core.table.cells import turned_cells
from core.table.column import Column
from core.table.looks import SheetLook


def look_turned_back(output: Output) -> SheetLook:
    """Say which rows of the table, once it is turned back, were hidden in its workbook."""
    return SheetLook((), [row for row, c in enumerate(output.columns) if c.column.was_hidden_row])


def turned_back(output: Output, *, keeps_text: bool) -> Output:
    """Make each row a column. Without `keeps_text`, unscaled numbers go out as numbers too."""
    first, *others = output.columns
    if not (has_names := first.position == 0):  # they are dropped, so there is no header
        others = [first, *others]
    cells = turned_cells([column.name for column in others], [c.column.cells for c in others])
    results = np.array([column.scaled(ALL) for column in others])
    blanked = np.array([c.blanked(ALL, row) for c, row in zip(others, results, strict=True)])
    for place, column in enumerate(others):
        if column.results is None and not keeps_text and not column.holds_codes:
            results[place] = column.column.values
    stray = np.array([column.column.stray for column in others])
    nothing, decimal = np.full(len(others), np.nan), others[0].column.decimal
    labels = Column(cells[0], nothing, np.ones(len(others), bool), decimal)
    corner = first.name if has_names else ""
    columns = [OutputColumn(corner, labels, typed_source=first.typed_source, holds_codes=True)]
    for row, name in enumerate(first.text(ALL).to_pylist() if has_names else [""] * output.height):
        sample = Column(cells[row + 1], nothing, stray[:, row], decimal, coded=blanked[:, row])
        scaled = results[:, row].__getitem__
        columns.append(replace(columns[0], name=name, column=sample, results=scaled))
    return Output(columns, len(others), has_names)
