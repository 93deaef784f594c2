"""All the ticked columns that have numbers to draw, without an object for each."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from core.base.arrays import Floats, Indices, Rows
from core.base.cache import lazy, shared
from core.base.pieces import batches, columns_in_a_block
from core.pipeline.fitted_block import FittedBlock
from core.pipeline.sources import LabelColumn, SourceNode
from core.preview.column import DRAWABLE
from core.preview.sides import are_inputs
from core.preview.table import Preview


class ColumnRanges(NamedTuple):
    """Of each of some columns. One without numbers has NaN."""

    lows: Floats
    highs: Floats
    means: Floats


@dataclass(frozen=True, eq=False)
class _Side:
    """A block before or after its steps. It is shared, so an unchanged one is gone through once."""

    block: SourceNode | FittedBlock

    def values(self, rows: Rows) -> Floats:
        block = self.block
        return block.block(rows).values if isinstance(block, SourceNode) else block.converted(rows)

    @lazy
    @np.errstate(all="ignore")
    def ranges(self) -> ColumnRanges:
        source = self.block if isinstance(self.block, SourceNode) else self.block.source
        height, (sums, counts) = source.columns.sets.height, np.zeros((2, source.width))
        lows, highs = np.full((2, source.width), np.nan)
        for run in batches(height, columns_in_a_block(source.width)):
            values = np.asfortranarray(self.values(run))  # NumPy is slow along short lines
            lows = np.fmin(lows, np.fmin.reduce(values, axis=1))
            highs = np.fmax(highs, np.fmax.reduce(values, axis=1))
            is_number = ~np.isnan(values)
            sums += (values / height).sum(axis=1, where=is_number)  # divided, it cannot overflow
            counts += is_number.sum(axis=1)
        return ColumnRanges(lows, highs, (sums * (height / counts)).clip(lows, highs))

    @property
    def sizes(self) -> Floats:
        return np.maximum(-self.ranges.lows, self.ranges.highs)


@dataclass(frozen=True, eq=False)
class Inputs:
    sides: tuple[list[_Side], list[_Side]]  # before (0) and after (1)
    lines: list[Indices]  # those that count, in each block
    height: int
    examples: list[int]  # the positions of a column of each block, and of one that has failed
    has_failed: bool

    @classmethod
    def of(cls, preview: Preview) -> Self:
        assert preview.scaling
        is_input, has_results = are_inputs(preview), preview.result_widths > 0
        before, after, chosen, examples = [], [], [], list[int]()
        for block in preview.scaling.ticked_blocks:
            if block.makes_columns or isinstance(block.source.columns, LabelColumn):
                continue
            positions = block.position_array
            sides, counts = (shared(_Side, block.source), shared(_Side, block)), is_input[positions]
            if counts.any():
                counts &= sides[0].sizes < DRAWABLE
            if (scaled := counts & has_results[positions]).any():
                counts &= ~(scaled & (sides[1].sizes >= DRAWABLE))
            if counts.any():
                before.append(sides[0])
                after.append(sides[1])
                chosen.append(np.flatnonzero(counts))
                for alike in (has_results[positions], ~has_results[positions]):
                    examples += positions[counts & alike][:1].tolist()
        has_failed = not has_results[examples].all()
        return cls((before, after), chosen, preview.scaling.table.height, examples, has_failed)

    @property
    def width(self) -> int:
        return sum(map(len, self.lines))

    def is_like(self, other: "Inputs", side: int) -> bool:
        """Whether both have the same numbers on that side."""
        if self.sides[side] != other.sides[side] or (side and self.has_failed != other.has_failed):
            return False
        return all(map(np.array_equal, self.lines, other.lines))

    def ranges(self, side: int) -> ColumnRanges | None:
        """Give None if a column has no results."""
        if side and self.has_failed:
            return None
        pairs = zip(self.sides[side], self.lines, strict=True)
        found = np.hstack([np.array(block.ranges)[:, lines] for block, lines in pairs])
        return None if np.isnan(found).any() else ColumnRanges(*found)

    def values(self, side: int, rows: Rows) -> Floats:
        """Give a line for each column. A row that is left out has no numbers."""
        pairs = zip(self.sides[side], self.lines, strict=True)
        return np.vstack([block.values(rows).take(lines, axis=0) for block, lines in pairs])
