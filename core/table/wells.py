"""The wells of a plate: their names, and the columns of a table that hold them."""

import re
from collections.abc import Iterable
from itertools import islice
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.base.arrays import Indices, Texts
from core.table.cells import text_of
from core.table.table import Table

PLACE_NAMES = "plate", "well", "row", "column"  # the first columns of a list made from grids
ROW_LETTERS = (*ascii_uppercase, *(f"A{letter}" for letter in "ABCDEF"))
PLATE_WORD = r"(?:micro)?(?:plate|platte|plaque|placa|piastra|plaat|планшет|プレート|板|bar\s?code)"
_NAMED_AS_PLATE = re.compile(rf"(?i)(?:\w+[\W_])?{PLATE_WORD}[\W_]*(?:id|name|no|nr|number)?\W*")
_NAMED_AS_WELL = re.compile(r"(?i)well|pos|puits|pocillo|poço|孔|ウェル")
_WELL = r"^\s*(?P<row>A[A-F]|[A-Z])[ :_-]?0*(?P<column>[1-9]\d?)\s*$"
_ROWS_JUDGED, _COLUMNS_JUDGED, _FEWEST_UNNAMED = 400, 50, 24


class PlateSize(NamedTuple):
    rows: int
    columns: int


SIZES = PlateSize(6, 8), PlateSize(8, 12), PlateSize(16, 24), PlateSize(32, 48)
MOST_COLUMNS = SIZES[-1].columns


def size_holding(rows: Indices, columns: Indices) -> PlateSize:
    """Give the smallest plate that has these wells."""
    row, column = rows.max(initial=0), columns.max(initial=0)
    return next(size for size in SIZES if row < size.rows and column < size.columns)


def well_name(row: int, column: int) -> str:
    return f"{ROW_LETTERS[row]}{column + 1}"


def parse_wells(names: Texts) -> tuple[Indices, Indices]:
    """Give the row and column of `A1`, `a01` or `AF48`, from 0. Both are -1 for any other text."""
    distinct = names.fill_null("").dictionary_encode()
    parts = pc.extract_regex(pc.utf8_upper(distinct.dictionary), _WELL)
    rows = pc.index_in(pc.struct_field(parts, "row"), pa.array(ROW_LETTERS)).fill_null(-1)
    columns = np.asarray(pc.struct_field(parts, "column").cast(pa.int64()).fill_null(0)) - 1
    places = np.where(columns < MOST_COLUMNS, [np.asarray(rows), columns], -1)
    codes = np.asarray(distinct.indices)
    return places[0, codes], places[1, codes]


def well_column(table: Table) -> int | None:
    """Find the column of wells. Without a name that says so, a few like `T1` are not enough."""
    if table.source.plates:
        return PLACE_NAMES.index("well")
    unnamed = None
    for position, name in _first_names(table):
        if (column := table.columns[position]).count:
            continue
        cells = text_of(column.cells, rows=slice(_ROWS_JUDGED))
        rows, columns = parse_wells(cells.filter(column.unparsed[:_ROWS_JUDGED]))
        if not len(rows) or (rows < 0).mean() > 0.1:
            continue
        if _NAMED_AS_WELL.search(name):
            return position
        wells = set(zip(rows.tolist(), columns.tolist(), strict=True))
        if unnamed is None and len(wells) >= _FEWEST_UNNAMED and {0, 1, 2} <= set(rows.tolist()):
            unnamed = position
    return unnamed


def plate_column(table: Table) -> int | None:
    """Find the column that tells the plates apart, by its name."""
    return next((p for p, name in _first_names(table) if _NAMED_AS_PLATE.fullmatch(name)), None)


def _first_names(table: Table) -> Iterable[tuple[int, str]]:
    return islice(enumerate(table.names), _COLUMNS_JUDGED)
