"""What a column's steps get: its numbers once blanks are filled and rows are evened out."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from core.base.arrays import Flags, Floats, Indices
from core.base.messages import Message, excerpt, note, phrase
from core.base.pieces import in_parallel, runs
from core.scaling import row_methods
from core.scaling.filling import filled, group_means, learn_fill
from core.scaling.picking import Picker
from core.scaling.plan import Plan
from core.scaling.recipe import Preparation
from core.scaling.rows import RowSets
from core.scaling.stages import RowStep
from core.table.column import Column
from core.table.table import Table

_CELLS_AT_ONCE = 2**17
_CAUSES = {
    "sum": phrase("Its sum is 0."),
    "median": phrase("Its median is 0."),
    "standard": phrase("It has no two different values."),
    "pqn": phrase("It has no positive ratio to its group's profile, or that group has no profile."),
}


@dataclass(frozen=True, eq=False)
class Input:
    original: Column  # without its missing codes, and blank in the rows that are left out
    column: Column  # the same one, unless some stage has changed it
    learned: Preparation = field(default_factory=Preparation)
    filled: Flags | None = None
    lost: Flags | None = None  # rows that had a number, and for which a stage has no result
    cause: Message | None = None  # for the first of those
    obstacle: Message | None = None  # the error that leaves it without any numbers

    @property
    def filled_count(self) -> int:
        return 0 if self.filled is None else int(np.count_nonzero(self.filled))


def column_input(table: Table, plan: Plan, rows: RowSets, position: int) -> Input:
    """Give a column's numbers, filled if it is ticked."""
    column, stored = plan.numbers(table, position).only(rows.kept).unsorted(), plan.stored(position)
    if plan.fill is None or not plan[position].ticked:
        return Input(column, column)
    numbers = stored.preparation.fill if stored else learn_fill(plan.fill, column.values, rows)
    assert numbers is not None
    original, values, cells = filled(column, plan.fill, numbers, rows, table.source.class_rows)
    if not cells.any():
        return Input(column, column, Preparation(numbers))
    return Input(original, replace(original, values=values), Preparation(numbers), cells)


def evened_inputs(table: Table, plan: Plan, rows: RowSets, step: RowStep) -> dict[int, Input]:
    """Give all the ticked columns, which depend on each other."""
    inputs = [column_input(table, plan, rows, position) for position in plan.ticked]
    matrix = np.array([source.column.values for source in inputs])  # a row for each column
    had_number, stored = ~np.isnan(matrix), [plan.stored(position) for position in plan.ticked]
    learned = [recipe.preparation for recipe in stored if recipe]
    baselines = [preparation.baseline for preparation in learned] or [
        None
        if rows.baseline is None
        else group_means(rows.samples(values, rows.training_only(rows.baseline)))
        for values in matrix
    ]
    for values, baseline in zip(matrix, baselines, strict=True):
        if baseline is not None:
            values -= rows.for_each_row(baseline, table.height)
    profiles = None
    if step.learns:
        profiles = (
            np.array([p.profile for p in learned])
            if learned
            else _profiles(table, plan, rows, step, matrix)
        )
    _even_out(matrix, step, rows, profiles, _divisors(table, plan, step))
    lost = had_number & np.isnan(matrix)
    if rows.in_recipe is not None and rows.entries is not None:  # their own refusal names them
        unmet = had_number & (rows.entries < 0)
        matrix[unmet], lost[unmet] = 0, False
    cause = _cause(table, plan, step, inputs, baselines, rows, lost) if lost.any() else None
    return {
        position: replace(
            source,
            column=replace(source.original, values=matrix[place]),
            learned=Preparation(
                source.learned.fill, baselines[place], None if profiles is None else profiles[place]
            ),
            lost=lost[place] if cause and lost[place].any() else None,
            cause=cause,
        )
        for place, (position, source) in enumerate(zip(plan.ticked, inputs, strict=True))
    }


def _even_out(
    matrix: Floats, step: RowStep, rows: RowSets, profiles: Floats | None, divisors: Floats | None
) -> None:
    def even_out(run: slice) -> None:
        entries = np.zeros(1, np.intp) if rows.entries is None else rows.entries[run]
        matrix[:, run] = row_methods.evened(
            step,
            np.ascontiguousarray(matrix[:, run].T),
            None if profiles is None else profiles.T[entries],
            None if divisors is None else divisors[run],
        ).T

    list(in_parallel(even_out, _pieces(matrix.shape[1], len(matrix))))


def _divisors(table: Table, plan: Plan, step: RowStep) -> Floats | None:
    return None if step.divisor is None else plan.numbers(table, step.divisor).values


def _profiles(table: Table, plan: Plan, rows: RowSets, step: RowStep, matrix: Floats) -> Floats:
    """Learn a number for each column and group, from the rows that may be learned from."""
    usable = rows.open_rows
    if step.profile_rows:
        usable = Picker(table, plan, rows.kept).by_all([step.profile_rows], usable)
    members = [np.arange(table.height)]
    if groups := rows.groups:
        members = np.split(groups.order, np.cumsum(groups.sizes)[:-1])
    profiles = np.full((len(matrix), len(members)), np.nan)
    for group, places in enumerate(members):
        if len(places := places if usable is None else places[usable[places]]):
            profiles[:, group] = _profile(step, matrix, places)
    return profiles


def _profile(step: RowStep, matrix: Floats, places: Indices) -> Floats:
    """Sum up these rows in pieces, as a copy of them all would double the memory."""
    if step.method == "pqn":
        summary = row_methods.means if step.profile_rows else row_methods.medians
        pieces = _pieces(len(matrix), len(places))
        return np.concatenate([summary(matrix[run].take(places, axis=1)) for run in pieces])
    totals, count = np.zeros(len(matrix)), 0
    for run in _pieces(len(places), len(matrix)):
        ordered = row_methods.distributions(matrix.T[places[run]])
        ordered = ordered[~np.isnan(ordered[:, 0])]
        totals, count = totals + ordered.sum(axis=0), count + len(ordered)
    return totals / (count or np.nan)


def _pieces(length: int, cells_in_each: int) -> Iterator[slice]:
    return runs(length, max(_CELLS_AT_ONCE // cells_in_each, 1))


def _cause(
    table: Table,
    plan: Plan,
    step: RowStep,
    inputs: list[Input],
    baselines: list[Floats | None],
    rows: RowSets,
    lost: Flags,
) -> Message:
    """Say why the first lost row has no result, and which of its cells causes that."""
    row = int(np.argmax(lost.any(axis=0)))
    entry = 0 if rows.entries is None else rows.entries[row]
    taken = np.array([0 if baseline is None else baseline[entry] for baseline in baselines])
    values = np.array([source.column.values[row] for source in inputs]) - taken
    reason, culprit = _CAUSES.get(step.method, phrase("Its numbers are too extreme.")), 0
    if (lacking := np.isnan(taken) & lost[:, row]).any():
        reason, culprit = (
            phrase("Its group has no baseline for {name}."),
            plan.ticked[lacking.argmax()],
        )
    elif step.divisor is not None:
        reason, culprit = phrase("Its {name} is 0, or no number."), step.divisor
    elif step.method == "clr" and (values <= 0).any():
        reason = phrase(
            "Its {name} is 0 or less, which has no logarithm. Zeros can be filled under Blanks."
        )
        culprit = plan.ticked[np.argmax(values <= 0)]
    return note(
        "Row {row} cannot be evened out. {reason}",
        row=table.cells.index[row],
        reason=reason.about(name=excerpt(plan[culprit].name)),
    )
