"""The top left corner of a table, as one reading of its file would give it."""

from contextlib import closing, suppress
from dataclasses import dataclass, replace

from core.base.messages import Joined, Refusal, note
from core.base.progress import Progress
from core.reading.decimal_marks import AmbiguousMark
from core.reading.grid import Grid
from core.reading.opening import read_grids
from core.reading.read import table_in
from core.table.area import Area
from core.table.cells import text_of
from core.table.formatting import displayed_texts
from core.table.how_read import how_read
from core.table.read_options import ReadOptions
from core.table.table import Table

ROWS_SHOWN, COLUMNS_SHOWN = 4, 8
_ROWS_READ, _COLUMNS_READ, _BYTES_READ = 2000, 200, 2**20


@dataclass(frozen=True)
class ThumbnailColumn:
    name: str
    cells: list[str]
    is_numeric: bool


@dataclass(frozen=True)
class Thumbnail:
    columns: list[ThumbnailColumn]
    facts: Joined


def same_cells(one: ReadOptions, other: ReadOptions) -> bool:
    """Whether two readings of a file start from the same grid."""
    return all(getattr(one, k) == getattr(other, k) for k in ("sheet", "encoding", "delimiter"))


def thumbnail_of(
    grid: Grid, read_with: ReadOptions, options: ReadOptions, progress: Progress
) -> Thumbnail:
    """Show another reading of a grid's file. Of a large one, only the corner is worked out."""
    if not same_cells(read_with, options):
        with closing(read_grids(grid.origin, options, progress, _BYTES_READ)) as parts:
            grid = next(parts)
    is_whole, grid = not grid.has_more, replace(grid, is_part=False, has_more=False)
    height, width = grid.cells.shape
    if height > _ROWS_READ or width > _COLUMNS_READ:
        row, column = int(grid.cells.index[0]), grid.first_column
        corner = Area(range(row, row + _ROWS_READ), range(column, column + _COLUMNS_READ))
        with suppress(Refusal):  # the table may lie further on
            return _thumbnail(_table(grid.within(corner), options), is_whole=False)
    return _thumbnail(_table(grid, options), is_whole=is_whole)


def _table(grid: Grid, options: ReadOptions) -> Table:
    options = replace(options, attached=None)  # a corner may have none of the sheet's keys
    try:
        return table_in(grid, options, needs_numbers=False)
    except AmbiguousMark:  # the cells look the same with either
        return table_in(grid, replace(options, decimal="."), needs_numbers=False)


def _thumbnail(table: Table, *, is_whole: bool) -> Thumbnail:
    columns = []
    for index, column in enumerate(table.columns[:COLUMNS_SHOWN]):
        cells, decimal = column.cells.iloc[:ROWS_SHOWN], table.source.decimal
        texts = text_of(cells, decimal).fill_null("").to_pylist()
        shown = displayed_texts(texts, cells, column.formatting, decimal)
        columns.append(ThumbnailColumn(table.given_names[index], shown, table.has_numbers(index)))
    _, height, width, *facts = how_read(table)
    if is_whole:
        has_numbers = any(map(table.has_numbers, range(table.width)))
        facts = [height, width, *([] if has_numbers else [note("no numbers")]), *facts]
    return Thumbnail(columns, Joined(facts, " · "))
