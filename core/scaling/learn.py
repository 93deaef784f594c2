"""`learn` and `apply`: the only two ways to get numbers."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile

import numpy as np

from core.base.arrays import ALL, Floats, Rows
from core.base.messages import Message, Refusal, error
from core.base.pieces import blocks, in_parallel
from core.base.progress import Progress, unwatched
from core.methods import Samples
from core.scaling.chain import Chain
from core.scaling.fit import Fitted, fit_steps
from core.scaling.outcome import Outcome
from core.scaling.plan import Plan
from core.scaling.recipe import ColumnRecipe, Recipe, SourceColumn, SourceShape
from core.scaling.review import reviewed
from core.scaling.rows import RowSets
from core.scaling.step import BASELINE, FittedStep, Step
from core.table.table import Table

NOTHING_TICKED = error("No column is ticked, so there is nothing to scale. Tick one first.")


@dataclass(frozen=True, eq=False)
class Scaling:
    """A plan worked out for one table. One column's trouble does not stop the others."""

    table: Table
    plan: Plan
    rows: RowSets
    columns: Mapping[int, Outcome] = field(default_factory=dict)
    outdated: Mapping[int, Outcome] = field(default_factory=dict)  # parts of them may still serve

    @cached_property
    def recipe(self) -> Recipe:
        """The numbers of every ticked column. It refuses with the first that has none."""
        plan = self.accepted().plan
        columns = filter(None, (self.columns[position].recipe for position in plan.ticked))
        rules = plan.rows
        groups: Sequence[tuple[str, ...]] = self.rows.groups.spellings if self.rows.groups else ()
        inputs = [SourceColumn(plan[p].name, plan[p].heading, p) for p in sorted(rules.positions)]
        if use := plan.use:
            # A column that this table lacks is still needed to learn again. It gets a free place.
            places, inputs = dict(use.inputs), []
            for free, source in enumerate(use.recipe.inputs, len(plan.columns)):
                position = places.setdefault(source.position, free)
                named = source if position == free else plan[position]
                inputs.append(SourceColumn(named.name, named.heading, position))
            rules, groups = use.recipe.rows.moved(places.__getitem__), use.recipe.groups
        return Recipe(tuple(columns), SourceShape.of(self.table), rules, tuple(inputs), groups)

    def accepted(self) -> "Scaling":
        """Refuse unless every ticked column has its numbers."""
        if not self.plan.ticked:
            raise Refusal(NOTHING_TICKED)
        for position in self.plan.ticked:
            if self.columns[position].recipe is None:
                raise Refusal(self.columns[position].notices[-1])
        return self

    @property
    def notices(self) -> list[Message]:
        outcomes = (self.columns[position] for position in self.plan.ticked)
        return [*self.rows.notices, *(notice for own in outcomes for notice in own.notices)]


def learn(
    table: Table,
    plan: Plan,
    earlier: Scaling | None = None,
    *,
    only: Sequence[int] | None = None,
    reviews: bool = True,
    progress: Progress = unwatched,
) -> Scaling:
    """Work out the ticked columns, reusing all that an earlier scaling of this table has right.

    With `only`, it is those columns, and they keep what would make the next time quicker.
    Without `reviews`, they get no notices, and values with no result go blank.
    """
    scaling = _still_true(table, plan, earlier)
    wanted = [p for p in (plan.ticked if only is None else only) if p not in scaling.columns]

    def work(block: Sequence[int]) -> dict[int, Outcome]:
        outcomes = _learned(scaling, {position: _started(scaling, position) for position in block})
        if reviews:
            outcomes = {position: reviewed(outcome) for position, outcome in outcomes.items()}
        return outcomes if only is not None else {p: own.slim() for p, own in outcomes.items()}

    columns = dict(scaling.columns)
    for outcomes in in_parallel(work, blocks(wanted, table.height)):
        columns |= outcomes
        progress((len(columns) - len(scaling.columns)) / len(wanted))
    outdated = {p: outcome for p, outcome in scaling.outdated.items() if p not in columns}
    return replace(scaling, columns=columns, outdated=outdated)


def apply(scaling: Scaling, position: int, rows: Rows = ALL) -> Floats:
    """Give a column's results, and NaN for every cell that has none."""
    return scaling.columns[position].results(rows)


def _still_true(table: Table, plan: Plan, earlier: Scaling | None) -> Scaling:
    if earlier and earlier.plan is plan:
        return earlier
    if earlier is None or _rules(earlier.plan) != _rules(plan):
        return Scaling(table, plan, RowSets.of(table, plan))
    columns, outdated = dict[int, Outcome](), dict(earlier.outdated)
    for position, outcome in earlier.columns.items():
        is_same = outcome.plan is plan[position] or outcome.plan == plan[position]
        is_same &= outcome.stored is plan.stored(position)
        (columns if is_same else outdated)[position] = outcome
    rows = earlier.rows
    if any(earlier.plan[own].name != plan[own].name for own in plan.active_rows.positions):
        rows = replace(rows, notices=RowSets.of(table, plan).notices)
    return Scaling(table, plan, rows, columns, outdated)


