"""`learn` and `apply`: the only two ways to get numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from core.base.arrays import ALL, Floats, Rows
from core.base.messages import Message, Refusal, error, excerpt, first_few, note
from core.base.pieces import blocks, in_parallel
from core.base.progress import Progress, unwatched
from core.scaling.fitting import fitted_outcomes, shared_steps, with_training
from core.scaling.inputs import Input, column_input, evened_inputs
from core.scaling.outcome import Outcome
from core.scaling.plan import Plan
from core.scaling.recipe import Recipe
from core.scaling.recipe_of import recipe_of
from core.scaling.review import reviewed
from core.scaling.rows import RowSets
from core.scaling.scores import objection, score_of
from core.scaling.stage_words import fill_in_words
from core.scaling.step import FittedStep
from core.table.column import Column
from core.table.table import Table

NOTHING_TICKED = error("No column is ticked, so there is nothing to scale. Tick one first.")
_FILLED = note(("1 cell is {filled}, in {columns}.", "{count:,} cells are {filled}, in {columns}."))
_NO_TERM = error("{column} has no result, as {term} has none. Mend that one first.")
_NO_SCORE = note("A geometric mean takes no value below 0, and the weights at hand must not be 0.")


@dataclass(frozen=True, eq=False)
class _Shared:
    """What the columns work out together."""

    evened: Mapping[int, Input] = field(default_factory=dict)
    steps: Mapping[int, tuple[FittedStep, ...]] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Scaling:
    """A plan worked out for one table. One column's trouble does not stop the others."""

    table: Table
    plan: Plan
    rows: RowSets
    columns: Mapping[int, Outcome] = field(default_factory=dict)
    outdated: Mapping[int, Outcome] = field(default_factory=dict)  # parts of them may still serve
    shared: _Shared | None = None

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
        on_columns = (notice for p in self.plan.results for notice in self.columns[p].notices)
        return [*self.rows.notices, *self.fill_notices, *on_columns]

    @cached_property
    def filled_counts(self) -> dict[int, int]:
        sources = ((p, self.columns[p].source) for p in self.plan.ticked if p in self.columns)
        return {p: int(np.count_nonzero(s.filled)) for p, s in sources if s.filled is not None}

    @property
    def fill_notices(self) -> list[Message]:
        if (fill := self.plan.fill) is None:
            return []
        counts = self.filled_counts
        if not counts:
            return [note("There is no blank to fill.")]
        names = first_few([excerpt(self.plan[position].name) for position in counts])
        return [
            _FILLED.about(count=sum(counts.values()), filled=fill_in_words(fill), columns=names)
        ]

    def numbers(self, position: int) -> Floats:
        """Give a column's results or, if it is not scaled, its own numbers."""
        if self.plan[position].ticked:
            return apply(self, position)
        return self.plan.numbers(self.table, position).only(self.rows.kept).values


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
    scaling = _still_true(table, plan, earlier)
    wanted = _with_terms(plan, plan.results if only is None else only) - scaling.columns.keys()
    if wanted and scaling.shared is None:
        scaling = _with_shared(scaling)
    columns, known = dict(scaling.columns), len(scaling.columns)
    scaling = replace(scaling, columns=columns)

    def work(block: Sequence[int]) -> dict[int, Outcome]:
        outcomes = fitted_outcomes({position: _started(scaling, position) for position in block})
        if reviews:
            outcomes = {position: reviewed(outcome) for position, outcome in outcomes.items()}
        return outcomes if only is not None else {p: o.slim() for p, o in outcomes.items()}

    for outcomes in in_parallel(work, blocks(sorted(wanted - {*plan.scores}), table.height)):
        columns |= outcomes
        progress((len(columns) - known) / len(wanted))
    for position in sorted(wanted & {*plan.scores}):  # each may be a term of the next
        columns |= work([position])
    outdated = {p: outcome for p, outcome in scaling.outdated.items() if p not in columns}
    return replace(scaling, outdated=outdated)


def apply(scaling: Scaling, position: int, rows: Rows = ALL) -> Floats:
    """Give a column's results, and NaN for every cell that has none."""
    return scaling.columns[position].results(rows)


def _with_terms(plan: Plan, positions: Sequence[int]) -> set[int]:
    wanted = set(positions)
    for position in reversed(plan.scores):
        if position in wanted and (score := plan[position].score):
            wanted.update(term for term in score.positions if plan[term].ticked)
    return wanted


