"""Cutting delimited UTF-8 text into columns."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pyarrow as pa
from pyarrow import csv

from core.base import limits
from core.base.messages import Refusal, error
from core.base.pieces import in_parallel
from core.base.progress import Progress
from core.reading.text.quoting import whole_rows

_SAMPLE_BYTES = 2**17
_PIECE_BYTES = 2**22
_BYTES_FOR_A_COLUMN = 2000  # each piece has a cost for each column, so wide files get longer ones
_BYTES_FOR_A_CELL = 8
_EMPTY_CELLS_KEPT = 100  # at the end of a row that is longer than the others


@dataclass
class _FarTooLong(Exception):
    row: int  # in its piece
    cells: int


def split_cells(data: bytearray, separator: bytes, name: str, progress: Progress) -> pa.Table:
    """Give columns as wide as the longest row, with null where a row ends early."""
    cells = _stacked(list(rows_in_pieces(data, separator, name, progress)))
    limits.check_bytes(
        name, max(column.nbytes for column in cells.columns), limits.MAX_COLUMN_BYTES
    )
    return cells


def rows_in_pieces(
    data: bytearray, separator: bytes, name: str, progress: Progress
) -> Iterator[pa.Table]:
    """Yield the rows in their order, a few megabytes at a time."""

    @cache
    def widest() -> int:
        """Give the longest row for which the grid still fits the file's size."""
        lines = max(data.count(b"\n"), data.count(b"\r"), 1)
        return limits.widest_span(len(data) // _BYTES_FOR_A_CELL) // lines

    def parse(piece: slice) -> tuple[pa.Table, int]:
        # Arrow drops a byte-order mark at the start, so a piece opens with the line end before it.
        overlap = min(piece.start, 1)
        text = memoryview(data)[piece.start - overlap : piece.stop]
        return _all_rows(text, separator, usual, widest)[overlap:], piece.stop

    height, width = 0, 0
    try:
        weights = _row_weights(data, separator)
        fitting = [length for length in weights if length < _EMPTY_CELLS_KEPT or length <= widest()]
        usual = max(fitting, key=weights.__getitem__, default=1)
        limits.check_shape(name, 1, usual)
        size = max(_PIECE_BYTES, usual * _BYTES_FOR_A_COLUMN)
        for table, done in in_parallel(parse, whole_rows(data, min(size, limits.MAX_ROW_BYTES))):
            height, width = height + len(table), max(width, table.num_columns)
            limits.check_shape(name, height, width)
            progress(done / len(data))
            yield table
    except _FarTooLong as failure:
        message = error(
            "Row {row} of {file} has {found:,} cells, far more than the other rows. Remove that "
            "row, or the separators that it has too many.",
            row=height + failure.row - bool(height),
            file=name,
            found=failure.cells,
        )
        raise Refusal(message) from failure
    except pa.ArrowInvalid as failure:
        message = error(
            "{file} has a row of more than {limit} MB, which is more than ScaleLab takes. Check "
            "that it is a table, with one row to a line.",
            file=name,
            limit=limits.MAX_ROW_BYTES // 2**20,
        )
        raise Refusal(message) from failure


def _all_rows(
    text: memoryview, separator: bytes, usual: int, widest: Callable[[], int]
) -> pa.Table:
    """Parse the rows of each length apart, and put them back in their order."""
    regular, others = _parse(text, separator, usual)
    if not others:
        return regular
    height, by_length = len(regular) + len(others), defaultdict(list)
    for row in others:
        if row.actual_columns > usual + _EMPTY_CELLS_KEPT:
            filled = row.text.rstrip(separator.decode())
            cells = row.actual_columns - (len(row.text) - len(filled))
            row = row._replace(text=filled, actual_columns=cells)
            if cells > min(widest(), limits.MAX_COLUMNS):
                raise _FarTooLong(row.number, cells)
        by_length[row.actual_columns].append(row)
    parts = [regular]
    for length, rows in by_length.items():
        lines = "".join(f"\n{row.text}" for row in rows) + "\n"
        parts.append(_parse(lines.encode(), separator, length)[0][1:])
    places = np.array([row.number - 1 for rows in by_length.values() for row in rows])
    order = np.argsort(np.concatenate([np.delete(np.arange(height), places), places]))
    return _stacked(parts).take(order)


def _stacked(tables: Sequence[pa.Table]) -> pa.Table:
    return pa.concat_tables(tables, promote_options="default")


def _row_weights(data: bytearray, separator: bytes) -> Counter[int]:
    """Count the text in the first rows that have several cells, by how many they have."""
    head, weights = memoryview(data)[next(whole_rows(data, _SAMPLE_BYTES))], Counter[int]()
    for row in _parse(head, separator, 1)[1]:
        if text := len(row.text) - (row.actual_columns - 1):
            weights[row.actual_columns] += text
    return weights


def _parse(
    text: bytes | memoryview, separator: bytes, width: int
) -> tuple[pa.Table, list[csv.InvalidRow]]:
    """Parse the rows that have `width` cells, and hand back the others with their numbers."""
    others: list[csv.InvalidRow] = []

    def set_aside(row: csv.InvalidRow) -> str:
        others.append(row)
        return "skip"

    names = [str(position) for position in range(width)]
    table = csv.read_csv(
        pa.BufferReader(text),
        # Arrow numbers the rows only when it reads them in order.
        csv.ReadOptions(column_names=names, use_threads=False, block_size=limits.MAX_ROW_BYTES),
        csv.ParseOptions(
            delimiter=separator.decode(),
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    return table, others
