"""`learn` and `apply`: the only two ways to get numbers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from core.base.arrays import ALL, Floats, Rows
from core.base.messages import Message, Refusal, error, excerpt, note
from core.base.pieces import blocks, in_parallel, runs
from core.base.progress import Progress, unwatched
from core.scaling.fitting import fitted_outcomes, shared_steps, with_training
from core.scaling.inputs import Input, column_input, evened_inputs
from core.pipeline.column_result import ColumnResult
from core.plan.plan import Plan
from core.recipe.recipe import Recipe
from core.pipeline.recipe_of import recipe_of
from core.pipeline.column_notices import reviewed
from core.pipeline.rows import RowSets
from core.pipeline.scores import objection, score_of
from core.pipeline.step_notices import stage_notices
from core.plan.step import FittedStep, Step
from core.table.column import Column
from core.table.table import Table

_ROWS_FOR_THREADS = 2000
NOTHING_TICKED = error("No column is ticked, so there is nothing to scale. Tick one first.")
_TEXT_TERM = error(
    "{column} is made of {term}, which holds text where numbers are needed: {cells}. Correct that, "
    "or choose another column."
)
_NO_TERM = error("{column} has no result, as {term} has none. Mend that one first.")
_NO_SCORE = note("A geometric mean takes no value below 0, and the weights at hand must not be 0.")


@dataclass(frozen=True, eq=False)
class Scaling:
    """A plan worked out for one table. One column's trouble does not stop the others."""

    table: Table
    plan: Plan
    rows: RowSets
    columns: Mapping[int, ColumnResult] = field(default_factory=dict)
    outdated: Mapping[int, ColumnResult] = field(default_factory=dict)  # parts of them may still serve
    # What the columns work out together. Each is None until it is needed.
    evened: Mapping[int, Input] | None = None
    shared_steps: Mapping[int, tuple[FittedStep, ...]] | None = None

    @cached_property
    def recipe(self) -> Recipe:
        """The numbers of every ticked column and score. It refuses with the first that has none."""
        return recipe_of(self.table, self.accepted().plan, self.rows, self.columns)

    def accepted(self) -> "Scaling":
        """Refuse unless every ticked column and score has its numbers."""
        if not self.plan.results:
            raise Refusal(NOTHING_TICKED)
        for position in self.plan.results:
            if self.columns[position].recipe is None:
                raise Refusal(self.columns[position].notices[-1])
        return self

    @property
    def notices(self) -> list[Message]:
        on_columns = (notice for p in self.used for notice in self.columns[p].notices)
        return [*self.rows.notices, *self.stage_notices, *on_columns]

    @property
    def used(self) -> list[int]:
        """The columns that are scaled or put into a score, and the scores."""
        return sorted({*self.plan.results, *self.plan.terms})

    @cached_property
    def stage_notices(self) -> list[Message]:
        return list(stage_notices(self.plan, self.columns))

    def part(self, places: slice, cells: pd.DataFrame) -> "Scaling":
        """Give the same results for some of the rows, with the cells that a lean table lacks."""
        series = dict(enumerate(column for _, column in cells.items()))
        columns = (
            replace(column.take(places), cells=series[position])
            for position, column in enumerate(self.table.columns)
        )
        table = replace(self.table, cells=cells, columns=tuple(columns))
        rows = self.rows.take(places)
        outcomes = {
            p: outcome.part(places, rows, series.get(p)) for p, outcome in self.columns.items()
        }
        return Scaling(table, self.plan, rows, outcomes)

    def numbers(self, position: int, rows: Rows = ALL) -> Floats:
        """Give a column's results or, if it is not scaled, its own numbers."""
        return (
            apply(self, position, rows)
            if self.plan[position].ticked
            else self.columns[position].column.values[rows]
        )


