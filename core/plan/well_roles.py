"""The parts that wells play, and the steps that learn from them."""

from enum import Enum

from core.plan.plan import Plan
from core.plan.rules import rules_of
from core.plan.step import Step
from core.steps import METHODS

BLANK_STEP = Step.of(METHODS["subtract"])


class WellRole(Enum):
    BLANK = "blank"
    CONTROL = "control"
    SAMPLE = "sample"
    LEFT_OUT = "left out"


def steps_for(plan: Plan, role: WellRole) -> list[int]:
    """Give the places in the list of each ticked column's first baseline, or its last scaler."""
    is_blank, found, served = role is WellRole.BLANK, [], set[int]()
    for index, step in sorted(plan.active_steps.items(), reverse=not is_blank):
        fits = step.method is BLANK_STEP.method if is_blank else step.method.is_scaler
        columns = {p for p in plan.columns_of(index).tolist() if p < plan.width}
        if fits and step.is_learning and not columns <= served:
            found.append(index)
            served |= columns
    return found


def has_controls(plan: Plan) -> bool:
    scalers = (plan.steps[index].step for index in steps_for(plan, WellRole.CONTROL))
    return any(rules_of(plan.rows.reference_of(step)) for step in scalers)


def step_for(plan: Plan, role: WellRole, position: int) -> int | None:
    """Give the one of those that a column has."""
    return next((i for i in steps_for(plan, role) if position in plan.steps[i].columns), None)
