"""The rows and columns that a model is tried on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np

from core.base.arrays import Flags, Floats, Indices, marked_rows
from core.base.messages import Message, Refusal, error, note, phrase
from core.plan.facts import NO_STEPS
from core.pipeline.scaling import Scaling, apply, learn
from core.pipeline.picking import Picker
from core.plan.plan import Plan
from core.pipeline.column_notices import assumed_notice, reviewed
from core.pipeline.rows import RowSets
from core.plan.step import Step
from core.table.column import Column
from core.table.suspects import suspect_notices
from core.table.table import Table

_MOST_CELLS = 2_000_000
_ROWS_FOR_A_GROUP = 100  # a sample takes fewer groups, rather than fewer rows of each than this
Chains = Sequence[tuple[Step, ...]]  # the steps of each feature. With none, it is not scaled.


@dataclass(frozen=True, eq=False)
class Dataset:
    """A small table of the features alone: the rows to score, then rows only to learn from."""

    table: Table
    plan: Plan
    sets: RowSets
    rows: Indices  # those to score, in the whole table
    places: Indices  # the same, in this one
    notices: tuple[Message, ...] = ()

    @property
    def chains(self) -> Chains:
        return [self.plan[position].steps for position in self.plan.ticked]

    @property
    def refusal(self) -> Message | None:
        """Why the plan's own steps cannot be used, if so."""
        try:
            learn(self.table, self.plan, Scaling(self.table, self.plan, self.sets)).accepted()
        except Refusal as refusal:
            return refusal.message
        return None

    def features(self, chains: Chains, held_out: Indices | None = None) -> Floats:
        """Scale the rows to score, with NaN for blanks, learning from none that is held out."""
        table, plan = self.table, self.plan
        if not any(chains):
            if not (plan.fill or plan.row_step or self.sets.baseline is not None):
                return np.transpose([table.columns[p].values[self.places] for p in plan.ticked])
            chains = [NO_STEPS] * len(plan.ticked)
        changed = {p: replace(plan[p], steps=steps) for p, steps in enumerate(chains)}
        plan, training = plan.replacing(changed), np.ones(table.height, bool)
        training[self.places[held_out] if held_out is not None else []] = False
        start = Scaling(table, plan, replace(self.sets, training=training))
        scaling = learn(table, plan, start, reviews=False)
        for outcome in scaling.columns.values():
            if outcome.recipe is None and any(remark.is_error for remark in outcome.remarks):
                raise Refusal(reviewed(outcome).notices[-1])
        return np.transpose([apply(scaling, place, self.places) for place in plan.ticked])


def dataset_of(
    table: Table, plan: Plan, sets: RowSets, target: int | None, usable: Indices, limit: int
) -> Dataset:
    """Take the ticked columns, never the target, from the usable rows or a fixed sample of them."""
    positions = tuple(position for position in plan.ticked if position != target)
    if not positions:
        raise Refusal(error("There are no columns to learn from. Tick some in the list."))
    notices, limit = [], max(min(limit, _MOST_CELLS // len(positions)), 100)
    scored = usable if len(usable) <= limit else _sample(usable, sets, limit)
    if len(scored) < len(usable):
        wording = phrase("A fixed random sample of {limit:,} of the {count:,} rows is used.")
        notices.append(note(wording, limit=len(scored), count=len(usable)))
    numbers = [plan.numbers(table, position) for position in positions]
    rule = plan.row_step and plan.row_step.profile_rows
    profile = Picker(table, plan, sets.kept).by_all([rule], sets.open_rows) if rule else None
    rows = np.union1d(scored, _needed_beside(scored, sets, profile, numbers, limit))
    # The columns that the row step uses follow the features, unticked.
    others = sorted(plan.row_step.positions) if plan.row_step else []
    step = plan.row_step and plan.row_step.moved(lambda p: len(positions) + others.index(p))
    numbers += (plan.numbers(table, position) for position in others)
    columns = tuple(column.take(rows) for column in numbers)
    small = replace(table, cells=table.cells.iloc[rows, :0], columns=columns)
    small = replace(small, source=replace(table.source, class_rows=0))
    plans = (*(plan[p] for p in positions), *(plan[p].with_tick(False) for p in others))
    features = Plan(
        tuple(replace(c, missing_codes=()) for c in plans), fill=plan.fill, row_step=step
    )
    small_sets = replace(sets.take(rows), kept=None, training=None)
    data = Dataset(small, features, small_sets, scored, np.searchsorted(rows, scored))
    return replace(data, notices=(*notices, *_notices(data, plan)))


def _sample(usable: Indices, sets: RowSets, limit: int) -> Indices:
    random = np.random.RandomState(1)
    if groups := sets.groups:
        shuffled = random.permutation(len(groups))
        taken = np.cumsum(np.minimum(groups.sizes[shuffled], _ROWS_FOR_A_GROUP)) <= limit
        usable = usable[np.isin(groups.codes[usable], shuffled[taken])]
    return np.sort(random.choice(usable, min(limit, len(usable)), replace=False))


def _needed_beside(
    scored: Indices, sets: RowSets, profile: Flags | None, columns: Sequence[Column], limit: int
) -> Indices:
    """Give the reference, baseline and profile rows that the sample's groups may have missed."""
    needed = [rows for rows in (sets.baseline, profile) if rows is not None]
    if sets.has_reference:
        for column in columns if sets.first_is_reference else columns[:1]:
            needed.append(np.asarray(sets.references_in(column.only(sets.kept).values)))
    if sets.groups and needed:
        in_sample = np.isin(sets.groups.codes, sets.groups.codes[scored])
        needed = [rows & in_sample for rows in needed]
    parts = (places[:: max(len(places) // limit, 1)] for places in map(np.flatnonzero, needed))
    return np.concatenate([scored[:0], *parts])


def _notices(data: Dataset, plan: Plan) -> Iterator[Message]:
    if plan.leaves_blanks:
        yield note("Values for which your settings have no result count as blanks.")
    pairs = list(zip(data.table.columns, data.plan.columns, strict=True))
    assumed = (assumed_notice(asked) for _, asked in pairs if asked.assumed_codes)
    doubts = (
        doubt for column, asked in pairs for doubt in suspect_notices(column.ordered, asked.name)
    )
    yield from islice(chain(assumed, doubts), 2)
    if blanks := int(np.isnan(data.features([])).sum()):
        wording = phrase(
            (
                "1 blank is filled with its column's median, from the rows that the model learns "
                "from. To export what is scored, fill it under Blanks.",
                "{count:,} blanks are filled with their column's median, from the rows that the "
                "model learns from. To export what is scored, fill them under Blanks.",
            )
        )
        yield note(wording, count=blanks)


def open_rows(table: Table, sets: RowSets) -> tuple[Indices, list[Message]]:
    """Give the rows that a trial may use. Choosing a method by the test rows would leak them."""
    if sets.training is not None:
        return np.flatnonzero(sets.training), [note("Only the training rows are used.")]
    return marked_rows(sets.kept, table.height), []
