"""The nodes that blocks start from: a table's numbers, its labels, and scores."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol
from weakref import WeakValueDictionary

import numpy as np

from core.base.arrays import ALL, Floats, Indices, Mask, Rows
from core.base.cache import lazy, recent
from core.numbers.affixes import are_below_detection
from core.pipeline.nodes import Node
from core.pipeline.rows import RowSets
from core.steps.block import Block
from core.table.answers import with_answers_as_numbers
from core.table.column import Column, MissingCode, stated_limits
from core.table.columns import ColumnBlock
from core.table.groups import Groups
from core.table.labels import Details, Labels, indices_among, merged

_SHARE_READ_TOGETHER = 0.01  # of a block's columns. Fewer with the same codes are quicker singly.


class ColumnProvider(Protocol):
    @property
    def sets(self) -> RowSets: ...

    def column(self, index: int) -> Column:
        """Give it without its missing codes, and blank in the rows that are left out."""


@dataclass(frozen=True, eq=False)
class SourceNode(Node):
    """Some of these columns, before any step."""

    columns: ColumnProvider
    indices: tuple[int, ...]

    @property
    def width(self) -> int:
        return len(self.indices)

    @property
    def dropped(self) -> Mask:
        return np.zeros(self.width, bool)

    def block(self, rows: Rows = ALL) -> Block:
        if self.width == 1 or not isinstance(neighbours := self.columns, TableColumns):
            return self.column(0, rows)
        return neighbours.block(rows).take(self.lines, ALL)

    def column(self, index: int, rows: Rows = ALL) -> Block:
        column, fillable = self.original(index), self.columns.sets.fillable
        values, unparsed = column.values[None, rows], column.unparsed[None, rows]
        blank, limits = np.isnan(values), None
        if blank.any():
            blank &= ~unparsed
            is_undetected = unparsed.any() and column.below_detection.any()
            limits = column.detection_limits[None, rows] if is_undetected else None
        return Block(values, blank if fillable is None else blank & fillable[rows], limits)

    def original(self, index: int) -> Column:
        return self.columns.column(self.indices[index])

    def odd_cells(self) -> Mask:
        """Mark the cells that are stray, or hold a missing code. They must be a table's own."""
        assert isinstance(self.columns, TableColumns)
        _, unparsed, coded = self.columns.numbers()
        return np.asarray(unparsed[self.lines] | coded[self.lines])

    def marks(self, test: Callable[[Column], bool]) -> Mask:
        """Ask about how a table's own columns are read, once for all that are alike."""
        assert isinstance(self.columns, TableColumns)
        models = self.columns.cells.templates
        answers = {model: test(model) for model in dict.fromkeys(models)}
        return np.array(list(map(answers.__getitem__, models)))[self.lines]

    @lazy
    def lines(self) -> slice | Indices:
        first, last = self.indices[0], self.indices[-1]
        return slice(first, last + 1) if last - first < self.width else np.array(self.indices)


