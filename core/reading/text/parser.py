"""Cutting delimited UTF-8 text into columns."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow as pa
from pyarrow import csv

from core.base import limits
from core.base.messages import Refusal, error
from core.base.pieces import in_parallel
from core.reading.gathering import stacked
from core.reading.text.cutting import Bytes, opening_of, whole_rows

_SAMPLE_BYTES = 2**17
_PIECE_BYTES = 2**22
_BYTES_FOR_A_COLUMN = 2000  # each piece has a cost for each column, so wide files get longer ones
_BYTES_FOR_A_CELL = 8
_EMPTY_CELLS_KEPT = 100  # at the end of a row that is longer than the others


@dataclass
class _FarTooLong(Exception):
    row: int  # in its piece
    cells: int


def rows_in_pieces(
    data: Iterator[Bytes], size: int, separator: bytes, name: str
) -> Iterator[pa.Table]:
    """Yield the rows of a text of about that size, a few megabytes at a time.

    Each table is as wide as its longest row, with null where a row ends early.
    """
    opening = opening_of(data, 2 * _SAMPLE_BYTES)
    sample = next(whole_rows([opening], _SAMPLE_BYTES))
    lines = max(sample.count(b"\n"), sample.count(b"\r"), 1) * max(size / len(sample), 1)
    # The longest row for which the grid still fits the file's size.
    widest = int(limits.widest_span(size // _BYTES_FOR_A_CELL) / lines)
    weights = _row_weights(sample, separator)
    fitting = [length for length in weights if length < _EMPTY_CELLS_KEPT or length <= widest]
    usual = max(fitting, key=weights.__getitem__, default=1)
    limits.check_shape(name, 1, usual)

    def parse(piece: Bytes) -> pa.Table:
        # Arrow would drop a byte-order mark at the very start.
        return _all_rows(b"\n" + piece, separator, usual, widest)[1:]

    height, piece_bytes = 0, max(_PIECE_BYTES, usual * _BYTES_FOR_A_COLUMN)
    try:
        pieces = whole_rows(chain([opening], data), min(piece_bytes, limits.MAX_ROW_BYTES))
        for table in in_parallel(parse, pieces):
            height += len(table)
            yield table
    except _FarTooLong as failure:
        message = error(
            "Row {row} of {file} has {found:,} cells, far more than the other rows. Remove that "
            "row, or the separators that it has too many.",
            row=height + failure.row - 1,
            file=name,
            found=failure.cells,
        )
        raise Refusal(message) from failure


def _all_rows(text: Bytes, separator: bytes, usual: int, widest: int) -> pa.Table:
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
            if cells > min(widest, limits.MAX_COLUMNS):
                raise _FarTooLong(row.number, cells)
        by_length[row.actual_columns].append(row)
    parts = [regular]
    for length, rows in by_length.items():
        lines = "".join(f"\n{row.text}" for row in rows) + "\n"
        parts.append(_parse(lines.encode(), separator, length)[0][1:])
    places = np.array([row.number - 1 for rows in by_length.values() for row in rows])
    order = np.argsort(np.concatenate([np.delete(np.arange(height), places), places]))
    return stacked(parts).take(order)


def _row_weights(head: Bytes, separator: bytes) -> Counter[int]:
    """Count the text in the first rows that have several cells, by how many they have."""
    weights = Counter[int]()
    for row in _parse(head, separator, 1)[1]:
        if text := len(row.text) - (row.actual_columns - 1):
            weights[row.actual_columns] += text
    return weights


def _parse(text: Bytes, separator: bytes, width: int) -> tuple[pa.Table, list[csv.InvalidRow]]:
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
