"""Taking far values like -9999 for missing, on the evidence of the rows that are learned from."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from core.base.messages import Refusal
from core.pipeline.rows import RowSets
from core.plan.facts import ColumnFacts
from core.plan.plan import Plan
from core.table.answers import numbered
from core.table.suspects import SURE_CODES, sure_codes
from core.table.table import Table


def judge_codes(table: Table, plan: Plan) -> Plan:
    """Decide again after the rules for rows change, as test rows must have no say in it."""
    doubtful = [
        position
        for position in plan.numeric
        if not plan[position].keeps_codes
        and np.fmin.reduce(table.columns[position].values) <= max(SURE_CODES)
    ]
    if plan.use or not doubtful:
        return plan
    open_rows = None
    with suppress(Refusal):  # learning will name the rule that cannot be followed
        open_rows = RowSets.of(table, plan).open_rows

    def judged(position: int) -> ColumnFacts:
        declared, column = plan.declared_codes(position), table.columns[position]
        values = numbered(column, plan[position].words).without(declared).values
        if open_rows is not None:
            values = np.where(open_rows | np.isin(values, SURE_CODES), values, np.nan)
        assumed = sure_codes(values)
        return replace(plan[position], assumed_codes=assumed).with_missing(
            declared + assumed, column
        )

    return plan.replacing({position: judged(position) for position in doubtful})
