"""Joining the pieces that a format's reader yields into the whole table, or into its parts."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import pyarrow as pa

from core.base import limits

LEAST_ROWS = 1000  # as many as are looked at to find the top of a table, and its end
_BYTES_TO_WORK_ON = 16  # for each cell: its number, and a sorted copy


class Stretch(NamedTuple):
    cells: pa.Table
    start: int  # how many rows are above it
    goes_on: bool


def gathered(pieces: Iterable[pa.Table], name: str, part_bytes: int | None) -> Iterator[Stretch]:
    """Give parts that will take about so much memory or, with None, the one whole."""
    full, pending = list[pa.Table](), list[pa.Table]()
    start = height = width = size = 0
    for piece in pieces:
        pending.append(piece)
        height, width = height + len(piece), max(width, piece.num_columns)
        limits.check_shape(name, height, width)
        size += piece.get_total_buffer_size() + _BYTES_TO_WORK_ON * len(piece) * width
        if full and height >= LEAST_ROWS:  # only now is it sure not to be the last
            yield (part := Stretch(stacked(full), start, goes_on=True))
            full, start = [], start + len(part.cells)
        if part_bytes and height >= LEAST_ROWS and size >= part_bytes:
            full, pending, height, size = pending, [], 0, 0
    if full or pending:
        yield Stretch(stacked(full + pending), start, goes_on=False)


def stacked(tables: Sequence[pa.Table]) -> pa.Table:
    return pa.concat_tables(tables, promote_options="default")
