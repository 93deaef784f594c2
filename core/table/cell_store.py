"""The cells of a grid or a table, held so that one call serves many short columns."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.base.arrays import ALL, Floats, Indices, Mask, Objects, Rows, Texts, concat_texts
from core.base.pieces import batches, column_blocks, columns_in_a_block
from core.base.progress import stop_if_cancelled
from core.numbers.marks import DecimalMark
from core.table.cells import (
    is_string,
    python_cells,
    series_of,
    stored_numbers,
    stored_text,
    text_of,
)

Stack: TypeAlias = Any  # the cells of some columns end to end, as `Objects` or in Arrow's chunks
_SHORT = 2048  # rows; in a longer column the cells cost more than the calls, and copying would too
_FAR_APART = 10_000  # rows; Arrow copies all that lie between those that it takes
_TEXT = pa.string()


@dataclass(frozen=True, eq=False)
class Cells:
    """Columns by position. Short neighbours of one type share a stack."""

    stacks: Sequence[Stack]
    edges: Sequence[int]  # each stack's first position, and then the width
    index: pd.Index  # each row's number in the file

    @classmethod
    def of(cls, columns: Iterable[Stack], index: pd.Index | None = None) -> "Cells":
        """Hold Arrow's columns or those of objects. Without an index, rows count from 1."""
        stacks, widths, height = list[Stack](), list[int](), 0
        for kind, run in groupby(columns, lambda column: getattr(column, "type", None)):
            alike = list(run)
            height = len(alike[0])
            if height > _SHORT or (kind is not None and not _can_be_joined(kind)):
                stacks += map(_as_stack, alike)
                widths += [1] * len(alike)
                continue
            for block in column_blocks(range(len(alike)), height):
                stacks.append(_joined(alike[block[0] : block[-1] + 1]))
                widths.append(len(block))
        index = pd.RangeIndex(1, height + 1) if index is None else index
        return cls(stacks, [0, *accumulate(widths)], index)

    @classmethod
    def from_function(cls, make: Callable[[Indices], Stack], height: int, width: int) -> "Cells":
        """Hold what `make` gives for neighbouring positions: their columns, end to end."""
        spans = _spans(height, width)
        stacks = [_as_stack(make(np.arange(span.start, span.stop))) for span in spans]
        return cls(stacks, [0, *(span.stop for span in spans)], pd.RangeIndex(1, height + 1))

    @classmethod
    def from_indices(cls, texts: Texts, places: pa.Array, width: int) -> "Cells":
        """Hold the texts at these places, which go column after column."""
        height = len(places) // width
        spans = _spans(height, width)
        bounds = [slice(span.start * height, span.stop * height) for span in spans]
        # In one call, which lets other threads run. Each stack still gets memory of its own.
        taken = pc.take(texts, pa.chunked_array(places[b] for b in bounds), boundscheck=False)
        stacks = [taken[bound] for bound in bounds]
        return cls(stacks, [0, *(span.stop for span in spans)], pd.RangeIndex(1, height + 1))

    @classmethod
    def of_series(cls, columns: Sequence[pd.Series]) -> "Cells":
        return cls.of(map(_stack_of, columns), columns[0].index)

    @classmethod
    def vstack(cls, parts: Sequence["Cells"]) -> "Cells":
        """Put the rows of texts under each other. A narrower one gets nulls."""
        if len(parts) == 1:
            return parts[0]

        def columns(positions: Indices) -> Stack:
            chunks, places, count = list[pa.Array](), list[Indices](), 0
            for part in parts:
                held = range(positions[0], min(positions[-1] + 1, part.width))
                chunks += (chunk for _, stack in part._parts(held) for chunk in stack.chunks)
                if len(held) < len(positions):
                    chunks.append(pa.nulls((len(positions) - len(held)) * len(part), _TEXT))
                if len(positions) > 1:
                    size = len(positions) * len(part)
                    places.append(
                        np.arange(count, count := count + size).reshape(len(positions), -1)
                    )
            cells = pa.chunked_array(chunks, _TEXT)
            return cells.take(np.hstack(places).ravel()) if places else cells

        return cls.from_function(columns, sum(map(len, parts)), max(part.width for part in parts))

    def __len__(self) -> int:
        return len(self.index)

    @property
    def width(self) -> int:
        return self.edges[-1]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.width

    @property
    def size(self) -> int:
        return len(self) * self.width

    @property
    def sizes(self) -> list[int]:
        """The bytes that each of Arrow's stacks takes."""
        return [stack.get_total_buffer_size() for stack in self.stacks]

    def __getitem__(self, position: int) -> pd.Series:
        return _series(self._column(range(self.width)[position]), self.index)

    def __iter__(self) -> Iterator[pd.Series]:
        return map(self.__getitem__, range(self.width))

    @property
    def are_text(self) -> Mask:
        """For each column, whether every cell is text, as in a text file."""
        kinds = list(map(_is_text, self.stacks))
        return np.repeat(np.array(kinds, bool), np.diff(self.edges))

    def with_index(self, index: pd.Index) -> "Cells":
        return Cells(self.stacks, self.edges, index)

    def columns(self, which: slice) -> "Cells":
        parts = list(self._parts(range(self.width)[which]))
        edges = [0, *accumulate(len(positions) for positions, _ in parts)]
        return Cells([stack for _, stack in parts], edges, self.index)

    def hstack(self, *others: "Cells") -> "Cells":
        every = self, *others
        widths = (stop - start for cells in every for start, stop in pairwise(cells.edges))
        stacks = [stack for cells in every for stack in cells.stacks]
        return Cells(stacks, [0, *accumulate(widths)], self.index)

    def replacing(self, columns: dict[int, pd.Series]) -> "Cells":
        parts, done = list[Cells](), 0
        for position, column in sorted(columns.items()):
            parts += self.columns(slice(done, position)), Cells.of_series([column])
            done = position + 1
        return Cells([], [0], self.index).hstack(*parts, self.columns(slice(done, None)))

    def take(self, rows: Rows) -> "Cells":
        """Take rows by ascending position."""
        if not isinstance(rows, slice) and len(rows) and rows[-1] - rows[0] + 1 == len(rows):
            rows = slice(int(rows[0]), int(rows[-1]) + 1)
        stacks = [stack for _, stack in self._parts(None, rows)]
        return Cells(stacks, self.edges, self.index[rows])

    def text(
        self, positions: range | None = None, rows: Rows = ALL, decimal: DecimalMark = "."
    ) -> Texts:
        """Give the text of those columns, end to end."""
        return self._texts(lambda cells: text_of(cells, decimal), positions, rows)

    def stored_text(self, positions: range | None = None, rows: Rows = ALL) -> Texts:
        """Give those columns end to end, with null for each cell that is not stored as text."""
        return self._texts(stored_text, positions, rows)

    def text_where(self, which: Mask) -> Texts:
        """Give the text of the marked cells. There is a line of marks for each column."""
        found = [pa.array([], _TEXT)]
        for positions, stack in self._parts(None):
            if (marks := which[positions.start : positions.stop].ravel()).any():
                found.append(text_of(_series(stack), rows=np.flatnonzero(marks)))
        return concat_texts(found)

    def stored_numbers(self) -> Iterator[tuple[slice, Floats]]:
        """Give the columns that are not all text, each with a line of its stored numbers."""
        for positions, stack in self._parts(None):
            if not _is_text(stack):
                lines = stored_numbers(_series(stack)).reshape(len(positions), len(self))
                yield slice(positions.start, positions.stop), lines

    def row_text(self, row: int) -> list[str]:
        row = range(len(self))[row]
        return list(self.text(rows=slice(row, row + 1)).fill_null("").to_pylist())

    def objects(self) -> Objects:
        """Give a matrix of Python's objects, with None where there is no cell."""
        lines = [s if isinstance(s, np.ndarray) else _objects(s) for s in self.stacks]
        return np.concatenate(lines).reshape(self.width, len(self)).T

    def with_floats_in_arrow(self) -> "Cells":
        """Put the columns of objects that are all floats into Arrow, which is quicker to read."""

        def packed(column: Stack) -> Stack:
            if not isinstance(column, np.ndarray):
                return column
            if pd.api.types.infer_dtype(column) != "floating":
                return column.copy()  # a view would keep every other column's objects alive
            stop_if_cancelled()
            return pa.array(column, pa.float64())

        return Cells.of((packed(self._column(p)) for p in range(self.width)), self.index)

    def transposed(self, names: Sequence[str]) -> "Cells":
        """Make a row of each column, with its name in front."""
        if self.are_text.all():
            first, cells = pa.array(names, _TEXT), self.text()
        else:
            first, cells = np.array(names, object), self.objects().ravel("F")
        starts = np.arange(self.width) * len(self)
        rows = Cells.from_function(
            lambda places: cells.take(np.add.outer(places, starts).ravel()), self.width, len(self)
        )
        return Cells.of([first]).hstack(rows)

    def _texts(
        self, convert: Callable[[pd.Series], Texts], positions: range | None, rows: Rows
    ) -> Texts:
        texts = list[Texts]()
        for _, stack in self._parts(positions, rows):
            texts += stack.chunks if _is_plain_text(stack) else [convert(_series(stack))]
        return concat_texts(texts or [pa.array([], _TEXT)])

    def _column(self, position: int) -> Stack:
        return next(self._parts(range(position, position + 1)))[1]

    def _parts(self, positions: range | None, rows: Rows = ALL) -> Iterator[tuple[range, Stack]]:
        """Give what each stack has of those columns and rows."""
        positions, height = range(self.width) if positions is None else positions, len(self)
        start = positions.start
        while start < positions.stop:
            place = bisect_right(self.edges, start) - 1
            stack, first, last = self.stacks[place], self.edges[place], self.edges[place + 1]
            held = range(start, min(positions.stop, last))
            if len(held) < last - first:
                stack = stack[(start - first) * height : (held.stop - first) * height]
            yield held, _at_rows(stack, len(held), height, rows)
            start = held.stop


