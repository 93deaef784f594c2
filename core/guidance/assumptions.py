"""What advice and trials rest on, so that it can be told when they no longer hold."""

from dataclasses import dataclass, field
from itertools import compress, repeat

import numpy as np

from core.base.arrays import as_tuple
from core.base.cache import shared_by
from core.guidance.target import own_steps
from core.plan.edits import with_own_steps_only
from core.plan.facts import ColumnFacts
from core.plan.plan import Plan
from core.table.table import Table


@dataclass(frozen=True)
class Assumptions:
    """The numbers that reach the columns' scalers. A change of method leaves them as they are."""

    table: Table
    inputs: tuple[int, ...]  # the ticked columns that can take a scaler
    settings: tuple[object, ...]
    _plan: Plan = field(compare=False)  # is held, so that no other plan can get its id

    @classmethod
    def of(cls, table: Table, plan: Plan, target: int | None = None) -> "Assumptions":
        # It is asked for at every refresh, and looks at each of what may be 60,000 columns.
        return shared_by((cls, table, id(plan), target), lambda: cls._made(table, plan, target))

    @classmethod
    def _made(cls, table: Table, plan: Plan, target: int | None) -> "Assumptions":
        each = plan.columns.each(_facts_that_change_numbers)
        facts = list(compress(enumerate(each), each))
        is_ticked = plan.has_results.copy()
        is_ticked[[*plan.scores, *([] if target is None else [target])]] = False
        steps, own_rows = list[object](), set[object]()
        for index, step in plan.active_steps.items():
            columns = plan.columns_of(index)
            columns = columns[is_ticked[columns]]
            if len(columns) and not step.method.is_scaler:
                steps.append((step, columns.tobytes()))
            if not step.follows_plan:
                own_rows.update(zip(columns.tolist(), repeat((step.groups, step.reference))))
        rules = plan.rows, plan.omitted, own_rows, plan.sd, plan.use, own_steps(plan, target)
        is_ticked[list(with_own_steps_only(plan))] = False
        inputs = as_tuple(np.flatnonzero(is_ticked[: plan.width] & plan.is_numeric))
        return cls(table, inputs, (plan.names[: plan.width], facts, steps, *rules), plan)


def _facts_that_change_numbers(column: ColumnFacts) -> tuple[object, ...] | None:
    facts = column.missing_codes, column.chosen_kind, column.words, column.lower_is_better
    return (*facts, column.ends) if any(facts) or column.ends != (None, None) else None
