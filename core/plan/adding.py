"""Adding a step that someone has picked from the list of all methods."""

from collections.abc import Collection
from dataclasses import replace

from core.plan.edits import added, all_ticked, usual_place
from core.plan.plan import Plan
from core.plan.step import Step


def with_new_step(plan: Plan, step: Step, columns: Collection[int] | None) -> Plan:
    """Add it for these columns, which it ticks, or for all ticked.

    A column that was not ticked, or that turns into 0/1 columns, gets no scaler unasked.
    """
    everyone = all_ticked(plan) if columns is None else columns
    unticked = [position for position in columns or () if not plan[position].ticked]
    if bare := frozenset(everyone if step.method.makes_columns else unticked):
        plan = plan.with_steps(
            replace(p, columns=p.columns - bare) if p.step.method.is_scaler else p
            for p in plan.steps
        )
    return added(plan, step, everyone, place_for(plan, step, everyone)).ticking(columns or ())


def place_for(plan: Plan, step: Step, columns: Collection[int]) -> int:
    """Give its usual index. One that needs the column's own units goes before every scaler."""
    index = usual_place(plan, step, columns)
    if not step.method.learns_from_all_rows:
        return index
    theirs = (i for i, p in enumerate(plan.steps) if not p.columns.isdisjoint(columns))
    return min([index, *(i for i in theirs if plan.steps[i].step.method.is_scaler)])
