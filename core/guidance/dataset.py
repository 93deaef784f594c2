"""The rows and columns that a model is tried on."""

from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np
import pyarrow.compute as pc

from core.base.arrays import Floats, Indices, flags
from core.base.messages import Message, Refusal, error, note, phrase
from core.base.pieces import runs
from core.scaling.learn import Lesson, assumed_notice, learn_columns
from core.scaling.plan import Plan
from core.scaling.rows import training_rows
from core.table.cells import text_of
from core.table.suspects import suspect_notices
from core.table.table import Table

_MOST_CELLS = 2_000_000


@dataclass(frozen=True, eq=False)
class Dataset:
    positions: tuple[int, ...]  # of the features
    features: Floats  # with NaN for blanks
    rows: Indices
    notices: tuple[Message, ...]
    refusal: Message | None  # why the plan's own steps cannot be used, if so


def dataset_of(
    table: Table, plan: Plan, target: int | None, usable: Indices, limit: int
) -> Dataset:
    """Take the ticked columns, never the target, from the usable rows or a fixed sample of them."""
    positions = tuple(position for position in plan.ticked if position != target)
    if not positions:
        raise Refusal(error("There are no columns to learn from. Tick some in the main window."))
    notices, limit = [], max(min(limit, _MOST_CELLS // len(positions)), 100)
    if len(usable) > limit:
        wording = phrase("A fixed random sample of {limit:,} of the {count:,} rows is used.")
        notices.append(note(wording, limit=limit, count=len(usable)))
        usable = np.sort(np.random.RandomState(1).choice(usable, limit, replace=False))
    columns = {p: table.columns[p].without(plan[p].missing_codes).take(usable) for p in positions}
    features = np.transpose([column.values for column in columns.values()])
    # Only the notices of this fit are used, never its numbers.
    lessons = {position: Lesson.of(column, None) for position, column in columns.items()}
    outcomes = learn_columns(lessons, replace(plan, split=None)).values()
    refusal = next((own.notices[-1] for own in outcomes if own.recipe is None), None)
    if plan.leaves_blanks:
        notices.append(note("Values for which your settings have no result count as blanks."))
    doubts = (m for p, own in columns.items() for m in suspect_notices(own.ordered, plan[p].name))
    assumed = (assumed_notice(plan[p]) for p in positions if plan[p].assumed_codes)
    notices += islice(chain(assumed, doubts), 2)
    if blanks := int(np.isnan(features).sum()):
        wordings = phrase(
            (
                "1 blank is filled with its column's median, from the rows that the model learns "
                "from.",
                "{count:,} blanks are filled with their column's median, from the rows that the "
                "model "
                "learns from.",
            )
        )
        notices.append(note(wordings, count=blanks))
    return Dataset(positions, features, usable, tuple(notices), refusal)


def open_rows(table: Table, plan: Plan) -> tuple[Indices, list[Message]]:
    """Give the rows that may guide a choice: choosing a method by the test rows is a peek too."""
    if plan.active_split is None:
        return np.arange(table.height), []
    return np.flatnonzero(training_rows(table, plan.active_split)), [
        note("Only the training rows are used.")
    ]


def target_values(table: Table, plan: Plan, target: int, *, classes: bool) -> Floats:
    """Give the target's numbers or, for text, a number for each label. Missing gives NaN."""
    column = table.columns[target].without(plan[target].missing_codes)
    if not classes or not column.stray.any():
        return column.values
    labels = pc.utf8_trim_whitespace(text_of(column.cells).fill_null(""))
    codes = np.asarray(pc.rank(labels, tiebreaker="dense"), float)
    is_label = column.stray | flags(pc.equal(pc.utf8_lower(labels), "none"))  # as beside "mild"
    return np.where(is_label | ~np.isnan(column.values), codes, np.nan)


def holds_classes(table: Table, plan: Plan, target: int) -> bool:
    """Tell whether a target is text, or at most ten different whole numbers."""
    column = table.columns[target].without(plan[target].missing_codes)
    if not column.is_numeric:
        return True
    distinct = set[float]()
    for run in runs(len(column.values)):
        distinct.update(np.unique(column.values[run][~np.isnan(column.values[run])]).tolist())
        if len(distinct) > 10:
            return False
    return all(value.is_integer() for value in distinct)
