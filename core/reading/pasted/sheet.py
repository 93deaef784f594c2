"""Gathering a spreadsheet's copied cells into a grid like that of its workbook."""

import datetime as dt
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from core.base import limits
from core.numbers.excel_dates import EPOCH_1900
from core.reading.grid import Grid
from core.reading.sheets.formatting import is_padded
from core.reading.sheets.times import convert_times
from core.table.cell_store import Cells
from core.table.formatting import ColumnFormatting, FormatRuns, Merge, SheetFormatting
from core.table.origin import Paste


@dataclass
class PastedSheet:
    """Rows and columns count from 0."""

    height: int = 0
    width: int = 0
    epoch: dt.datetime = EPOCH_1900
    cells: list[tuple[int, int, object, str | None]] = field(default_factory=list)
    merges: list[Merge] = field(default_factory=list)

    def put(self, rows: range, columns: range, value: object, code: str | None) -> None:
        """Enter a cell, which may be merged. A date is its count of days, with its format."""
        self.height, self.width = max(self.height, rows.stop), max(self.width, columns.stop)
        if value is not None:
            self.cells.append((rows.start, columns.start, value, code))
        if len(rows) * len(columns) > 1:
            self.merges.append(Merge(range(rows.start + 1, rows.stop + 1), columns))

    def grid(self, origin: Paste) -> Grid:
        limits.check_shape(
            origin.name, self.height, self.width, limits.max_sparse_cells(len(self.cells))
        )
        values, codes = np.full((2, self.height, self.width), None)
        for row, column, value, code in self.cells:
            values[row, column], codes[row, column] = value, code
        rows, formattings = np.arange(1, self.height + 1), []
        for cells, column_codes in zip(values.T, codes.T, strict=True):
            formats = FormatRuns(rows, pa.array(column_codes, pa.string()))
            convert_times(cells, formats, self.epoch)
            formatting = ColumnFormatting(formats=formats)
            formattings.append(
                replace(formatting, is_padded=is_padded(formatting, pd.Series(cells, rows, object)))
            )
        whole = SheetFormatting(formattings, merges=self.merges, epoch=self.epoch)
        return Grid(origin, Cells.of(values.T, pd.Index(rows)), formatting=whole)