def learn(
    table: Table,
    plan: Plan,
    earlier: Scaling | None = None,
    *,
    only: Sequence[int] | None = None,
    reviews: bool = True,
    progress: Progress = unwatched,
) -> Scaling:
    """Work out the ticked columns and scores, reusing all that an earlier scaling has right.

    With `only`, it is those, and they keep what would make the next time quicker.
    Without `reviews`, they get no notices, and values with no result go blank.
    """
    if plan.use:
        plan.use.recipe.check_has_numbers()
    scaling = _still_true(table, plan, earlier)
    wanted = _with_terms(plan, plan.results if only is None else only) - scaling.columns.keys()
    if wanted and scaling.shared_steps is None:
        scaling = _with_shared(scaling)
    columns, known = dict(scaling.columns), len(scaling.columns)
    scaling = replace(scaling, columns=columns)

    def work(block: Sequence[int]) -> dict[int, ColumnResult]:
        outcomes = fitted_outcomes({position: _started(scaling, position) for position in block})
        if reviews:
            outcomes = {p: reviewed(o, is_term=p in plan.terms) for p, o in outcomes.items()}
        return outcomes if only is not None else {p: o.slim() for p, o in outcomes.items()}

    each = in_parallel if _has_long_calls(scaling, wanted) else map
    for outcomes in each(work, blocks(sorted(wanted - {*plan.scores}), table.height)):
        columns |= outcomes
        progress((len(columns) - known) / len(wanted))
    for position in sorted(wanted & {*plan.scores}):  # each may be a term of the next
        columns |= work([position])
    outdated = {p: outcome for p, outcome in scaling.outdated.items() if p not in columns}
    return replace(scaling, outdated=outdated)


def apply(scaling: Scaling, position: int, rows: Rows = ALL) -> Floats:
    """Give a column's results, and NaN for every cell that has none."""
    return scaling.columns[position].results(rows)


def _has_long_calls(scaling: Scaling, positions: Iterable[int]) -> bool:
    """Whether threads would help. Over short columns or groups, they fight for Python's lock."""
    methods = (step.method for position in positions for step in scaling.plan[position].steps)
    is_by_group = scaling.rows.groups and not all(method.is_vectorised for method in methods)
    calls = len(scaling.rows.groups or ()) if is_by_group else 1
    return scaling.table.height >= calls * _ROWS_FOR_THREADS


def _with_terms(plan: Plan, positions: Sequence[int]) -> set[int]:
    wanted = set(positions)
    for position in reversed(plan.scores):
        if position in wanted and (score := plan[position].score):
            wanted.update(score.positions)
    return wanted


def _still_true(table: Table, plan: Plan, earlier: Scaling | None) -> Scaling:
    if earlier and earlier.plan is plan and earlier.table is table:
        return earlier
    corrected = table.corrected_since(earlier.table) if earlier else set()
    if earlier is None or _rules(earlier.plan) != _rules(plan) or _affect_all(plan, corrected):
        return Scaling(table, plan, RowSets.of(table, plan))
    rows, old = earlier.rows, earlier.plan
    if any(old[position].name != plan[position].name for position in plan.active_rows.positions):
        rows = replace(rows, notices=RowSets.of(table, plan).notices)
    if _inputs_key(old) != _inputs_key(plan):
        return Scaling(table, plan, rows)
    if _steps_key(old) != _steps_key(plan):
        return Scaling(table, plan, rows, evened=earlier.evened)

    def is_same(p: int) -> bool:
        if p >= min(len(old.columns), len(plan.columns)) or old.stored(p) is not plan.stored(p):
            return False
        if p in corrected:
            return False
        score = plan[p].score
        is_equal = old[p] is plan[p] or old[p] == plan[p]
        is_equal = is_equal and (p in old.terms) == (p in plan.terms)  # a term gets notices
        return is_equal and (score is None or all(map(is_same, score.positions)))

    columns, outdated = dict[int, ColumnResult](), dict(earlier.outdated)
    for position, outcome in earlier.columns.items():
        if is_same(position):
            columns[position] = outcome
        elif position < plan.width:
            outdated[position] = outcome
    for position in corrected:
        outdated.pop(position, None)
    return Scaling(table, plan, rows, columns, outdated, earlier.evened, earlier.shared_steps)


def _rules(plan: Plan) -> tuple[object, ...]:
    used = plan.active_rows.positions | (plan.row_step.positions if plan.row_step else set())
    facts = [(plan[position].missing_codes, plan[position].label_details) for position in used]
    return plan.active_rows, plan.omitted, facts, plan.use and plan.use.recipe, plan.backwards


def _affect_all(plan: Plan, positions: set[int]) -> bool:
    """Whether the cells of these columns may have a say in the results of every other."""
    if not positions:
        return False
    return bool(plan.row_step or positions & {*plan.active_rows.positions, *_sharing(plan)})


