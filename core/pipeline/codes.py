"""Taking far values like -9999 for missing, on the evidence of the rows that are learned from."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from core.base.messages import Refusal
from core.pipeline.rows import RowSets
from core.plan.facts import ColumnFacts
from core.plan.plan import Plan
from core.table.answers import numbered
from core.table.suspects import SURE_CODES, assumed_codes, could_hold_codes
from core.table.table import Table


def judge_codes(table: Table, plan: Plan) -> Plan:
    """Decide again after the rules for rows change, as test rows must have no say in it."""
    positions = (p for p in range(plan.width) if plan.is_numeric[p] or plan[p].assumed_codes)
    doubtful = [] if plan.use else [p for p in positions if _is_doubtful(table, plan, p)]
    if all(plan[position].keeps_codes for position in doubtful):
        return plan
    # A column that keeps its codes is still evidence for the others.
    columns = {
        p: numbered(table.columns[p], plan[p].words).without(plan.declared_codes(p)).values
        for p in doubtful
    }
    found = assumed_codes(columns)
    with suppress(Refusal):  # learning will name the rule that cannot be followed
        if (open_rows := RowSets.of(table, plan).open_rows) is not None:
            codes = list(set(SURE_CODES).union(*found.values()))
            found = assumed_codes(
                {p: np.where(open_rows | np.isin(v, codes), v, np.nan) for p, v in columns.items()}
            )

    def judged(position: int) -> ColumnFacts:
        assumed = found.get(position, ())
        return replace(plan[position], assumed_codes=assumed).with_missing(
            plan.declared_codes(position) + assumed, table.columns[position]
        )

    return plan.replacing({p: judged(p) for p in doubtful if not plan[p].keeps_codes})


def _is_doubtful(table: Table, plan: Plan, position: int) -> bool:
    """A far value in a test row, or a declared code, may lie below the one to be judged."""
    values = table.columns[position].values
    if plan[position].missing_codes or could_hold_codes(values):
        return True
    return bool(np.fmin.reduce(values) <= max(SURE_CODES))
