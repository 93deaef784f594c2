"""Reading a long file twice: once for the numbers to learn from, and once for its cells."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from core.base import limits
from core.base.messages import Refusal, error
from core.base.pieces import are_whole
from core.base.progress import Progress
from core.base.tally import Tally
from core.reading.opening import refusing_trouble
from core.reading.parts import part_grids, read_parts
from core.table.cells import at_rows, frame_of
from core.table.column import Column
from core.table.source import ReadOptions
from core.table.table import Table

_NULLS_SHARED = 2**16


def read_lean(
    origin: Path,
    options: ReadOptions,
    progress: Progress,
    labels_in: Callable[[Table], Collection[int]],
) -> Table:
    """Read a long table's numbers, dropping the cells that learning does not need.

    `labels_in` names the columns whose cells are needed all the same, as rules pick rows by them.
    """
    with refusing_trouble(origin):
        version = _version(origin)
    parts = read_parts(origin, options, progress, lambda part: part)
    first = next(parts)
    if not first.source.is_part:
        return first
    labels, notices, rows = labels_in(first), Tally(), list[pd.Index]()
    columns = [_LeanColumn(keeps_cells=position in labels) for position in range(first.width)]
    for part in chain([first], parts):
        rows.append(part.cells.index)
        limits.check_shape(origin.name, sum(map(len, rows)), part.width)
        notices.add(part.notices)
        for column, more in zip(columns, part.columns, strict=True):
            column.add(more, options.missing)
    cells = frame_of([column.cells for column in columns])
    cells.index = rows[0].append(rows[1:])
    return replace(
        first,
        cells=cells,
        columns=tuple(column.joined(cells[position]) for position, column in enumerate(columns)),
        source=replace(first.source, rows=cells.index, is_part=False, lean_version=version),
        notices=tuple(notices),
    )


def cells_again(
    lean: Table, progress: Progress, *, in_parts: bool
) -> Iterator[tuple[slice, pd.DataFrame]]:
    """Give the cells of a lean table's rows, each time with the places of those rows."""
    origin, options, rows = lean.source.origin, lean.source.options, lean.cells.index
    assert isinstance(origin, Path)
    for grid in part_grids(origin, options, progress, whole=not in_parts):
        first, last = grid.cells.index[[0, -1]]
        places = slice(*rows.searchsorted([first, last + 1]).tolist())
        if places.start < places.stop:
            cells = at_rows(grid.cells, np.asarray(rows[places] - first))
            lacking = lean.cells.iloc[places, cells.shape[1] :]  # where all its rows end early
            yield places, pd.concat([cells.iloc[:, : lean.width], lacking], axis=1)
    with refusing_trouble(origin):
        has_changed = _version(origin) != lean.source.lean_version
    if has_changed:
        wording = error("{file} changed while it was read. Try again when it is complete.")
        raise Refusal(wording.about(file=origin.name))


def _version(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


@dataclass
class _Growing:
    """An array that grows in place, and takes no room while it has only its usual value."""

    usual: float | bool
    length: int = 0
    data: bytearray = field(default_factory=bytearray)

    def add(self, values: NDArray[Any], *, are_usual: bool) -> None:
        if not self.data and not are_usual:
            self.data += np.full(self.length, self.usual).data
        if self.data or not are_usual:
            self.data += np.ascontiguousarray(values).data
        self.length += len(values)

    @property
    def array(self) -> NDArray[Any]:
        if self.data:
            return np.frombuffer(self.data, type(self.usual))
        return np.broadcast_to(self.usual, self.length)


@dataclass
class _LeanColumn:
    keeps_cells: bool
    values: _Growing = field(default_factory=lambda: _Growing(np.nan))
    stray: _Growing = field(default_factory=lambda: _Growing(False))
    chunks: list[pa.Array] = field(default_factory=list)
    model: Column | None = None  # a part that shows how it is read, without its rows
    has_numbers: bool = False

    def add(self, part: Column, missing: Sequence[str]) -> None:
        cells, has_words = part.cells.array.__arrow_array__(), bool(part.stray.any())
        declared = part.without(missing)
        has_numbers, is_text = declared.is_numeric, not declared.is_numeric and declared.stray.any()
        # A column's role rests on its first cells, and on how its whole numbers are spelled.
        is_telling = not is_text and (has_words or (has_numbers and are_whole(part.values)))
        if self.keeps_cells or self.model is None or is_telling:
            self.chunks += cells.chunks
        else:
            nulls = _nulls(cells.type)
            self.chunks += (nulls[: len(cells) - n] for n in range(0, len(cells), len(nulls)))
        if self.model is None or (has_numbers and not self.has_numbers):
            self.model = part.take(np.empty(0, np.intp))
        self.has_numbers |= has_numbers
        self.values.add(part.values, are_usual=not part.count)
        self.stray.add(part.stray, are_usual=not has_words)

    @property
    def cells(self) -> pa.ChunkedArray:
        return pa.chunked_array(self.chunks)

    def joined(self, cells: pd.Series) -> Column:
        assert self.model
        return replace(self.model, cells=cells, values=self.values.array, stray=self.stray.array)


@lru_cache
def _nulls(kind: pa.DataType) -> pa.Array:
    return pa.nulls(_NULLS_SHARED, kind)
