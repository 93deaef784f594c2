"""Joining a long file's parts without the text of the numbers that their results will replace."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from core.base import limits
from core.base.arrays import Floats, Mask, are_empty, text_bytes
from core.base.pieces import are_whole, batches
from core.base.progress import Progress
from core.base.tally import Tally
from core.reading.parts import read_parts
from core.table.cell_store import Cells
from core.table.cells import text_of
from core.table.column import Column
from core.table.columns import Columns
from core.table.origin import Origin
from core.table.read_options import ReadOptions
from core.table.table import Table

_NULLS_SHARED = 2**16
_GROWTH, _SPARE = 1.5, 1.05
_ROWS_MEASURED = 500


def read_compact(
    origin: Origin,
    options: ReadOptions,
    progress: Progress,
    replaced_in: Callable[[Table], Collection[int]],
) -> Table:
    """Read a table. `replaced_in` tells from its first part which columns need only numbers."""
    parts = read_parts(origin, options, progress, lambda part: part)
    first = next(parts)
    if not first.source.is_part:
        return first
    numbers_only, notices, rows = frozenset(replaced_in(first)), Tally(), list[pd.Index]()
    room = _likely_height(origin, first)
    columns = [_GrowingColumn(c, np.empty(room), np.zeros(room, bool)) for c in first.columns]
    for part in chain([first], parts):
        rows.append(part.cells.index)
        limits.check_shape(origin.name, sum(map(len, rows)), part.width)
        notices.add(part.notices)
        for position, (column, more) in enumerate(zip(columns, part.columns, strict=True)):
            column.add(
                more, options.missing, drops_text=position in numbers_only and part is not first
            )
    cells = Cells.of((pa.chunked_array(c.chunks) for c in columns), rows[0].append(rows[1:]))
    return replace(
        first,
        cells=cells,
        columns=Columns.of(map(_GrowingColumn.joined, columns, cells)),
        source=replace(
            first.source,
            rows=cells.index,
            is_part=False,
            has_more=False,
            columns_without_text=numbers_only,
        ),
        notices=tuple(notices),
    )


def _likely_height(origin: Origin, first: Table) -> int:
    """Guess a little high, as room that is never used costs nothing."""
    if not (first.source.dialect and isinstance(origin, Path)):
        return first.height
    row_bytes = len(text_bytes(first.cells.text(rows=slice(_ROWS_MEASURED)))) / _ROWS_MEASURED
    guess = int(_SPARE * origin.stat().st_size / (row_bytes + first.width))
    return min(guess, limits.MAX_CELLS // first.width)  # the first rows may be mostly blank


@dataclass
class _GrowingColumn:
    """Its arrays grow as it goes, as joining them at the end would take twice the memory."""

    template: Column  # a part that shows how it is read
    values: Floats
    unparsed: Mask  # zeros take no memory until they are written to
    height: int = 0  # beyond which those are only room
    chunks: list[pa.Array] = field(default_factory=list)
    row_of_words: int | None = None

    def add(self, part: Column, missing: Sequence[str], *, drops_text: bool) -> None:
        cells = part.cells.array.__arrow_array__()
        # A column's role rests on its first cells, and on how its whole numbers are spelled.
        if not drops_text or are_whole(part.values):
            self.chunks += cells.chunks
        elif are_empty(text_of(part.cells, rows=np.flatnonzero(np.isnan(part.values)))).all():
            self.chunks += (
                _nulls(cells.type)[: r.stop - r.start] for r in batches(len(cells), _NULLS_SHARED)
            )
        else:  # words and marks such as NA are written as they came
            self.chunks += cells.take(
                pa.array(np.arange(len(cells)), mask=~np.isnan(part.values))
            ).chunks
        start, self.height = self.height, self.height + len(part.values)
        if self.height > len(self.values):
            self._make_room(start)
        self.values[start : self.height] = part.values
        self.unparsed[start + np.flatnonzero(part.unparsed)] = True
        self.row_of_words = self.row_of_words or part.row_of_words
        if (
            not self.template.with_missing_codes(missing).is_numeric
            and part.with_missing_codes(missing).is_numeric
        ):
            self.template = part

    def _make_room(self, filled: int) -> None:
        room = int(_GROWTH * self.height)
        values, unparsed = np.empty(room), np.zeros(room, bool)
        values[:filled] = self.values[:filled]
        unparsed[np.flatnonzero(self.unparsed)] = True
        self.values, self.unparsed = values, unparsed

    def joined(self, cells: pd.Series) -> Column:
        self.values.resize(self.height, refcheck=False)
        return replace(
            self.template,
            cells=cells,
            values=self.values,
            unparsed=self.unparsed[: self.height],
            row_of_words=self.row_of_words,
        )


@lru_cache
def _nulls(kind: pa.DataType) -> pa.Array:
    """Even nulls take room, unless they are shared."""
    return pa.nulls(_NULLS_SHARED, kind)
