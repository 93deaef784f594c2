"""The column to predict: what it holds, and which one it may be."""

from itertools import islice

import numpy as np
import pyarrow.compute as pc

from core.base.arrays import Floats, flags
from core.base.pieces import runs
from core.plan.plan import Plan
from core.table.groups import Groups
from core.table.labels import keys_of
from core.table.roles import Role
from core.table.table import Table

_MOST_NUMBERED_CLASSES = 10
_MOST_LABELS = 30  # more, and they are likelier to be names
_LABELLING = Role.TEXT, Role.FLAG, Role.CLASSES, Role.LABELLED
# A guess must be instant, whatever the table's size.
_ROWS_LOOKED_AT, _COLUMNS_LOOKED_AT = 1000, 20


def likely_target(table: Table, plan: Plan) -> int | None:
    """Give the marked column, or else one of labels, or else the last measurement."""
    if plan.target is not None:
        return plan.target
    operands = (p for step in plan.active_steps.values() for p in step.operands.values())
    taken = {*plan.grouping, *operands, *(rule.position for rule in plan.rows.left_out)}
    free = [position for position in range(plan.width) if position not in taken]
    measurements = [position for position in free if plan[position].role is Role.MEASUREMENT]
    # What is to be predicted most often ends a table, and otherwise comes early in it.
    order = free[-1:] + free[:-1]
    if order and order[0] in measurements and holds_classes(table, plan, order[0]):
        return order[0]
    labelling = (position for position in order if plan[position].role in _LABELLING)
    labels = (p for p in islice(labelling, _COLUMNS_LOOKED_AT) if _has_few_labels(table, p))
    return next(labels, measurements[-1] if measurements else None)


def _has_few_labels(table: Table, position: int) -> bool:
    rows = np.unique(np.random.RandomState(1).randint(table.height, size=_ROWS_LOOKED_AT))
    count = len(Groups.of([table.columns[position].take(rows)]))
    return 2 <= count <= min(_MOST_LABELS, len(rows) / 2)


def target_values(table: Table, plan: Plan, target: int, *, classes: bool) -> Floats:
    """Give the target's numbers or, for text, a number for each label. Missing gives NaN."""
    column = plan.numbers(table, target)
    if not classes or not column.stray.any():
        return column.values
    groups = Groups.of([column])
    keys = keys_of(groups.labels[0])
    codes = np.asarray(pc.rank(groups.labels[0]), float)[groups.codes]
    is_label = column.stray | flags(pc.equal(keys, "none"))[groups.codes]  # as beside "mild"
    return np.where(is_label | ~np.isnan(column.values), codes, np.nan)


def holds_classes(table: Table, plan: Plan, target: int) -> bool:
    """Tell whether a target is text, or at most ten different whole numbers."""
    column = plan.numbers(table, target)
    if not column.is_numeric:
        return True
    distinct = set[float]()
    for run in runs(len(column.values)):
        distinct.update(np.unique(column.values[run][~np.isnan(column.values[run])]).tolist())
        if len(distinct) > _MOST_NUMBERED_CLASSES:
            return False
    return all(value.is_integer() for value in distinct)
