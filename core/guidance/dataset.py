"""The rows and columns that a model is tried on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np

from core.base.arrays import Floats, Indices, marked_rows
from core.base.cache import lazy
from core.base.messages import Message, Refusal, error, note, phrase
from core.guidance.scalers import under
from core.pipeline.column_notices import assumed_notice
from core.pipeline.column_result import ColumnResult
from core.pipeline.rows import RowSets, StepRows
from core.pipeline.scaling import Scaling
from core.plan.edits import all_ticked
from core.plan.plan import Plan
from core.plan.rules import RowPlan
from core.plan.step import Chain, PlannedStep
from core.recipe.recipe import NO_COLUMN_LEFT
from core.table.column import Column
from core.table.groups import Groups
from core.table.suspects import suspect_notices
from core.table.table import Table

_MOST_CELLS = 2_000_000
_ROWS_FOR_A_GROUP = 100  # a sample takes fewer groups, rather than fewer rows of each than this
Chains = Sequence[Chain]  # the steps of each column


@dataclass(frozen=True, eq=False)
class Dataset:
    """A small table: the rows to score and those only to learn from, in the columns in use."""

    table: Table
    plan: Plan  # the features are ticked, and come before the columns that their steps name
    sets: RowSets
    positions: Mapping[int, int]  # each column's here, by that in the whole table
    rows: Indices  # those to score, in the whole table
    places: Indices  # the same, in this one
    notices: tuple[Message, ...] = ()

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
            PlannedStep(planned.step.moved(place), frozenset(map(place, columns)))
            for planned in plan.steps
            if (columns := planned.columns & features)
        )
        return replace(self, plan=replace(self.plan, steps=steps))

    def unscaled(self) -> "Dataset":
        numbers = all_ticked(self.plan).intersection(self.plan.ticked)
        return replace(self, plan=replace(self.plan, steps=under(self.plan, numbers, None).steps))

    def features(self, held_out: Indices | None = None) -> Floats:
        """Scale the rows to score, with NaN for blanks, learning from none that is held out."""
        return np.transpose(list(self.named_features(held_out).values()))

    def named_features(self, held_out: Indices | None = None) -> dict[tuple[int, str], Floats]:
        """Give them by position and name. A column may give several, or be dropped."""
        training = np.ones(self.table.height, bool)
        training[self.places[held_out] if held_out is not None else []] = False
        scaling = Scaling.of(self.table, self._lenient, replace(self.sets, training=training))
        features = dict[tuple[int, str], Floats]()
        for position in self.plan.ticked:
            result = scaling.columns[position]
            if result.has_failed and not np.isnan(result.original.values[training]).all():
                raise Refusal(result.notices[-1])
            features |= {(position, name): values for name, values in _made(result, self.places)}
        if not features:
            raise Refusal(NO_COLUMN_LEFT)
        return features

    @lazy
    def _lenient(self) -> Plan:
        """A held-out value may have no result under what the other rows teach. It goes blank."""
        return self.plan.leaving_blank(self.plan.ticked)


def _made(result: ColumnResult, rows: Indices) -> list[tuple[str, Floats]]:
    if result.is_dropped:
        return []
    values, name, nodes = result.results(rows), result.facts.name, result.block.nodes
    if not (nodes and nodes[-1].fitter.step.method.makes_columns):
        return [(name, values)]
    if result.has_failed:
        return []
    made = result.chain.steps[-1].fit.made_columns(name, result.words)
    return [(heading, np.asarray(values == label, float)) for heading, label in made]


def dataset_of(
    table: Table, plan: Plan, sets: RowSets, target: int | None, usable: Indices, limit: int
) -> Dataset:
    """Take the ticked columns, never the target, from the usable rows or a fixed sample of them."""
    features = [p for p in plan.ticked if p != target and _gives_numbers(plan, p)]
    if not features:
        raise Refusal(error("There are no columns to learn from. Tick some in the list."))
    rules = RowPlan(groups=plan.active_rows.groups, reference=plan.active_rows.reference)
    steps = [planned.step for planned in plan.steps if not planned.columns.isdisjoint(features)]
    learning = [
        StepRows.of(table, plan, sets, rules.groups_of(step), rules.reference_of(step))
        for step in steps
    ]
    finest = max(filter(None, (sets.groups, *(s.groups for s in learning))), key=len, default=None)
    notices, limit = [], max(min(limit, _MOST_CELLS // len(features)), 100)
    scored = usable if len(usable) <= limit else _sample(usable, finest, limit)
    if len(scored) < len(usable):
        wording = phrase("A fixed random sample of {limit:,} of the {count:,} rows is used.")
        notices.append(note(wording, limit=len(scored), count=len(usable)))
    named = sorted(rules.positions.union(*(step.positions for step in steps)).difference(features))
    positions = {position: here for here, position in enumerate([*features, *named])}
    numbers = [plan.numbers(table, position) for position in positions]
    beside = (_needed_beside(scored, own, numbers[: len(features)], limit) for own in learning)
    rows = np.unique(np.concatenate([scored, *chain.from_iterable(beside)]))
    columns = tuple(column.take(rows) for column in numbers)
    small = replace(table, cells=table.cells.iloc[rows, :0], columns=columns)
    small = replace(small, source=replace(table.source, class_rows=0))
    facts = tuple(
        replace(plan[position], missing_codes=(), ticked=here < len(features))
        for position, here in positions.items()
    )
    small_plan = Plan(facts, rows=rules.moved(positions.__getitem__))
    small_sets = replace(sets.take(rows), kept=None, training=None)
    data = Dataset(small, small_plan, small_sets, positions, scored, np.searchsorted(rows, scored))
    data = data.with_steps_of(plan)
    return replace(data, notices=(*notices, *_notices(data, plan)))


def _gives_numbers(plan: Plan, position: int) -> bool:
    return plan[position].can_be_scaled or any(s.method.makes_columns for s in plan.chain(position))


def _sample(usable: Indices, groups: Groups | None, limit: int) -> Indices:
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
    for column in columns if rows.own.only_first else columns[:1]:
        needed = np.sort(rows.own.members(column.values))
        if groups := rows.groups:
            needed = needed[np.isin(groups.codes[needed], groups.codes[scored])]
        yield needed[:: max(len(needed) // limit, 1)]


def _notices(data: Dataset, plan: Plan) -> Iterator[Message]:
    if plan.leaves_blanks:
        yield note("Values for which your settings have no result count as blanks.")
    pairs = [(data.table.columns[p], data.plan[p]) for p in data.plan.ticked]
    assumed = (assumed_notice(asked) for _, asked in pairs if asked.assumed_codes)
    doubts = (
        doubt for column, asked in pairs for doubt in suspect_notices(column.ordered, asked.name)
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


def open_rows(table: Table, sets: RowSets) -> tuple[Indices, list[Message]]:
    """Give the rows that a trial may use. Choosing a method by the test rows would leak them."""
    if sets.training is not None:
        return np.flatnonzero(sets.training), [note("Only the training rows are used.")]
    return marked_rows(sets.kept, table.height), []
