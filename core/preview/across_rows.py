"""Views in which each line is one of the table's rows."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from core.base.arrays import Floats, Indices
from core.base.messages import Message, excerpt, note
from core.pipeline.scaling import Scaling, apply
from core.pipeline.scores import score_of
from core.pipeline.sources import TableColumns
from core.plan.plan import Plan
from core.plan.score import Score, Term
from core.preview.summary import Summary
from core.table.cells import text_of
from core.table.groups import could_label
from core.table.roles import Role
from core.table.table import Table
from core.table.wells import PLACE_NAMES

RowName = str | Message
_ROWS_JUDGED, _MOST_CLASSES = 10_000, 12
_NAMELESS = re.compile(r"Column \d+|Unnamed: [\d.]+")  # the row numbers that pandas and R write


@dataclass(frozen=True)
class RowBoxes:
    names: list[RowName]
    sides: tuple[list[Summary | None], list[Summary | None]]  # before, and normalised


@dataclass(frozen=True, eq=False)
class Ranking:
    names: list[RowName]
    ranks: Floats
    values: Floats
    ends: tuple[float, float]  # of all the rows' values


def naming_column(plan: Plan) -> int | None:
    """Find the first column of text or IDs that gives no groups."""
    measurement = Role.MEASUREMENT  # far quicker to rule out, among thousands
    naming = (
        position
        for position, column in enumerate(plan.columns[: plan.width])
        if column.role is not measurement
        and (column.role.is_text or column.role.identifies)
        and position not in plan.active_rows.labelling
        and not (column.role is Role.COUNT and _NAMELESS.fullmatch(column.name))
    )
    return next(naming, None)


def divisors(plan: Plan) -> set[int]:
    """Give the columns by which a step divides whole rows."""
    across = (step for step in plan.active_steps.values() if step.method.works_across_columns)
    return {position for step in across for position in step.operands.values()}


def label_positions(table: Table, plan: Plan) -> list[int]:
    """Give the columns by which rows could be coloured, with the measurements last."""
    groups = plan.active_rows.groups
    labels = (p for p, column in enumerate(table.columns) if p in groups or could_label(column))
    return sorted(labels, key=lambda p: plan[p].role in (Role.MEASUREMENT, Role.ATTACHED))


def attached_classes(table: Table, labels: Iterable[int]) -> Iterator[int]:
    """Give those of an attached sheet's columns that put the rows into a few classes."""
    for position in (p for p in labels if p >= table.own_width):
        cells = text_of(table.columns[position].cells, rows=slice(_ROWS_JUDGED)).drop_null()
        if 1 < len(cells.unique()) <= min(_MOST_CLASSES, len(cells) - 1):
            yield position


def row_labels(scaling: Scaling, rows: Indices) -> list[str]:
    """Give each row's cell in the naming column, or nothing."""
    is_plates = scaling.table.source.plates is not None
    position = PLACE_NAMES.index("well") if is_plates else naming_column(scaling.plan)
    if position is None:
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


def ranking(scaling: Scaling, position: int, places: range) -> Ranking | None:
    """Give the rows that have these places in a score's order, highest first."""
    values = apply(scaling, position)
    rows = np.flatnonzero(~np.isnan(values))
    if len(rows) <= places.start:
        return None
    ends = float(values[rows].min()), float(values[rows].max())
    if places.stop < len(rows):  # sorting all would not keep up with a slider
        lowest = np.partition(values[rows], -places.stop)[-places.stop]
        rows = rows[values[rows] >= lowest]
    ranks, _ = score_of(Score("rank", (Term(position),)), [values[rows]], len(rows))
    page = np.argsort(ranks, kind="stable")[places.start : places.stop]
    return Ranking(row_names(scaling, rows[page]), ranks[page], values[rows[page]], ends)


def _summary(values: Floats) -> Summary | None:
    ordered = np.sort(values[~np.isnan(values)])
    return Summary.of(ordered, len(values)) if len(ordered) else None
