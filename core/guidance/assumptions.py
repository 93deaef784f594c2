"""What advice and trials rest on, so that it can be told when they no longer hold."""

from dataclasses import dataclass, field

from core.base.cache import shared_by
from core.guidance.target import own_steps
from core.plan.edits import all_ticked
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
        codes = plan.columns.each(lambda column: column.missing_codes)[: plan.width]
        facts = [
            (p, c.chosen_kind, c.words, c.lower_is_better, c.ends)
            for p, c in ((p, plan[p]) for p in plan.described)
            if c.chosen_kind or c.words or c.lower_is_better or c.ends != (None, None)
        ]
        ticked, steps = frozenset(plan.ticked) - {target}, list[object]()
        for planned in plan.steps:
            step, columns = planned.step, planned.columns & ticked
            if columns and not step.method.is_scaler:
                steps.append((step, columns))
        own_rows = {
            (position, planned.step.groups, planned.step.reference)
            for planned in plan.steps
            if (planned.step.groups, planned.step.reference) != (None, None)
            for position in planned.columns & ticked
        }
        rules = plan.rows, plan.omitted, own_rows, plan.sd, plan.use, own_steps(plan, target)
        inputs = tuple(sorted(ticked & all_ticked(plan)))
        return cls(table, inputs, (plan.names[: plan.width], codes, facts, steps, *rules), plan)