def _rules(plan: Plan) -> tuple[object, ...]:
    codes = [plan[position].missing_codes for position in plan.active_rows.positions]
    return plan.active_rows, codes, plan.use and plan.use.recipe, plan.backwards


def _started(scaling: Scaling, position: int) -> Outcome:
    """Gather a column's numbers and those to learn from, unless they are at hand already."""
    plan, rows, old = scaling.plan, scaling.rows, scaling.outdated.get(position)
    stored = plan.stored(position)
    if old and old.plan.missing_codes == plan[position].missing_codes:
        outcome = Outcome(position, plan[position], old.column, rows, stored, plan.backwards)
        if old.training:
            return replace(outcome, training=old.training, steps=old.steps)
    else:
        column = plan.numbers(scaling.table, position).only(rows.kept)
        outcome = Outcome(position, plan[position], column.unsorted(), rows, stored, plan.backwards)
    if stored or not outcome.plan.ticked:
        return outcome
    references = rows.references_in(outcome.column.values)
    if references is None and rows.groups is None:
        return replace(outcome, training=Samples.one(outcome.column.ordered))
    return replace(outcome, training=rows.samples(outcome.column.values, references))


def _learned(scaling: Scaling, started: Mapping[int, Outcome]) -> dict[int, Outcome]:
    outcomes, alike = dict(started), defaultdict(list)
    for outcome in started.values():
        if outcome.plan.ticked and outcome.stored:
            outcomes[outcome.position] = _with_recipe(outcome, outcome.stored)
        elif outcome.plan.ticked:  # one fit for each column would make wide tables crawl
            alike[outcome.plan.steps].append(outcome)
    for steps, batch in alike.items():
        for outcome, fitted in zip(batch, _fitted(scaling.rows, steps, batch), strict=True):
            outcomes[outcome.position] = _with_fit(outcome, fitted)
    return outcomes


def _fitted(rows: RowSets, steps: tuple[Step, ...], batch: Sequence[Outcome]) -> list[Fitted]:
    samples = [outcome.training for outcome in batch if outcome.training]
    known = [outcome.steps for outcome in batch]
    if rows.baseline is not None:
        steps, baseline_rows = (BASELINE, *steps), rows.training_only(rows.baseline)
        baselines = fit_steps(
            [BASELINE], [rows.samples(outcome.column.values, baseline_rows) for outcome in batch]
        )
        samples = [
            own.emptied(baseline.results.counts == 0)
            for own, baseline in zip(samples, baselines, strict=True)
        ]
        nothing = FittedStep(BASELINE, {"mean": np.full(len(samples[0]), np.nan)})
        known = [
            own or baseline.steps or (nothing,)
            for own, baseline in zip(known, baselines, strict=True)
        ]
    return fit_steps(steps, samples, [_unchanged(fits, steps) for fits in known])


def _unchanged(fits: Iterable[FittedStep], steps: Sequence[Step]) -> list[FittedStep]:
    pairs = takewhile(lambda pair: pair[0].step == pair[1], zip(fits, steps, strict=False))
    return [fit for fit, _ in pairs]


def _with_fit(outcome: Outcome, fitted: Fitted) -> Outcome:
    """Add the range of the numbers that the steps were made for, and make a recipe of them."""
    outcome = replace(outcome, steps=fitted.steps, remarks=fitted.remarks)
    column, rows, seen = outcome.column, outcome.rows, outcome.training
    if seen is None or not len(fitted.results.values):
        return outcome
    took_all = len(fitted.results.values) == len(seen.values)
    if rows.has_reference or not took_all:
        draft = Chain(fitted.steps, fitted.results.lowest, fitted.results.highest, median=0)
        has_result = ~np.isnan(draft.scale(column.values, rows.entries))
        seen = rows.samples(column.values, rows.training_only(has_result))
    elif len(seen.values) == column.count and rows.groups is None:
        outcome = replace(outcome, ordered_results=fitted.results.values)
    middle = len(seen.values) // 2
    median = (seen.values if len(seen) == 1 else np.partition(seen.values, middle))[middle]
    chain = Chain(fitted.steps, seen.lowest, seen.highest, float(median))
    open_rows = rows.open_rows
    height = len(column.values) if open_rows is None else int(np.count_nonzero(open_rows))
    missing = height - len(seen.values)
    plan = outcome.plan
    recipe = ColumnRecipe(
        plan.name, plan.heading, outcome.position, (), chain, seen.counts, missing
    )
    return _with_recipe(outcome, recipe)


def _with_recipe(outcome: Outcome, numbers: ColumnRecipe) -> Outcome:
    recipe = replace(
        numbers,
        name=outcome.plan.name,
        heading=outcome.plan.heading,
        position=outcome.position,
        missing_codes=outcome.column.missing_codes,
        in_percent=outcome.column.in_percent,
    )
    return replace(outcome, recipe=recipe, steps=recipe.chain.steps)
