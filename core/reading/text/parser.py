"""Cutting delimited UTF-8 text, whose quotes are valid, into cells.

Arrow's own parser builds each column by itself, which is slow for thousands of them, and it takes
only rows of one length. So NumPy finds where the cells end, and Arrow picks them out.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from core.base import limits
from core.base.arrays import Indices, Mask
from core.base.messages import Refusal, error
from core.base.pieces import in_parallel
from core.reading.text.cutting import Bytes, RowTooLong, opening_of, whole_rows
from core.table.cell_store import Cells

_SAMPLE_BYTES = 2**17
_PIECE_BYTES = 2**21
_BYTES_FOR_A_COLUMN = 2000  # each piece has a cost for each column, so wide files get longer ones
_BYTES_FOR_A_CELL = 8
_EMPTY_CELLS_KEPT = 100  # at the end of a row that is longer than the others
_LF, _CR, _QUOTE = b'\n\r"'


@dataclass
class _FarTooLong(Exception):
    row: int  # in its piece, from 1
    cells: int


@dataclass(frozen=True)
class _Rows:
    """Where the cells lie in a text."""

    text: Bytes
    edges: NDArray[np.int32]  # each cell's start and end, with its quotes
    firsts: Indices  # each row's first cell
    lengths: Indices  # in cells
    quotes: int

    @property
    def sizes(self) -> Indices:
        """The bytes in each row's cells."""
        whole = self.edges[self.firsts + self.lengths - 1, 1] - self.edges[self.firsts, 0]
        return np.asarray(whole - (self.lengths - 1))


def rows_in_pieces(
    data: Iterator[Bytes], size: int, separator: bytes, name: str
) -> Iterator[Cells]:
    """Yield the rows of a text of about that size, a few megabytes at a time.

    Each piece is as wide as its longest row, with null where a row ends early.
    """
    opening = opening_of(data, 2 * _SAMPLE_BYTES)
    sample = next(whole_rows([opening], _SAMPLE_BYTES))
    lines = max(sample.count(b"\n"), sample.count(b"\r"), 1) * max(size / len(sample), 1)
    # The longest row for which the grid still fits the file's size.
    widest = int(limits.max_sparse_cells(size // _BYTES_FOR_A_CELL) / lines)
    usual = _usual_length(_rows(sample, separator), max(widest, _EMPTY_CELLS_KEPT - 1))
    limits.check_shape(name, 1, usual)

    def parse(piece: Bytes) -> Cells:
        rows = _rows(piece, separator)
        if rows.quotes % 2:  # no row ended within the limit
            raise RowTooLong
        rows = _without_empty_ends(rows, usual, widest)
        limits.check_shape(name, len(rows.lengths), usual)  # an empty line becomes a whole row
        return _cells(rows, usual)

    height, piece_bytes = 0, max(_PIECE_BYTES, usual * _BYTES_FOR_A_COLUMN)
    try:
        pieces = whole_rows(chain([opening], data), min(piece_bytes, limits.MAX_ROW_BYTES))
        for cells in in_parallel(parse, pieces):
            height += len(cells)
            yield cells
    except _FarTooLong as failure:
        message = error(
            "Row {row} of {file} has {found:,} cells, far more than the other rows. Remove that "
            "row, or the separators that it has too many.",
            row=height + failure.row,
            file=name,
            found=failure.cells,
        )
        raise Refusal(message) from failure


def _rows(text: Bytes, separator: bytes) -> _Rows:
    text = text if text.endswith((b"\n", b"\r")) else text + b"\n"
    signs = np.frombuffer(text, np.uint8)
    is_end = signs == _LF
    if has_returns := b"\r" in text:
        is_return = signs == _CR
        is_end[1:] &= ~is_return[:-1]
        is_end |= is_return
    is_end |= signs == ord(separator)
    if quotes := b'"' in text and int(np.count_nonzero(is_quote := signs == _QUOTE)):
        is_end &= _after_an_even_count(is_quote)
    ends = np.flatnonzero(is_end)
    lasts = np.flatnonzero(signs.take(ends) != ord(separator))
    firsts, edges = np.append(0, lasts + 1)[:-1], np.zeros((len(ends), 2), np.int32)
    edges[:, 1] = ends
    np.add(edges[:-1, 1], 1, out=edges[1:, 0])
    if has_returns:
        breaks = ends[lasts[:-1]]
        edges[firsts[1:], 0] += (signs[breaks] == _CR) & (signs[breaks + 1] == _LF)
    return _Rows(text, edges, firsts, lasts + 1 - firsts, quotes)


def _after_an_even_count(marks: Mask) -> Mask:
    """Tell where the marks so far come in pairs. Taking eight at a time is far quicker."""
    is_odd = np.packbits(marks, bitorder="little")
    for shift in (1, 2, 4):
        is_odd ^= is_odd << shift
    is_odd[1:] ^= 255 * np.bitwise_xor.accumulate(is_odd[:-1] >> 7)
    return np.unpackbits(~is_odd, count=len(marks), bitorder="little").view(bool)


def _usual_length(rows: _Rows, most: int) -> int:
    """Give the length that has the most text, among the rows of several cells."""
    counts = (rows.lengths > 1) & (rows.lengths <= most)
    return max(int(np.bincount(rows.lengths[counts], rows.sizes[counts], 1).argmax()), 1)


def _without_empty_ends(rows: _Rows, usual: int, widest: int) -> _Rows:
    """Cut the empty cells off the rows that are far longer than the others."""
    lengths = rows.lengths.copy()
    for row in np.flatnonzero(lengths > usual + _EMPTY_CELLS_KEPT).tolist():
        starts, ends = rows.edges[rows.firsts[row] :][: lengths[row]].T
        lengths[row] = np.flatnonzero(ends > starts).max(initial=0) + 1
        if lengths[row] > min(widest, limits.MAX_COLUMNS):
            raise _FarTooLong(row + 1, int(lengths[row]))
    return replace(rows, lengths=lengths)


def _cells(rows: _Rows, usual: int) -> Cells:
    edges, width = rows.edges, max(usual, int(rows.lengths.max()))
    # An empty line is a usual row, with its one empty cell all along.
    is_line = (rows.lengths > 1) | (edges[rows.firsts, 1] > edges[rows.firsts, 0])
    lengths = np.where(is_line, rows.lengths, usual)
    has_doubled_quotes = False
    if rows.quotes:
        is_quoted = np.frombuffer(rows.text, np.uint8).take(edges[:, 0]) == _QUOTE
        edges[:, 0] += is_quoted
        edges[:, 1] -= is_quoted
        has_doubled_quotes = rows.quotes > 2 * int(np.count_nonzero(is_quoted))
    # Every other text of these is what lies between two cells.
    texts = pa.StringArray.from_buffers(edges.size - 1, *map(pa.py_buffer, (edges, rows.text)))
    positions = np.arange(width, dtype=np.int32)[:, None]
    places = (2 * rows.firsts).astype(np.int32) + (2 * is_line).astype(np.int32) * positions
    absent = (positions >= lengths).ravel() if lengths.min() < width else None
    texts = pc.replace_substring(texts, '""', '"') if has_doubled_quotes else texts
    return Cells.from_indices(texts, pa.array(places.ravel(), mask=absent), width)
