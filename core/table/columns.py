"""A table's columns, held as blocks of numbers. A `Column` is made when it is asked for."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, compress, groupby
from typing import Any, TypeVar, overload

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from core.base.arrays import (
    ALL,
    Floats,
    Indices,
    Mask,
    Rows,
    Texts,
    concat_texts,
    counts_by_line,
    equal_runs,
)
from core.base.cache import lazy
from core.base.pieces import are_whole, batches, columns_in_a_block
from core.numbers.marks import DecimalMark
from core.table.cell_store import Cells
from core.table.cells import text_of
from core.table.column import Column, MissingCode, are_among_words

_Fact = TypeVar("_Fact")
_NO_CELLS = pd.Series([], dtype=object)
_ROWS_TRIED_FIRST = 200


def column_template(decimal: DecimalMark, in_percent: bool) -> Column:
    """Give a column without rows, which says how any number of real ones are read."""
    return Column(_NO_CELLS, np.empty(0), np.empty(0, bool), decimal, in_percent)


@dataclass(frozen=True, eq=False)
class ColumnBlock:
    """Neighbouring columns. Its matrices have a line for each."""

    positions: range
    cells: Cells  # of the lines that have a template without rows
    values: Floats
    unparsed: Mask
    templates: Sequence[Column]  # alike columns share one, and an unusual column is its own
    user_missing: Mask | None = None
    _made: dict[int, Column] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.values.flags.writeable = self.unparsed.flags.writeable = False

    @classmethod
    def of(cls, positions: range, cells: Cells, columns: Sequence[Column]) -> "ColumnBlock":
        values = _lines([c.values for c in columns])
        unparsed = _lines([c.unparsed for c in columns])
        missing = None
        if any(column.user_missing is not None for column in columns):
            none = np.zeros(values.shape[1], bool)
            missing = _lines([none if c.user_missing is None else c.user_missing for c in columns])
        return cls(positions, cells, values, unparsed, columns, missing)

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, line: int) -> Column:
        if _has_rows(template := self.templates[line]):
            return template
        if (column := self._made.get(line)) is not None:
            return column
        missing = (
            None
            if self.user_missing is None or template.user_missing is None
            else self.user_missing[line]
        )
        cells, values, unparsed = self.cells[line], self.values[line], self.unparsed[line]
        column = replace(
            template, cells=cells, values=values, unparsed=unparsed, user_missing=missing
        )
        return self._made.setdefault(line, column)

    @lazy
    def counts(self) -> Indices:
        return counts_by_line(~np.isnan(self.values))

    @lazy
    def unparsed_counts(self) -> Indices:
        return counts_by_line(self.unparsed)

    @lazy
    def is_numeric(self) -> Mask:
        found = self.counts > self.unparsed_counts
        for line in np.flatnonzero(~found & (self.counts > 0)).tolist():
            found[line] = self[line].is_numeric  # its words may be like `<LOD`
        return found

    @lazy
    def lowest(self) -> Floats:
        return np.asarray(np.fmin.reduce(self.values, axis=1, initial=np.nan))

    @lazy
    def are_whole(self) -> Mask:
        first = self.values[:, :_ROWS_TRIED_FIRST]
        found = np.asarray(~(first > np.floor(first)).any(axis=1))
        if self.values.shape[1] > _ROWS_TRIED_FIRST:
            found[found] = [are_whole(self.values[line]) for line in np.flatnonzero(found)]
        return found

    def text_where(self, which: Mask) -> Texts:
        """Give the text of the marked cells, line after line."""
        found, start = list[Texts](), 0
        for line in np.flatnonzero(which.any(axis=1)).tolist():
            if _has_rows(column := self.templates[line]):  # and perhaps other cells
                found.append(self.cells.columns(slice(start, line)).text_where(which[start:line]))
                found.append(text_of(column.cells, rows=np.flatnonzero(which[line])))
                start = line + 1
        return concat_texts(
            [*found, self.cells.columns(slice(start, None)).text_where(which[start:])]
        )

    def with_missing_codes(self, codes: Sequence[MissingCode]) -> "ColumnBlock":
        """Treat the cells that hold any of these codes as missing."""
        if not codes:
            return self
        read = {t: t.with_missing_codes(codes) for t in dict.fromkeys(self.templates)}
        missing, unparsed = np.zeros(self.values.shape, bool), self.unparsed.copy()
        for template, lines in self._alike().items():
            if _has_rows(template):
                missing[lines], unparsed[lines] = (
                    read[template].user_missing,
                    read[template].unparsed,
                )
                continue
            declared, has_template = read[template].missing_codes, np.zeros((len(self), 1), bool)
            has_template[lines] = True
            missing |= has_template & np.isin(
                self.values, [c for c in declared if not isinstance(c, str)]
            )
            if words := [code for code in declared if isinstance(code, str)]:
                which = has_template & self.unparsed
                unparsed[which] = ~are_among_words(self.cells.text_where(which), words)
        return ColumnBlock(
            self.positions,
            self.cells,
            np.where(missing, np.nan, self.values) if missing.any() else self.values,
            unparsed,
            list(map(read.__getitem__, self.templates)),
            missing if self.user_missing is None else missing | self.user_missing,
        )

    def replacing(self, columns: Mapping[int, Column]) -> "ColumnBlock":
        """Put in other columns or templates, by their lines."""
        templates = [columns.get(line, template) for line, template in enumerate(self.templates)]
        made = {line: column for line, column in self._made.copy().items() if line not in columns}
        if not (whole := {line: c for line, c in columns.items() if _has_rows(c)}):
            return replace(self, templates=templates, _made=made)
        new = ColumnBlock.of(self.positions, self.cells, [whole[line] for line in sorted(whole)])
        if len(whole) == len(self):
            return new
        lines, values, unparsed = sorted(whole), self.values.copy(), self.unparsed.copy()
        values[lines], unparsed[lines], missing = new.values, new.unparsed, None
        if self.user_missing is not None or new.user_missing is not None:
            missing = (
                np.zeros(values.shape, bool)
                if self.user_missing is None
                else self.user_missing.copy()
            )
            missing[lines] = False if new.user_missing is None else new.user_missing
        return ColumnBlock(self.positions, self.cells, values, unparsed, templates, missing, made)

    def _alike(self) -> dict[Column, list[int]]:
        lines = dict[Column, list[int]]()
        for line, template in enumerate(self.templates):
            lines.setdefault(template, []).append(line)
        return lines


@dataclass(frozen=True, eq=False)
class Columns(Sequence[Column]):
    """Making a `Column` takes far longer than its arithmetic, so ask the arrays where you can."""

    blocks: Sequence[ColumnBlock]  # equally wide, but for the last

    @classmethod
    def of(cls, columns: Iterable[Column]) -> "Columns":
        every = list(columns)
        height = len(every[0].values) if every else 0
        return cls(_blocks_of(every, 0, columns_in_a_block(height)))

    @classmethod
    def read(
        cls, cells: Cells, values: Floats, unparsed: Mask, templates: Sequence[Column]
    ) -> "Columns":
        """Hold matrices that have a line for each column."""
        parts = batches(cells.width, columns_in_a_block(len(cells)))
        return cls(
            [
                ColumnBlock(
                    range(r.start, r.stop), cells.columns(r), values[r], unparsed[r], templates[r]
                )
                for r in parts
            ]
        )

    def __len__(self) -> int:
        return self.blocks[-1].positions.stop if self.blocks else 0

    @overload
    def __getitem__(self, position: int) -> Column: ...
    @overload
    def __getitem__(self, position: slice) -> Sequence[Column]: ...
    def __getitem__(self, position: int | slice) -> Column | Sequence[Column]:
        if isinstance(position, slice):
            return tuple(map(self.__getitem__, range(len(self))[position]))
        block, line = divmod(range(len(self))[position], len(self.blocks[0]))
        return self.blocks[block][line]

    def __iter__(self) -> Iterator[Column]:
        return (block[line] for block in self.blocks for line in range(len(block)))

    @lazy
    def templates(self) -> list[Column]:
        """How each column is read. Most have no rows, so their cells and values mean nothing."""
        return list(chain.from_iterable(block.templates for block in self.blocks))

    @lazy
    def counts(self) -> Indices:
        return np.concatenate([block.counts for block in self.blocks])

    @lazy
    def unparsed_counts(self) -> Indices:
        return np.concatenate([block.unparsed_counts for block in self.blocks])

    @lazy
    def is_numeric(self) -> Mask:
        return np.concatenate([block.is_numeric for block in self.blocks])

    @lazy
    def lowest(self) -> Floats:
        return np.concatenate([block.lowest for block in self.blocks])

    @lazy
    def are_whole(self) -> Mask:
        return np.concatenate([block.are_whole for block in self.blocks])

    @lazy
    def lacking_results(self) -> list[int]:
        """The columns with formulas that were never computed."""
        doubtful = self.where(lambda c: c.formatting and len(c.formatting.formulas_without_result))
        return [p for p in np.flatnonzero(doubtful).tolist() if self[p].lacks_results]

    def map(self, fact: Callable[[Column], _Fact]) -> list[_Fact]:
        """Give a fact that does not rest on the cells, asking once for all alike columns."""
        facts = {template: fact(template) for template in dict.fromkeys(self.templates)}
        return list(map(facts.__getitem__, self.templates))

    def where(self, test: Callable[[Column], object]) -> Mask:
        return np.array(self.map(lambda template: bool(test(template))), bool)

    def lines(self, positions: Iterable[int]) -> Iterator[Floats]:
        """Give each of these columns' values, without a copy."""
        places = (divmod(position, len(self.blocks[0])) for position in positions)
        return (self.blocks[block].values[line] for block, line in places)

    def values_at(self, positions: Sequence[int] | Indices, rows: Rows = ALL) -> Floats:
        """Give a line for each of these columns."""
        return self._at(positions, lambda block: block.values[:, rows])

    def unparsed_at(self, positions: Sequence[int] | Indices, rows: Rows = ALL) -> Mask:
        return self._at(positions, lambda block: block.unparsed[:, rows])

    def cells_at(self, positions: Indices) -> Cells:
        size, parts = len(self.blocks[0]), list[Cells]()
        is_alone = self._have_own_cells[positions]
        starts = (np.diff(positions, prepend=-2) != 1) | (positions % size == 0)
        starts |= is_alone | np.roll(is_alone, 1)
        for run in equal_runs(np.cumsum(starts)):
            block, line = divmod(positions.item(run.start), size)
            if is_alone[run.start]:
                parts.append(Cells.of_series([self.blocks[block][line].cells]))
            else:
                lines = slice(line, line + run.stop - run.start)
                parts.append(self.blocks[block].cells.columns(lines))
        return parts[0].hstack(*parts[1:])

    @lazy
    def _have_own_cells(self) -> Mask:
        return self.where(_has_rows)

    def unparsed_text(self, positions: Indices, most: int | None = None) -> Texts:
        """Give the unparsed cells of these ascending columns end to end, or the first of each."""
        is_chosen = np.zeros(len(self), bool)
        is_chosen[positions] = True
        found = [pa.array([], pa.string())]
        for block in self.blocks:
            if (in_block := is_chosen[block.positions.start : block.positions.stop]).any():
                which = block.unparsed & in_block[:, None]
                for line in (
                    np.flatnonzero(in_block & (block.unparsed_counts > most)) if most else ()
                ):
                    which[line, np.flatnonzero(which[line])[most] :] = False
                found.append(block.text_where(which))
        return concat_texts(found)

    def with_missing_codes(self, codes: Sequence[MissingCode]) -> "Columns":
        return (
            Columns([block.with_missing_codes(codes) for block in self.blocks]) if codes else self
        )

    def replacing(self, columns: Mapping[int, Column]) -> "Columns":
        """Put in other columns or templates. The blocks that get none stay the very same."""
        blocks, size = list(self.blocks), len(self.blocks[0])
        for place, in_block in groupby(sorted(columns), lambda position: position // size):
            blocks[place] = blocks[place].replacing({p % size: columns[p] for p in in_block})
        return Columns(blocks) if columns else self

    def hstack(self, added: Sequence[Column]) -> "Columns":
        """Put other columns after these."""
        *whole, last = self.blocks
        in_last = [last[line] for line in range(len(last))]
        size = len(whole[0]) if whole else columns_in_a_block(len(last.cells))
        return Columns([*whole, *_blocks_of([*in_last, *added], last.positions.start, size)])

    def with_fields(self, positions: Iterable[int], **fields: Any) -> "Columns":
        """Set the same fields in each of these columns, as `dataclasses.replace` does."""
        chosen, blocks = np.zeros(len(self), bool), list[ColumnBlock]()
        chosen[np.fromiter(positions, np.intp)] = True
        if not chosen.any():
            return self
        for block in self.blocks:
            in_block = chosen[block.positions.start : block.positions.stop].tolist()
            changed = {
                t: replace(t, **fields) for t in dict.fromkeys(compress(block.templates, in_block))
            }
            templates = [
                changed[t] if is_chosen else t
                for t, is_chosen in zip(block.templates, in_block, strict=True)
            ]
            blocks.append(replace(block, templates=templates, _made={}) if changed else block)
        return Columns(blocks)

    def take(self, rows: Rows) -> "Columns":
        """Take rows by ascending position."""
        blocks = list[ColumnBlock]()
        for old in self.blocks:
            templates = [t.take(rows) if _has_rows(t) else t for t in old.templates]
            missing = None if old.user_missing is None else old.user_missing[:, rows]
            values, unparsed = old.values[:, rows], old.unparsed[:, rows]
            if not isinstance(rows, slice):  # NumPy would lay them out row by row
                values, unparsed = np.ascontiguousarray(values), np.ascontiguousarray(unparsed)
            cells = old.cells.take(rows)
            blocks.append(ColumnBlock(old.positions, cells, values, unparsed, templates, missing))
        return Columns(blocks)

    def _at(
        self, positions: Sequence[int] | Indices, matrix: Callable[[ColumnBlock], NDArray[Any]]
    ) -> NDArray[Any]:
        places, lines = np.divmod(np.asarray(positions, np.intp), len(self.blocks[0]))
        first = matrix(self.blocks[0])
        found = np.empty((len(lines), first.shape[1]), first.dtype)
        for place in np.unique(places).tolist():
            found[places == place] = matrix(self.blocks[place])[lines[places == place]]
        return found


def _blocks_of(columns: Sequence[Column], start: int, size: int) -> list[ColumnBlock]:
    def block(batch: slice) -> ColumnBlock:
        no_cells = Cells.of([], columns[0].cells.index)
        return ColumnBlock.of(
            range(start + batch.start, start + batch.stop), no_cells, columns[batch]
        )

    return list(map(block, batches(len(columns), size)))


def _has_rows(template: Column) -> bool:
    return template.cells is not _NO_CELLS


def _lines(arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
    return arrays[0][None] if len(arrays) == 1 else np.array(arrays)
