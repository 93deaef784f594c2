"""Adding a step that someone has picked from the list of all methods."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from core.base.messages import Refusal, error, excerpt
from core.plan.edits import added, all_ticked, usual_index
from core.plan.plan import Plan
from core.plan.step import Step, is_filter
from core.steps import Family
from core.steps.compare.minus import Minus
from core.steps.compare.per import Per
from core.steps.compare.subtract import Subtract
from core.steps.fill.fill import Fill

_FILLED_TARGET = error(
    "{column} is the column to predict, so filling it would invent answers. Leave out the rows "
    "where it is blank instead."
)


def with_new_step(plan: Plan, step: Step, columns: Collection[int] | None) -> Plan:
    """Add it for these columns, which it ticks, or for all ticked.

    A column that was not ticked, or that turns into 0/1 columns, gets no scaler unasked.
    """
    affected = all_ticked(plan) if columns is None else columns
    if columns is not None and plan.target is not None and {*columns} == {plan.target}:
        check_suits_target(plan[plan.target].name, [step])
    unticked = [position for position in columns or () if not plan[position].ticked]
    if unscaled := frozenset(affected if step.method.makes_columns else unticked):
        plan = plan.with_steps(
            replace(p, columns=p.columns - unscaled) if p.step.method.is_scaler else p
            for p in plan.steps
        )
    if columns is None and is_filter(step):
        columns = [p for p in plan.empty_or_constant if p not in plan.inputs and p != plan.target]
        affected = {*affected, *columns}
    return added(plan, step, affected, index_for(plan, step, affected)).with_ticks(columns or ())


def check_suits_target(name: str, steps: Iterable[Step]) -> None:
    if any(step.method.family is Family.FILL for step in steps):
        raise Refusal(_FILLED_TARGET.with_values(column=excerpt(name)))


def index_for(plan: Plan, step: Step, columns: Collection[int]) -> int:
    """Give its usual index. In its family, it goes before the scalers if it prepares for them.

    A baseline comes off before a ratio, and a logarithm or a reversal needs the column's own units.
    An average fills blanks after a division by another column, as only then do the rows compare.
    """
    index, method = usual_index(plan, step, columns), step.method
    if isinstance(method, Fill) and not method.fills_undetected(step.settings):
        ratios = (
            i + 1
            for i, p in enumerate(plan.steps)
            if isinstance(p.step.method, Per) and not p.columns.isdisjoint(columns)
        )
        return max([index, *ratios])
    if isinstance(method, Minus):  # the blanks' background must come off before their mean does
        baselines = (
            i
            for i, p in enumerate(plan.steps)
            if isinstance(p.step.method, Subtract) and not p.columns.isdisjoint(columns)
        )
        index = min([index, *baselines])
    if step.follows_time:  # a series starts at 100 first, as its first change is no base
        return index
    if method.is_scaler and not (method.learns_from_all_rows or method.domain(step.settings)):
        return index
    theirs = (
        (i, p.step.method) for i, p in enumerate(plan.steps) if not p.columns.isdisjoint(columns)
    )
    return min([index, *(i for i, own in theirs if own.is_scaler and own.family is method.family)])
