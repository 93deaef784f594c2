"""The output's columns that need nothing but their results or their cells, many at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from core.base.arrays import ALL, Floats, Indices, Mask, Rows, Texts, equal_runs
from core.base.cache import lazy
from core.numbers.format import rounded
from core.numbers.marks import DecimalMark
from core.pipeline.fitted_block import FittedBlock
from core.pipeline.output_column import had_numbers, results_or_originals
from core.pipeline.scaling import Scaling, apply
from core.table.cell_store import Cells
from core.table.column import Column


def are_usual(scaling: Scaling) -> Mask:
    """Mark the positions of which neither the file nor the plan says anything special."""
    table, plan = scaling.table, scaling.plan
    found = np.zeros(len(plan.columns), bool)
    found[: table.width] = ~table.columns.where(_is_special)
    found[: table.width] &= plan.has_results[: table.width] | table.cells.are_text
    found[[*plan.customised, *scaling.layout.label_details]] = False
    found[[correction.position for correction in table.corrections]] = False
    for block in scaling.ticked_blocks:
        if block.makes_columns or scaling.columns[block.positions[0]].words:
            found[list(block.positions)] = False
    return found


def _is_special(column: Column) -> bool:
    look = column.formatting
    has_look = look and (look.is_hidden or look.is_padded or len(look.formulas_without_result))
    is_coded = column.user_missing is not None
    return (
        bool(has_look or column.read_as or column.is_attached or column.was_hidden_row) or is_coded
    )


@dataclass(frozen=True, eq=False)
class UsualColumns:
    """Each matrix has a line for each of the positions asked for."""

    scaling: Scaling
    places: int | None  # to round to
    taken: Indices | None = None  # the rows that go out, unless all do

    def take(self, rows: Indices) -> "UsualColumns":
        return replace(self, taken=rows if self.taken is None else self.taken[rows])

    def results(self, positions: Indices, rows: Rows) -> Iterator[tuple[Indices, Floats]]:
        """Give them block by block, each with the places of its lines among the positions."""
        own_rows = self._rows(rows)
        for block, places, lines in self._by_block(positions):
            if block.converts_at_once:
                values = block.converted(own_rows)[lines]
            else:
                own = positions[places].tolist()
                values = np.array([apply(self.scaling, position, own_rows) for position in own])
            yield places, values if self.places is None else rounded(values, self.places)

    def had_numbers(self, positions: Indices, rows: Rows) -> Mask:
        own_rows, kept = self._rows(rows), self.scaling.rows.kept
        values = self.scaling.table.columns.values_at(positions, own_rows)
        if kept is not None:  # a row that is left out is shown as it came
            values = np.where(kept[own_rows], values, np.nan)
        return had_numbers(values, self.filled(positions, rows))

    def filled(self, positions: Indices, rows: Rows) -> Mask:
        own_rows = self._rows(rows)
        found = np.zeros((len(positions), len(self._every_row[own_rows])), bool)
        for block, places, lines in self._by_block(positions):
            if (filled := block.filled(own_rows)) is not None:
                found[places] = filled[lines]
        return found

    def unparsed(self, positions: Indices) -> Mask:
        """Mark the cells that were read as words, before any is declared missing or filled."""
        return self.scaling.table.columns.unparsed_at(positions, self._rows(ALL))

    def cells(self, positions: Indices, rows: Rows = ALL) -> Cells:
        return self.scaling.table.columns.cells_at(positions).take(self._rows(rows))

    def completed(
        self, results: Texts, positions: Indices, rows: Rows, mark: DecimalMark, cells: Rows = ALL
    ) -> Texts:
        """Do as `OutputColumn.completed`, for these cells of the columns laid end to end."""
        if not results.null_count:
            return results
        originals = self.cells(positions, rows).text(decimal=mark)
        originals = originals[cells] if isinstance(cells, slice) else originals.take(cells)
        are_numbers = self.had_numbers(positions, rows).ravel()[cells]
        return results_or_originals(results, originals, are_numbers)

    @lazy
    def marks(self) -> NDArray[np.str_]:
        """The decimal mark at each position."""
        return np.array(self.scaling.table.columns.map(lambda column: column.decimal))

    @lazy
    def _every_row(self) -> Mask:
        return np.broadcast_to(True, self.scaling.table.height)

    def _rows(self, rows: Rows) -> Rows:
        return rows if self.taken is None else self.taken[rows]

    def _by_block(self, positions: Indices) -> Iterator[tuple[FittedBlock, Indices, Indices]]:
        layout = self.scaling.layout
        blocks, lines = layout.locations[positions].T
        order = np.argsort(blocks, kind="stable")
        for run in equal_runs(blocks[order]):
            indices = order[run]
            yield layout.blocks[blocks[indices[0]]], indices, lines[indices]
