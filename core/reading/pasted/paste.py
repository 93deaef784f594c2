"""Choosing among the forms in which cells were copied."""

import re
from dataclasses import replace
from xml.etree.ElementTree import ParseError

import numpy as np
import pyarrow as pa

from core.base.messages import warning
from core.base.progress import Progress, no_progress, stage
from core.numbers.marks import DecimalMark
from core.reading.columns import parse_columns, with_formatting
from core.reading.conventions import as_shares, percents_in
from core.reading.grid import Grid
from core.reading.layout.width import filled
from core.reading.pasted.excel import read_excel
from core.reading.pasted.html import read_html
from core.reading.text.reader import text_grids
from core.table.cell_store import Cells
from core.table.columns import Columns
from core.table.origin import Paste
from core.table.read_options import ReadOptions

_STATES_NUMBERS = re.compile(r"\ssdval=|\sdata-sheets-value=")
_AS_SHOWN = warning(
    "These cells came only as the spreadsheet shows them, so their numbers may be rounded. That "
    "happens with very many cells, with hidden rows or columns, and with some programs. For all "
    "the digits, save the workbook and open it here."
)


def read_paste(paste: Paste, options: ReadOptions, progress: Progress) -> Grid:
    """Give the values behind the cells' formats if all of them are there, and else the text."""
    (plain,) = text_grids(paste, options, stage(progress, 0, 0.1), None)
    rich = _rich_grid(paste, stage(progress, 0.1, 1))
    if rich and _has_every_cell(rich, plain, has_tabs="\t" in paste.text):
        return rich
    cells = plain.cells
    if above := cells.index[0] - 1:  # a `sep=` line is a row too
        blank = Cells.of([pa.nulls(above, pa.string())])
        cells = Cells.vstack([blank, cells])
    notices = (_AS_SHOWN,) if paste.is_from_spreadsheet else ()
    return replace(plain, cells=cells, notices=(*plain.notices, *notices))


def pasted_columns(grid: Grid, decimal: DecimalMark) -> Columns:
    """Give every cell as it came, so that a copy can give back those outside the table too."""
    columns = parse_columns(grid.cells, [decimal] * grid.cells.width, no_progress)
    return with_formatting(columns, grid.formatting) if grid.formatting else columns


def with_shares(columns: Columns, paste: Paste) -> Columns:
    """Read the text `56%` as the 0.56 that its spreadsheet holds."""
    if not (paste.is_from_spreadsheet and "%" in paste.text):
        return columns
    return Columns.of(as_shares(column, percents_in(column)) for column in columns)


def _rich_grid(paste: Paste, progress: Progress) -> Grid | None:
    try:
        if paste.xml:
            return read_excel(paste.xml, progress).grid(paste)
        if _STATES_NUMBERS.search(paste.html):
            return read_html(paste.html, progress).grid(paste)
    except (ParseError, ValueError):  # any web page can put such marks on the clipboard
        pass
    return None


def _has_every_cell(rich: Grid, plain: Grid, *, has_tabs: bool) -> bool:
    """Whether as many rows and columns are filled. Calc's HTML leaves out the hidden ones."""

    def extent(grid: Grid) -> tuple[int, int]:
        marks = np.array(list(map(filled, grid.cells)), bool, ndmin=2)
        return int(marks.any(axis=0).sum()), int(marks.any(axis=1).sum())

    (rows, columns), (plain_rows, plain_columns) = extent(rich), extent(plain)
    return rows == plain_rows and (columns == plain_columns or not has_tabs)
