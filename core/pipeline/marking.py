"""Marking wells as blanks or controls. A mark is no more than a rule of the step that uses it."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np

from core.base.messages import Refusal, error
from core.pipeline.picking import RowPicker
from core.plan.adding import with_new_step
from core.plan.jobs import JOBS, for_each_plate, set_up
from core.plan.plan import Plan
from core.plan.rules import Reference, Wells, rules_of
from core.plan.step import Step
from core.plan.well_roles import BLANK_STEP, WellRole, has_controls, steps_for
from core.table.plate_list import NO_WELL, PlateList, well_codes, well_names
from core.table.table import Table

_NOTHING_TICKED = error("No column is ticked. Tick the readings, and then mark the wells.")
_NO_READINGS = error("The table has none of those wells. Mark wells that have readings.")
_Marks = dict[str | None, frozenset[int]]  # wells by plate, where None is every other plate


def with_marks(
    plan: Plan, table: Table, role: WellRole, wells: Collection[str], plate: str | None = None
) -> Plan:
    """Give these wells their role on one plate or on all, and take any other role from them."""
    plates, job, chosen = PlateList.of(table), JOBS["plates"], _coded(wells)
    if role is WellRole.LEFT_OUT:
        return _left_out(plan, plates, chosen, plate)
    if not plan.ticked:
        raise Refusal(_NOTHING_TICKED)
    if role is not WellRole.SAMPLE:
        if not (chosen := chosen.intersection(np.unique(plates.codes).tolist())):
            raise Refusal(_NO_READINGS)
        if plan.job != job.id and not has_controls(plan):
            plan = set_up(plan, job, table)
        elif not (has_controls(plan) or steps_for(plan, WellRole.BLANK)):
            plan = for_each_plate(plan, table)  # the job may be older than the reading as plates
    for own in (WellRole.BLANK, WellRole.CONTROL):
        change = chosen.union if own is role else lambda old: old - chosen
        plan = _changed(plan, table, plates, own, plate, change)
    return plan


def _left_out(plan: Plan, plates: PlateList, wells: frozenset[int], plate: str | None) -> Plan:
    """Leave their rows out or, if they all are, put them back."""
    rows = (
        np.arange(len(plates.codes)) if plate is None else plates.rows_of(plates.names.index(plate))
    )
    own = frozenset(rows[np.isin(plates.codes[rows], list(wells))].tolist())
    if not own:
        raise Refusal(_NO_READINGS)
    return replace(plan, omitted=plan.omitted - own if own <= plan.omitted else plan.omitted | own)


def _changed(
    plan: Plan,
    table: Table,
    plates: PlateList,
    role: WellRole,
    plate: str | None,
    change: Callable[[frozenset[int]], frozenset[int]],
) -> Plan:
    def marked(reference: Reference) -> Reference | None:
        """Give None if that changes nothing, so that the rule of a plate map stays one."""
        old = _marks_of(reference, plan, table, plates)
        if plate is None:
            new = {name: change(wells) for name, wells in old.items()}
        else:
            old.setdefault(plate, old[None])
            new = old | {plate: change(old[plate])}
        return None if new == old else _rules_of(new, plates)

    if not (indices := steps_for(plan, role)):
        step = BLANK_STEP if role is WellRole.BLANK else JOBS["plates"].scalers[-1]
        rules = marked(())
        return with_new_step(plan, replace(step, reference=rules), None) if rules else plan
    steps = list(plan.steps)
    for index in indices:
        step = steps[index].step
        if (rules := marked(plan.rows.reference_of(step))) is None:
            continue
        if rules or role is WellRole.CONTROL:
            steps[index] = replace(steps[index], step=_learning_from(step, rules, plan))
        else:  # with no blank left, it would take off the mean of all wells
            steps[index] = replace(steps[index], columns=frozenset())
    return plan.with_steps(steps)


def _learning_from(step: Step, rules: Reference, plan: Plan) -> Step:
    return replace(step, reference=rules if rules or plan.rows.reference else None)


def _marks_of(reference: Reference, plan: Plan, table: Table, plates: PlateList) -> _Marks:
    """Give the wells that any rules pick, such as those on a plate map's column."""
    match rules := rules_of(reference):
        case ():
            return {None: frozenset()}
        case (Wells(wells=usual, plates=own),):
            return {name: _coded(wells) for name, wells in ((None, usual), *own)}
    try:
        picked = np.asarray(RowPicker(table, plan).by_all(rules, None))
    except Refusal:  # they find no row
        return {None: frozenset()}
    found: _Marks = {
        name: frozenset(plates.codes[rows[picked[rows]]].tolist())
        for name, rows in zip(plates.names, map(plates.rows_of, range(len(plates))), strict=True)
    }
    return {None: Counter(found.values()).most_common(1)[0][0], **found}


def _rules_of(marks: _Marks, plates: PlateList) -> Reference:
    usual = marks[None]
    own = tuple(
        (name, well_names(wells))
        for name, wells in marks.items()
        if name is not None and wells != usual
    )
    rule = Wells(plates.well, well_names(usual), plates.plate if own else None, own)
    return (rule,) if usual or own else ()


def _coded(wells: Collection[str]) -> frozenset[int]:
    return frozenset(well_codes(wells).tolist()) - {NO_WELL}
