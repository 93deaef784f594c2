"""The nodes that blocks start from: a table's numbers, its labels, and scores."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol
from weakref import WeakValueDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.base.arrays import ALL, Flags, Indices, Rows
from core.base.cache import lazy, recent
from core.pipeline.nodes import Node
from core.pipeline.rows import RowSets
from core.steps.block import Block
from core.table.column import Column, MissingCode
from core.table.groups import Groups
from core.table.labels import Details, Labels, keys_of


class Columns(Protocol):
    @property
    def sets(self) -> RowSets: ...

    def column(self, index: int) -> Column:
        """Give it without its missing codes, and blank in the rows that are left out."""


@dataclass(frozen=True, eq=False)
class Source(Node):
    """Some of these columns, before any step."""

    columns: Columns
    indices: tuple[int, ...]

    @property
    def width(self) -> int:
        return len(self.indices)

    @property
    def dropped(self) -> Flags:
        return np.zeros(self.width, bool)

    def block(self, rows: Rows = ALL) -> Block:
        if self.width == 1 or not isinstance(neighbours := self.columns, TableColumns):
            return self.column(0, rows)
        whole: Block = recent(self._large, Block, lambda: neighbours.block().take(self._lines, ALL))
        return whole if rows is ALL else whole.take(ALL, rows)

    def column(self, index: int, rows: Rows = ALL) -> Block:
        return _block_of([self.original(index)], self.columns.sets, rows)

    def original(self, index: int) -> Column:
        return self.columns.column(self.indices[index])

    @property
    def has_odd_cells(self) -> Flags:
        """The columns with a cell that is stray, or holds a missing code."""
        columns = map(self.original, range(self.width))
        block = self.block()
        has_codes = np.array([c.coded is not None and c.coded.any() for c in columns])
        return np.asarray((np.isnan(block.values) & ~block.blank).any(axis=1) | has_codes)

    @lazy
    def _lines(self) -> Indices:
        return np.array(self.indices)


@dataclass(frozen=True, eq=False)
class TableColumns:
    """Neighbours in a table. They are stacked once, whichever of them are ticked."""

    sets: RowSets
    cells: tuple[Column, ...]
    codes: tuple[tuple[MissingCode, ...], ...]
    _prepared: dict[int, Column] = field(default_factory=dict, init=False)
    _stacked: WeakValueDictionary[Any, Block] = field(
        default_factory=WeakValueDictionary, init=False
    )

    def column(self, index: int) -> Column:
        column, codes = self.cells[index], self.codes[index]
        if not codes and self.sets.kept is None:
            return column
        if index not in self._prepared:
            self._prepared[index] = column.without(codes).only(self.sets.kept)
        return self._prepared[index]

    def block(self) -> Block:
        def stacked() -> Block:
            return _block_of(list(map(self.column, range(len(self.cells)))), self.sets, ALL)

        return recent(self._stacked, Block, stacked)


@dataclass(frozen=True, eq=False)
class LabelColumn:
    """A column of labels, each as its place in their sorted list. An unmet one comes after all."""

    sets: RowSets
    cells: Column
    codes: tuple[MissingCode, ...]
    asked_details: Details
    stored: tuple[str | None, ...] | None  # a recipe's list

    @lazy
    def labels(self) -> tuple[str | None, ...]:
        if self.stored is not None:
            return self.stored
        open_rows = self.sets.open_rows
        may_teach = self._is_label if open_rows is None else self._is_label & open_rows
        return tuple(sorted(Groups.labelled([self._spellings], may_teach).labels[0].to_pylist()))

    @property
    def details(self) -> Details:
        return self._spellings.details

    def column(self, index: int) -> Column:
        return self._numbered

    @lazy
    def _plain(self) -> Column:
        return self.cells.without(self.codes).only(self.sets.kept)

    @property
    def _is_label(self) -> Flags:
        return np.asarray(self._plain.stray | ~np.isnan(self._plain.values))

    @lazy
    def _spellings(self) -> Labels:
        labels = Labels.of(self.cells, self.asked_details)
        return labels.told_apart(self.sets.kept) if self.stored is None else labels

    @lazy
    def _numbered(self) -> Column:
        known = keys_of(pa.array([label or "" for label in self.labels], pa.string()), self.details)
        found = pc.index_in(keys_of(self._spellings.spellings, self.details), known)
        places = np.asarray(found.fill_null(len(self.labels)), float)[self._spellings.codes]
        values = np.where(self._is_label, places, np.nan)
        return replace(self._plain, values=values, stray=np.zeros(len(values), bool))


def _block_of(columns: Sequence[Column], sets: RowSets, rows: Rows) -> Block:
    if len(columns) == 1:
        values, stray = columns[0].values[None, rows], columns[0].stray[None, rows]
    else:
        values, stray = np.array([c.values for c in columns]), np.array([c.stray for c in columns])
    blank, limits = np.isnan(values) & ~stray, None
    for line in np.flatnonzero(stray.any(axis=1)).tolist():
        if columns[line].undetected.any():
            limits = np.full(values.shape, np.nan) if limits is None else limits
            limits[line] = columns[line].detection_limits[rows]
    return Block(values, blank if sets.fillable is None else blank & sets.fillable[rows], limits)
