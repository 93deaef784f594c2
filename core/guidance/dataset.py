"""The rows and columns that a model is tried on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice

import numpy as np

from core.base.arrays import Floats, Indices, Mask, mask_indices
from core.base.cache import lazy
from core.base.messages import (
    Message,
    Refusal,
    error,
    excerpt,
    note,
    phrase,
    truncated_list,
    warning,
)
from core.guidance.labels import unused_labels
from core.guidance.scalers import with_scaler
from core.guidance.target import own_steps
from core.guidance.time_order import time_ranks_of, timeline_for
from core.pipeline.column_notices import assumed_notice
from core.pipeline.column_result import ColumnResult
from core.pipeline.rows import RowSets, StepRows
from core.pipeline.scaling import Scaling
from core.plan.all_facts import AllFacts
from core.plan.edits import all_ticked
from core.plan.plan import Plan
from core.plan.rules import RowPlan, is_first
from core.plan.step import Chain, PlannedStep, Step
from core.recipe.recipe import NO_COLUMN_LEFT
from core.table.cell_store import Cells
from core.table.column import Column
from core.table.columns import Columns
from core.table.groups import Groups
from core.table.suspects import shares_zeros, suspect_notices, suspects_in
from core.table.table import Table

_MOST_CELLS = 2_000_000
_ROWS_FOR_A_GROUP = 100  # a sample takes fewer groups, rather than fewer rows of each than this
Chains = Sequence[Chain]  # the steps of each column
_NAMED = 12
_UNUSED_LABELS = warning(
    "These labels are left out, as they are not encoded: {columns}. With them, the scores and the "
    "verdict may differ."
).with_option("encode")
_UNUSED = note("These columns are not among the model's inputs: {columns}.")
_WEIGHTS = note(
    "The weights in {column} count in z-scores. The model and its scores treat all rows alike."
)
_SAMPLE = note("A fixed random sample of {limit:,} of the {count:,} rows is used.")
_LATEST = note("The latest {limit:,} of the {count:,} rows are used.")


@dataclass(frozen=True, eq=False)
class Dataset:
    """A small table: the rows to score and those only to learn from, in the columns in use."""

    table: Table
    plan: Plan  # the features are ticked, and so is a target that has steps
    sets: RowSets
    positions: Mapping[int, int]  # each column's here, by that in the whole table
    rows: Indices  # those to score, in the whole table
    rows_here: Indices  # the same, in this one
    time_ranks: Indices | None = None  # of each row, if those to score are in time order
    notices: tuple[Message, ...] = ()

    @property
    def inputs(self) -> list[int]:
        return [position for position in self.plan.ticked if position != self.plan.target]

    @property
    def refusal(self) -> Message | None:
        """Why its steps cannot be used, if so."""
        try:
            Scaling.of(self.table, self.plan, self.sets).accepted()
        except Refusal as refusal:
            return refusal.message
        return None

    def with_steps_of(self, plan: Plan) -> "Dataset":
        """Take the steps of a plan for the whole table."""
        features = {p for p, here in self.positions.items() if self.plan[here].ticked}
        place = self.positions.__getitem__
        steps = tuple(
            PlannedStep(planned.step.remapped(place), frozenset(map(place, columns)))
            for planned in plan.steps
            if (columns := planned.columns & features)
        )
        return replace(self, plan=replace(self.plan, steps=steps))

    def unscaled(self) -> "Dataset":
        numbers = all_ticked(self.plan).intersection(self.plan.ticked)
        return replace(
            self, plan=replace(self.plan, steps=with_scaler(self.plan, numbers, None).steps)
        )

    def features(self, held_out: Indices | None = None) -> Floats:
        """Scale the rows to score, with NaN for blanks, learning from none that is held out."""
        return np.transpose(list(self.named_features(held_out).values()))

    def named_features(self, held_out: Indices | None = None) -> dict[tuple[int, str], Floats]:
        """Give them by position and name. A column may give several, or be dropped."""
        training = self._training(held_out)
        scaling = Scaling.of(self.table, self._lenient, replace(self.sets, training=training))
        features = dict[tuple[int, str], Floats]()
        for position in self.inputs:
            result = scaling.columns[position]
            if result.has_failed and not np.isnan(result.original.values[training]).all():
                raise Refusal(result.notices[-1])
            features |= {(position, name): values for name, values in _made(result, self.rows_here)}
        if not features:
            raise Refusal(NO_COLUMN_LEFT)
        return features

    def outcomes(self, held_out: Indices) -> Floats:
        """Put the target through its own steps, in the same way."""
        assert self.plan.target is not None
        sets = replace(self.sets, training=self._training(held_out))
        result = Scaling.of(self.table, self._lenient, sets).columns[self.plan.target]
        if result.has_failed:
            raise Refusal(result.notices[-1])
        return result.results(self.rows_here)

    def _training(self, held_out: Indices | None) -> Mask:
        training = np.ones(self.table.height, bool)
        if held_out is not None and self.time_ranks is not None:
            return np.asarray(self.time_ranks < self.time_ranks[self.rows_here[held_out]].min())
        training[self.rows_here[held_out] if held_out is not None else []] = False
        return training

    @lazy
    def _lenient(self) -> Plan:
        """A held-out value may have no result under what the other rows teach. It goes blank."""
        return self.plan.with_impossible_blank(self.plan.ticked)


def _made(result: ColumnResult, rows: Indices) -> list[tuple[str, Floats]]:
    if result.is_dropped:
        return []
    values, name = result.results(rows), result.facts.name
    if not result.block.makes_columns:
        return [(name, values)]
    if result.has_failed:
        return []
    made = result.chain.steps[-1].fit.made_columns(name, result.words)
    return [(heading, np.asarray(values == label, float)) for heading, label in made]


def dataset_of(
    table: Table, plan: Plan, sets: RowSets, target: int | None, usable: Indices, limit: int
) -> Dataset:
    """Take the ticked columns, never the target, from the usable rows or a fixed sample of them."""
    features = [
        p for p in plan.ticked if p != target and (plan[p].can_be_scaled or p in plan.encoded)
    ]
    if not features:
        raise Refusal(error("There are no columns to learn from. Tick some in the list."))
    own_target = target if own_steps(plan, target) else None
    ticked = {*features} if own_target is None else {*features, own_target}
    steps = [planned.step for planned in plan.steps if not planned.columns.isdisjoint(ticked)]
    timeline = timeline_for(table, plan, sets, steps)
    time_ranks = None if timeline is None else time_ranks_of(timeline, table.height)
    rules, named = _rules_for(plan, steps)
    learning = [
        StepRows.of(table, plan, sets, rules.groups_of(step), rules.reference_of(step))
        for step in steps
    ]
    limit = max(min(limit, _MOST_CELLS // len(features)), 100)
    if time_ranks is not None and any(step.follows_time for step in steps):
        scored, rows = _latest(usable, sets, time_ranks, limit)
        on_size = _LATEST
    else:
        groups = filter(None, (sets.groups, *(own.groups for own in learning)))
        rows = _sample(usable, max(groups, key=len, default=None), limit)
        scored, on_size = (
            rows if time_ranks is None else rows[np.argsort(time_ranks[rows])],
            _SAMPLE,
        )
    positions = {position: here for here, position in enumerate(sorted(named | ticked))}
    numbers = {position: plan.numbers(table, position) for position in positions}
    scaled = [numbers[position] for position in sorted(ticked)]
    beside = (_needed_beside(scored, own, scaled, limit) for own in learning)
    rows = np.unique(np.concatenate([rows, *chain.from_iterable(beside)]))
    columns = Columns.of(column.take(rows) for column in numbers.values())
    small = replace(table, cells=Cells.of([], table.cells.index[rows]), columns=columns)
    small = replace(small, source=replace(table.source, class_rows=0))
    small_plan = Plan(
        AllFacts.of(replace(plan[p], missing_codes=(), ticked=p in ticked) for p in positions),
        rows=rules.remapped(positions.__getitem__),
        target=None if own_target is None else positions[own_target],
    )
    weights = None if sets.weights is None else sets.weights[rows]
    data = Dataset(
        small,
        small_plan,
        replace(sets.take(rows), kept=None, training=None, weights=weights),
        positions,
        scored,
        np.searchsorted(rows, scored),
        None if time_ranks is None else time_ranks[rows],
    ).with_steps_of(plan)
    notices = [*_on_unused(table, plan, target, features), *(timeline.notices if timeline else ())]
    if len(scored) < len(usable):
        notices.append(on_size.with_values(limit=len(scored), count=len(usable)))
    return replace(data, notices=(*notices, *_notices(data, plan)))


def _rules_for(plan: Plan, steps: Sequence[Step]) -> tuple[RowPlan, set[int]]:
    """Give the rules for rows that these steps need, and the columns that either names."""
    active = plan.active_rows
    rules, named = RowPlan(groups=active.groups, reference=active.reference), set[int]()
    if any(step.follows_time or is_first(rules.reference_of(step)) for step in steps):
        rules, named = replace(rules, time=active.time, dates=active.dates), set(plan.time_columns)
    return rules, named.union(rules.positions, *(step.positions for step in steps))


def _latest(
    usable: Indices, sets: RowSets, time_ranks: Indices, limit: int
) -> tuple[Indices, Indices]:
    """Give the last rows in time, and those among them too, so that each keeps its neighbours."""
    scored, every = (
        usable[np.argsort(time_ranks[usable])][-limit:],
        mask_indices(sets.fit_rows, len(time_ranks)),
    )
    start = time_ranks[scored[0]] if len(scored) < len(usable) else 0
    return scored, every[time_ranks[every] >= start]


def _sample(usable: Indices, groups: Groups | None, limit: int) -> Indices:
    if len(usable) <= limit:
        return usable
    random = np.random.RandomState(1)
    if groups:
        shuffled = random.permutation(len(groups))
        taken = np.cumsum(np.minimum(groups.sizes[shuffled], _ROWS_FOR_A_GROUP)) <= limit
        usable = usable[np.isin(groups.codes[usable], shuffled[taken])]
    return np.sort(random.choice(usable, min(limit, len(usable)), replace=False))


def _needed_beside(
    scored: Indices, rows: StepRows, columns: Sequence[Column], limit: int
) -> Iterator[Indices]:
    """Give a step's reference rows, which the sample's groups may have missed."""
    if not rows.has_reference:
        return
    for column in columns if rows.selection.only_first else columns[:1]:
        needed = np.sort(rows.selection.members(column.values))
        if groups := rows.groups:
            needed = needed[np.isin(groups.codes[needed], groups.codes[scored])]
        yield needed[:: max(len(needed) // limit, 1)]


def _on_unused(
    table: Table, plan: Plan, target: int | None, features: list[int]
) -> Iterator[Message]:
    labels = unused_labels(table, plan, target)
    others = sorted(set(range(plan.width)).difference(features, labels, [target]))
    for wording, positions in ((_UNUSED_LABELS, labels), (_UNUSED, others)):
        if names := [excerpt(plan[position].name) for position in positions[: _NAMED + 1]]:
            yield wording.with_values(columns=truncated_list(names, _NAMED))


def _notices(data: Dataset, plan: Plan) -> Iterator[Message]:
    if (weight := plan.active_rows.weight) is not None:
        yield _WEIGHTS.with_values(column=excerpt(plan[weight].name))
    if plan.leaves_blanks:
        yield note("Values for which your settings have no result count as blanks.")
    table, asked = data.table, data.plan
    assumed = (assumed_notice(asked[p]) for p in data.inputs if asked[p].assumed_codes)
    doubts = chain.from_iterable(
        suspect_notices(
            suspects_in(table.columns[p].sorted_values, partial(shares_zeros, table, p)),
            asked[p].name,
        )
        for p in data.inputs
    )
    yield from islice(chain(assumed, doubts), 2)
    if blanks := int(np.isnan(data.unscaled().features()).sum()):
        wording = phrase(
            (
                "1 blank is filled with its column's median, from the rows that the model learns "
                "from. To export what is scored, add a step that fills blanks.",
                "{count:,} blanks are filled with their column's median, from the rows that the "
                "model learns from. To export what is scored, add a step that fills blanks.",
            )
        )
        yield note(wording, count=blanks)


def trial_rows(table: Table, sets: RowSets) -> tuple[Indices, list[Message]]:
    """Give the rows that a trial may use. Choosing a method by the test rows would leak them."""
    notices = [] if sets.training is None else [note("Only the training rows are used.")]
    return mask_indices(sets.fit_rows, table.height), notices