class Reading(NamedTuple):
    """What some of a block's columns are read with."""

    words: tuple[str, ...]
    codes: tuple[MissingCode, ...]
    lines: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class TableColumns:
    """Neighbours in a table. They are read once, whichever of them are ticked."""

    sets: RowSets
    cells: ColumnBlock
    readings: tuple[Reading, ...]  # of those that have any
    _prepared: dict[int, Column] = field(default_factory=dict, init=False)
    _large: WeakValueDictionary[Any, Block] = field(default_factory=WeakValueDictionary, init=False)

    def column(self, index: int) -> Column:
        if index not in self._prepared:
            words, codes, _ = self._reading_of.get(index, ((), (), ()))
            column = with_answers_as_numbers(self.cells[index], words).with_missing_codes(codes)
            self._prepared[index] = column.masked(self.sets.kept)
        return self._prepared[index]

    def block(self, rows: Rows) -> Block:
        if rows is ALL or self.readings:
            return recent(self._large, Block, lambda: self._block(ALL)).take(ALL, rows)
        return self._block(rows)

    def numbers(self, rows: Rows = ALL) -> tuple[Floats, Mask, Mask]:
        """Give the values, the stray cells and the coded ones, as `column` does for each line."""
        values, unparsed, coded = _matrices(self.cells)
        if self.readings:
            values, unparsed, coded = values.copy(), unparsed.copy(), coded.copy()
        for words, codes, own in self.readings:
            if words or len(own) < _SHARE_READ_TOGETHER * len(values):
                for line in own:
                    values[line], unparsed[line], coded[line] = _matrices(self.column(line))
            else:
                lines, read = list(own), _matrices(self.cells.with_missing_codes(codes))
                values[lines], unparsed[lines], coded[lines] = (matrix[lines] for matrix in read)
        values, unparsed, coded = values[:, rows], unparsed[:, rows], coded[:, rows]
        if self.sets.kept is None:
            return values, unparsed, coded
        kept = self.sets.kept[rows]
        return np.where(kept, values, np.nan), unparsed & kept, coded & kept

    def _block(self, rows: Rows) -> Block:
        (values, unparsed, _), fillable = self.numbers(rows), self.sets.fillable
        limits = None if self._limits is None else self._limits[:, rows]
        blank = np.isnan(values) & ~unparsed
        return Block(values, blank if fillable is None else blank & fillable[rows], limits)

    @lazy
    def _limits(self) -> Floats | None:
        """The `detection_limits` of them all, if any has such."""
        if not self.cells.unparsed_counts.any():
            return None
        values, unparsed, _ = self.numbers()
        unparsed = unparsed & ~np.isnan(values).all(axis=1, keepdims=True)
        if not unparsed.any():
            return None
        (lines, rows), cells = unparsed.nonzero(), self.cells.text_where(unparsed)
        if not (found := are_below_detection(cells)).any():
            return None
        limits, marks = np.full(values.shape, np.nan), [m.decimal for m in self.cells.templates]
        for mark in set(marks):
            own = found & (np.array(marks) == mark)[lines]
            limits[lines[own], rows[own]] = stated_limits(cells.filter(own), mark)
        return limits

    @lazy
    def _reading_of(self) -> dict[int, Reading]:
        return {line: reading for reading in self.readings for line in reading.lines}


@dataclass(frozen=True, eq=False)
class LabelColumn:
    """A column of labels, each as its place in their sorted list. An unmet one comes after all."""

    sets: RowSets
    cells: Column
    codes: tuple[MissingCode, ...]
    asked_details: Details
    stored: tuple[str | None, ...] | None  # a recipe's list
    merges: tuple[tuple[str, str], ...]  # a label, and the one that it counts as

    @lazy
    def labels(self) -> tuple[str | None, ...]:
        if self.stored is not None:
            return self.stored
        fit_rows = self.sets.fit_rows
        is_fitted_on = self._is_label if fit_rows is None else self._is_label & fit_rows
        return tuple(sorted(Groups.from_labels([self._merged], is_fitted_on).labels[0].to_pylist()))

    @property
    def details(self) -> Details:
        return self.as_written.details

    def column(self, index: int) -> Column:
        return self._numbered

    @lazy
    def _plain(self) -> Column:
        return self.cells.with_missing_codes(self.codes).masked(self.sets.kept)

    @property
    def _is_label(self) -> Mask:
        return self._plain.filled

    @lazy
    def as_written(self) -> Labels:
        labels = Labels.of(self.cells, self.asked_details)
        return labels.with_significant_details(self.sets.kept) if self.stored is None else labels

    @lazy
    def _merged(self) -> Labels:
        spellings = merged(self.as_written.spellings, self.merges, self.details)
        return replace(self.as_written, spellings=spellings)

    @lazy
    def _numbered(self) -> Column:
        places = indices_among(self._merged.spellings, self.labels, self.details)
        values = np.where(self._is_label, places[self._merged.codes], np.nan)
        return replace(self._plain, values=values, unparsed=np.zeros(len(values), bool))


def _matrices(cells: Column | ColumnBlock) -> tuple[Floats, Mask, Mask]:
    coded = np.zeros(cells.values.shape, bool) if cells.user_missing is None else cells.user_missing
    return cells.values, cells.unparsed, coded