def _sharing(plan: Plan) -> list[int]:
    """Give the columns that have a step which learns across columns."""
    positions = () if plan.use else plan.ticked
    return [p for p in positions if any(s.method.learns_across_columns for s in plan[p].steps)]


def _inputs_key(plan: Plan) -> tuple[object, ...]:
    """Give the settings that all the inputs depend on. If they change, none can be reused."""
    evened = (*plan.ticked, *plan.row_step.positions) if plan.row_step else ()
    columns = [(p, plan[p].name, plan[p].missing_codes, plan.stored(p)) for p in evened]
    return plan.fill, plan.row_step, columns


def _steps_key(plan: Plan) -> list[object]:
    """Give all that goes into the steps which learn across columns."""

    def up_to_shared(steps: tuple[Step, ...]) -> tuple[Step, ...]:
        return steps[: [step.method.learns_across_columns for step in steps].index(True) + 1]

    return [(p, plan[p].missing_codes, up_to_shared(plan[p].steps)) for p in _sharing(plan)]


def _with_shared(scaling: Scaling) -> Scaling:
    table, plan, step = scaling.table, scaling.plan, scaling.plan.row_step
    if scaling.evened is None:
        evened = evened_inputs(table, plan, scaling.rows, step) if step and plan.ticked else {}
        scaling = replace(scaling, evened=evened)
    steps = shared_steps({position: _started(scaling, position) for position in _sharing(plan)})
    return replace(scaling, shared_steps=steps)


def _started(scaling: Scaling, position: int) -> ColumnResult:
    """Gather a column's numbers and those to learn from, unless they are at hand already."""
    plan, rows, old = scaling.plan, scaling.rows, _with_same_input(scaling, position)
    if plan[position].score:
        source = _score_input(scaling, position)
    elif old:
        source = old.source
    elif scaling.evened and (evened := scaling.evened.get(position)):
        source = replace(evened, original=evened.original.unsorted())  # or the sorted copy stays
    else:
        source = column_input(scaling.table, plan, rows, position)
    steps = (scaling.shared_steps or {}).get(position, ())
    outcome = ColumnResult(
        position, plan[position], source, rows, plan.stored(position), plan.backwards, steps=steps
    )
    if old and old.training:
        return replace(outcome, training=old.training, steps=old.steps)
    return outcome if outcome.stored or not plan[position].ticked else with_training(outcome)


def _with_same_input(scaling: Scaling, position: int) -> ColumnResult | None:
    """Give a column's outdated outcome, if only its steps or its name have changed since."""
    plan, old = scaling.plan, scaling.outdated.get(position)
    if old is None or old.stored is not plan.stored(position):
        return None
    is_filled_alike = plan.fill is None or old.plan.ticked == plan[position].ticked
    return (
        old if is_filled_alike and old.plan.missing_codes == plan[position].missing_codes else None
    )


def _score_input(scaling: Scaling, position: int) -> Input:
    table, plan, score = scaling.table, scaling.plan, scaling.plan[position].score
    assert score
    failed = [p for p in score.positions if plan[p].ticked and scaling.columns[p].recipe is None]
    obstacle = _NO_TERM.about(term=excerpt(plan[failed[0]].name)) if failed else objection(score)
    for term in score.positions:
        cells = scaling.columns[term].original
        if not plan[term].ticked and not cells.is_numeric and cells.stray.any():
            facts = {"term": excerpt(plan[term].name), "cells": cells.listing(cells.stray)}
            obstacle = obstacle or _TEXT_TERM.about(**facts)
    if obstacle:
        blank = plan.numbers(table, position)
        return Input(blank, blank, obstacle=obstacle)
    values, lost = np.empty(table.height), np.empty(table.height, bool)

    def work_out(rows: slice) -> None:
        terms = (scaling.numbers(term, rows) for term in score.positions)
        values[rows], lost[rows] = score_of(score, terms, len(values[rows]))

    is_whole = score.how == "rank" or not all(scaling.columns[p].is_quick for p in score.positions)
    list(in_parallel(work_out, [ALL] if is_whole else runs(table.height)))
    column = Column.computed(values, table.cells.index, table.source.decimal)
    if not lost.any():
        return Input(column, column)
    row = table.cells.index[int(lost.argmax())]
    cause = note("That starts in row {row}. {reason}", row=row, reason=_NO_SCORE)
    return Input(column, column, lost=lost, cause=cause)
