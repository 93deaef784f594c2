"""Joining the pieces that a format's reader yields into the whole table, or into its parts."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import pyarrow as pa

from core.base import limits

LEAST_ROWS = 1000  # as many as are looked at to find the top of a table, and its end
_BYTES_TO_WORK_ON = 16  # for each cell: its number, and a sorted copy


class Part(NamedTuple):
    cells: pa.Table
    start: int  # how many rows are above it
    goes_on: bool

    @property
    def is_part(self) -> bool:
        return self.goes_on or self.start > 0


def gathered(pieces: Iterable[pa.Table], name: str, part_bytes: int | None) -> Iterator[Part]:
    """Give parts that will take about so much memory or, with None, the one whole."""
    ready, filling = list[pa.Table](), list[pa.Table]()
    start = height = width = size = 0
    for piece in pieces:
        filling.append(piece)
        height, width = height + len(piece), max(width, piece.num_columns)
        limits.check_shape(name, height, width)
        size += piece.get_total_buffer_size() + _BYTES_TO_WORK_ON * len(piece) * width
        if height < LEAST_ROWS:  # if the file ends here, these rows join the part before
            continue
        if ready:
            yield Part(stacked(ready), start, goes_on=True)
            ready, start = [], start + sum(map(len, ready))
        if part_bytes and size >= part_bytes:
            ready, filling, height, size = filling, [], 0, 0
    if ready or filling:
        yield Part(stacked(ready + filling), start, goes_on=False)


def stacked(tables: Sequence[pa.Table]) -> pa.Table:
    return pa.concat_tables(tables, promote_options="default")