def _spans(height: int, width: int) -> list[slice]:
    """Give the positions that share each stack."""
    return list(batches(width, columns_in_a_block(height) if height <= _SHORT else 1))


def _at_rows(stack: Stack, width: int, height: int, rows: Rows) -> Stack:
    if isinstance(rows, slice):
        if len(chosen := range(height)[rows]) == height:
            return stack
        if width == 1:
            return stack[rows]
        rows = np.arange(chosen.start, chosen.stop, chosen.step)
    if width > 1 or isinstance(stack, np.ndarray) or not len(rows):
        places = np.add.outer(np.arange(width) * height, rows).ravel()
        # NumPy's `take` would first copy the whole of a matrix's column.
        return stack[places] if isinstance(stack, np.ndarray) else stack.take(places)
    near = np.split(rows, np.flatnonzero(np.diff(rows) > _FAR_APART) + 1)
    spans = ((stack[run[0] : run[-1] + 1], run) for run in near)
    taken = (span if len(span) == len(run) else span.take(run - run[0]) for span, run in spans)
    return pa.chunked_array([chunk for part in taken for chunk in part.chunks], stack.type)


def _can_be_joined(kind: pa.DataType) -> bool:
    """Whether each cell stands for itself, as one of a dictionary does not."""
    return bool(kind == _TEXT or pa.types.is_floating(kind) or pa.types.is_integer(kind))