def _still_true(table: Table, plan: Plan, earlier: Scaling | None) -> Scaling:
    if earlier and earlier.plan is plan:
        return earlier
    if earlier is None or _rules(earlier.plan) != _rules(plan):
        return Scaling(table, plan, RowSets.of(table, plan))
    rows, old = earlier.rows, earlier.plan
    if any(old[position].name != plan[position].name for position in plan.active_rows.positions):
        rows = replace(rows, notices=RowSets.of(table, plan).notices)
    if _shared_key(old) != _shared_key(plan):
        return Scaling(table, plan, rows)

    def is_same(p: int) -> bool:
        if p >= min(len(old.columns), len(plan.columns)) or old.stored(p) is not plan.stored(p):
            return False
        score = plan[p].score
        is_equal = old[p] is plan[p] or old[p] == plan[p]
        return is_equal and (score is None or all(map(is_same, score.positions)))

    columns, outdated = dict[int, Outcome](), dict(earlier.outdated)
    for position, outcome in earlier.columns.items():
        if is_same(position):
            columns[position] = outcome
        elif position < plan.width:
            outdated[position] = outcome
    return Scaling(table, plan, rows, columns, outdated, earlier.shared)


def _rules(plan: Plan) -> tuple[object, ...]:
    codes = [plan[position].missing_codes for position in plan.active_rows.positions]
    return plan.active_rows, codes, plan.use and plan.use.recipe, plan.backwards


def _sharing(plan: Plan) -> list[int]:
    """Give the columns that have a step which learns across columns."""
    positions = () if plan.use else plan.ticked
    return [p for p in positions if any(s.method.learns_across_columns for s in plan[p].steps)]


def _shared_key(plan: Plan) -> tuple[object, ...]:
    """Give all that one column's numbers depend on in the others."""
    evened = (*plan.ticked, *plan.row_step.positions) if plan.row_step else ()
    return (
        plan.fill,
        plan.row_step,
        [(p, plan[p].missing_codes, plan.stored(p)) for p in evened],
        [(p, plan[p].missing_codes, plan[p].steps) for p in _sharing(plan)],
    )


def _with_shared(scaling: Scaling) -> Scaling:
    table, plan, step = scaling.table, scaling.plan, scaling.plan.row_step
    evened = evened_inputs(table, plan, scaling.rows, step) if step and plan.ticked else {}
    scaling = replace(scaling, shared=_Shared(evened))
    steps = shared_steps({position: _started(scaling, position) for position in _sharing(plan)})
    return replace(scaling, shared=_Shared(evened, steps))


def _started(scaling: Scaling, position: int) -> Outcome:
    """Gather a column's numbers and those to learn from, unless they are at hand already."""
    plan, rows, old = scaling.plan, scaling.rows, scaling.outdated.get(position)
    column, shared = plan[position], scaling.shared or _Shared()
    is_alike = old and (old.plan.missing_codes, old.stored) == (
        column.missing_codes,
        plan.stored(position),
    )
    if not (old and is_alike and (old.plan.ticked == column.ticked or plan.fill is None)):
        old = None
    if column.score:
        source = _score_input(scaling, position)
    else:
        source = shared.evened.get(position) or (
            old.source if old else column_input(scaling.table, plan, rows, position)
        )
    steps = shared.steps.get(position, ())
    outcome = Outcome(
        position, column, source, rows, plan.stored(position), plan.backwards, steps=steps
    )
    if old and old.training:
        return replace(outcome, training=old.training, steps=old.steps)
    return outcome if outcome.stored or not column.ticked else with_training(outcome)


def _score_input(scaling: Scaling, position: int) -> Input:
    table, plan, score = scaling.table, scaling.plan, scaling.plan[position].score
    assert score
    failed = [p for p in score.positions if plan[p].ticked and scaling.columns[p].recipe is None]
    obstacle = _NO_TERM.about(term=excerpt(plan[failed[0]].name)) if failed else objection(score)
    if obstacle:
        blank = plan.numbers(table, position)
        return Input(blank, blank, obstacle=obstacle)
    values, lost = score_of(score, map(scaling.numbers, score.positions), table.height)
    column = Column.computed(values, table.cells.index, table.source.decimal)
    if not lost.any():
        return Input(column, column)
    row = table.cells.index[int(lost.argmax())]
    cause = note("That starts in row {row}. {reason}", row=row, reason=_NO_SCORE)
    return Input(column, column, lost=lost, cause=cause)
