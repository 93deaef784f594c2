"""Several columns on one side of the scaling: before (0) or after (1)."""

from collections.abc import Sequence

import numpy as np

from core.base.arrays import Floats, Indices, Rows, marked_rows
from core.base.progress import stop_if_cancelled
from core.pipeline.scaling import Scaling
from core.preview.column import ColumnPreview
from core.preview.table import Preview


def input_positions(preview: Preview) -> list[int]:
    """Give the ticked columns that no step drops, without the one to predict."""
    plan, dropped = preview.plan, preview.dropped
    return [p for p in plan.ticked if p != plan.target and not dropped[p]]


def ticked_inputs(
    preview: Preview, positions: Sequence[int] | None = None
) -> tuple[ColumnPreview, ...]:
    """Give those of them, or of `positions`, that have numbers to draw."""
    columns = preview.each(input_positions(preview) if positions is None else positions)
    drawable = (shown for _, shown in columns if shown.before and shown.is_drawable)
    return tuple(shown for shown in drawable if not shown.is_encoded)


def kept_rows(scaling: Scaling) -> Indices:
    return marked_rows(scaling.rows.kept, scaling.table.height)


def side_values(columns: Sequence[ColumnPreview], side: int, rows: Rows) -> Floats:
    """Give a line for each column. A row that is left out has no numbers."""
    lines = np.empty((len(columns), len(columns[0].column.values[rows])))
    for line, shown in zip(lines, columns, strict=True):
        stop_if_cancelled()
        line[:] = shown.results(rows) if side else shown.column.values[rows]
    return lines