def _joined(columns: Sequence[Stack]) -> Stack:
    if len(columns) == 1:
        return _as_stack(columns[0])
    if isinstance(columns[0], np.ndarray):
        return np.concatenate(columns)
    chunks = [
        c for part in columns for c in ([part] if isinstance(part, pa.Array) else part.chunks)
    ]
    return _as_stack(pa.chunked_array(chunks, columns[0].type).combine_chunks())


def _as_stack(cells: Stack) -> Stack:
    return pa.chunked_array([cells]) if isinstance(cells, pa.Array) else cells


def _is_text(stack: Stack) -> bool:
    return not isinstance(stack, np.ndarray) and is_string(stack.type)


def _is_plain_text(stack: Stack) -> bool:
    return not isinstance(stack, np.ndarray) and stack.type == _TEXT


def _series(stack: Stack, index: pd.Index | None = None) -> pd.Series:
    if isinstance(stack, np.ndarray):
        return pd.Series(stack, index, object, copy=False)
    return series_of(stack, index)


def _stack_of(cells: pd.Series) -> Stack:
    if isinstance(cells.dtype, pd.ArrowDtype):
        return cells.array.__arrow_array__()
    return cells.to_numpy(object)


def _objects(stack: pa.ChunkedArray) -> Objects:
    return np.fromiter(python_cells(stack.combine_chunks()), object, len(stack))
