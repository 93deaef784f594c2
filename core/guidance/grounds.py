"""What advice and trials rest on, so that it can be told when they no longer hold."""

from dataclasses import dataclass

from core.plan.plan import Plan
from core.table.table import Table


@dataclass(frozen=True)
class Grounds:
    """The numbers that reach the columns' steps. A change of method leaves them as they are."""

    table: Table
    inputs: tuple[int, ...]
    settings: tuple[object, ...]

    @classmethod
    def of(cls, table: Table, plan: Plan, target: int | None = None) -> "Grounds":
        codes = [column.missing_codes for column in plan.columns[: plan.width]]
        stages = plan.rows, plan.omitted, plan.fill, plan.row_step, plan.sd, plan.use
        inputs = plan.ticked
        if target in inputs:
            inputs = tuple(position for position in inputs if position != target)
        return cls(table, inputs, (plan.names[: plan.width], codes, *stages))
