"""Views in which each line is one of the table's rows."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from core.base.arrays import Floats, Indices
from core.base.messages import Message, excerpt, note
from core.pipeline.naming import naming_column
from core.pipeline.scaling import Scaling
from core.pipeline.sources import TableColumns
from core.plan.plan import Plan
from core.preview.summary import Summary
from core.table.cells import text_of
from core.table.groups import could_label
from core.table.name_hints import words_of
from core.table.roles import Role
from core.table.table import Table

RowName = str | Message
_ROWS_JUDGED, _MOST_CLASSES = 10_000, 20
_NAMED_AS_PLACE = re.compile(r"\b(position|pos|vial|well|tray|rack|slot|row|col|column|order)$")


@dataclass(frozen=True)
class RowBoxes:
    names: list[RowName]
    sides: tuple[list[Summary | None], list[Summary | None]]  # before, and normalised


def divisors(plan: Plan) -> set[int]:
    """Give the columns by which a step divides whole rows."""
    across = (step for step in plan.active_steps.values() if step.method.works_across_columns)
    return {position for step in across for position in step.operands.values()}


def label_positions(table: Table, plan: Plan) -> list[int]:
    """Give the columns by which rows could be coloured, with the measurements last."""
    is_label = np.concatenate(list(map(could_label, table.columns.blocks)))
    is_label[list(plan.active_rows.groups)] = True
    is_late = plan.columns.marks(lambda column: column.role in (Role.MEASUREMENT, Role.ATTACHED))
    labels = np.flatnonzero(is_label)
    return list(labels[is_late[labels].argsort(kind="stable")].tolist())


def attached_classes(table: Table, labels: Iterable[int]) -> list[int]:
    """Give an attached sheet's columns that put the rows into a few classes, likeliest first."""
    doubts = dict[int, tuple[bool, bool]]()
    for position in (p for p in labels if p >= table.original_width):
        cells = text_of(table.columns[position].cells, rows=slice(_ROWS_JUDGED)).drop_null()
        if 1 < (count := len(cells.unique())) <= min(_MOST_CLASSES, len(cells) - 1):
            is_a_place = bool(_NAMED_AS_PLACE.search(words_of(table.names[position])))
            doubts[position] = is_a_place, 2 * count > len(cells)
    return sorted(doubts, key=doubts.__getitem__)


def row_labels(scaling: Scaling, rows: Indices) -> list[str]:
    """Give each row's cell in the naming column, or nothing."""
    if (position := naming_column(scaling.table, scaling.plan)) is None:
        return [""] * len(rows)
    return list(text_of(scaling.table.columns[position].cells, rows=rows).fill_null("").to_pylist())


def row_names(scaling: Scaling, rows: Indices) -> list[RowName]:
    pairs = zip(row_labels(scaling, rows), scaling.table.cells.index[rows], strict=True)
    return [label or note("row {row}", row=str(row)) for label, row in pairs]


def row_titles(scaling: Scaling, rows: Indices) -> list[Message]:
    """Name rows by both their labels and their numbers in the file."""
    pairs = zip(row_labels(scaling, rows), scaling.table.cells.index[rows], strict=True)
    return [
        note("{text} in row {row}", text=excerpt(label), row=str(row))
        if label
        else note("row {row}", row=str(row))
        for label, row in pairs
    ]


def row_boxes(scaling: Scaling, rows: Indices) -> RowBoxes:
    """Sum up each row before any step, and after the last one across columns."""
    blocks = [
        block for block in scaling.ticked_blocks if isinstance(block.source.columns, TableColumns)
    ]
    before = np.vstack([block.source.block(rows).values for block in blocks]).T
    after = np.vstack([block.start.block(rows).values for block in blocks]).T
    sides = list(map(_summary, before)), list(map(_summary, after))
    return RowBoxes(row_names(scaling, rows), sides)


def _summary(values: Floats) -> Summary | None:
    ordered = np.sort(values[~np.isnan(values)])
    return Summary.of(ordered, len(values)) if len(ordered) else None
