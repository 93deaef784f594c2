"""A column's "per": dividing it by another column, before all its other steps."""

from collections.abc import Mapping
from dataclasses import replace

from core.plan.plan import Plan
from core.plan.step import PlannedStep, Step
from core.steps import METHODS

PER = METHODS["per"]


def rate_of(plan: Plan, position: int) -> Step | None:
    first = next((planned.step for planned in plan.steps if position in planned.columns), None)
    return first if first and first.method is PER and first.operands else None


def rates_of(plan: Plan) -> dict[int, Step]:
    divided = frozenset[int]().union(*(p.columns for p in plan.steps if p.step.method is PER))
    return {position: rate for position in sorted(divided) if (rate := rate_of(plan, position))}


def with_rates(plan: Plan, rates: Mapping[int, Step | None]) -> Plan:
    """Give columns their first step, or take it away. An equal one that comes later moves up."""
    rates = {p: rate for p, rate in rates.items() if rate != rate_of(plan, p)}
    steps = [planned.step for planned in plan.steps]
    columns = [set(planned.columns) for planned in plan.steps]
    added = dict[Step, set[int]]()
    for position, rate in rates.items():
        own, old = plan.steps_of(position), (rate, rate_of(plan, position))
        for index in own:
            if steps[index] in old:
                columns[index].remove(position)
        first = next((index for index in own if steps[index] not in old), len(steps))
        if rate in steps[:first]:
            columns[steps.index(rate)].add(position)
        elif rate:
            added.setdefault(rate, set()).add(position)
    new = (PlannedStep(rate, frozenset(own)) for rate, own in added.items())
    kept = (replace(p, columns=frozenset(own)) for p, own in zip(plan.steps, columns, strict=True))
    return plan.with_steps([*new, *kept]) if rates else plan
