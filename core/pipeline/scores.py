"""Adding up columns into a score, and ranking one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from core.base.arrays import ALL, Flags, Floats, Indices
from core.base.cache import lazy
from core.base.pieces import in_parallel, runs
from core.numbers.format import rounded
from core.numbers.marks import DecimalMark
from core.pipeline.rows import Grouping, RowSets
from core.plan.score import ROUNDING_NOISE, Score
from core.table.column import Column

if TYPE_CHECKING:
    from core.pipeline.fitted_block import FittedBlock


@dataclass(frozen=True, eq=False)
class ScoreColumn:
    """A score before its own steps."""

    sets: RowSets
    rows: Column  # any of the table's, for the numbers of its rows in the file
    decimal: DecimalMark
    score: Score
    terms: tuple[tuple["FittedBlock", int], ...]
    grouping: Grouping | None

    @property
    def lost(self) -> Flags:
        """The rows that have their terms, and yet no result."""
        return self._worked_out[1]

    def column(self, index: int) -> Column:
        return self._worked_out[0]

    @lazy
    def _worked_out(self) -> tuple[Column, Flags]:
        score, height = self.score, self.sets.height
        values, lost = np.full(height, np.nan), np.zeros(height, bool)
        chains = [block.chain(index) for block, index in self.terms]
        groups = self.grouping.groups if self.grouping else None

        def work_out(rows: slice) -> None:
            terms = (chain.results(rows) for chain in chains)
            codes = groups.codes if groups else None
            values[rows], lost[rows] = score_of(score, terms, len(values[rows]), codes)

        is_whole = score.how == "rank" or not all(chain.is_vectorised for chain in chains)
        if score.objection is None:
            list(in_parallel(work_out, [ALL] if is_whole else runs(height)))
        # A row without a result is no blank that a fill may take.
        column = Column.computed(values, self.rows.cells.index, self.decimal)
        return replace(column, stray=lost), lost


@np.errstate(all="ignore")
def score_of(
    score: Score, terms: Iterable[Floats], height: int, groups: Indices | None = None
) -> tuple[Floats, Flags]:
    """Give a score, and mark the rows that have their terms and yet no result."""
    if score.how == "rank":
        values = next(iter(terms))
        return ranks_of(
            values if score.places is None else rounded(values, score.places), groups
        ), np.zeros(height, bool)
    totals, sizes = np.zeros((2, height))
    weights, weight_sizes, present = np.zeros((3, 1))  # one for all rows, until a term has a blank
    for term, values in zip(score.terms, terms, strict=True):
        is_blank = np.isnan(values)
        is_present = ~is_blank if (has_blanks := is_blank.any()) else True
        present = present + is_present
        if term.weight:
            part = term.weight * (np.log(values) if score.how == "geometric" else values)
            part = np.where(is_blank, 0, part) if has_blanks else part
            totals += part
            sizes += np.abs(part, out=part)
            weights = weights + term.weight * is_present
            weight_sizes = weight_sizes + abs(term.weight) * is_present
    # Else 0.1 + 0.2 - 0.3 would outrank 0, or be divided by.
    totals[np.abs(totals) < ROUNDING_NOISE * sizes] = 0
    weights[np.abs(weights) < ROUNDING_NOISE * weight_sizes] = 0
    results = totals if score.how == "sum" else totals / weights
    if score.how == "geometric":
        results = np.exp(results)
    elif score.how == "prorated":
        results = totals * (sum(term.weight for term in score.terms) / weights)
    is_due = present >= (score.least or len(score.terms))
    has_result = np.isfinite(results)
    return np.where(is_due & has_result, results, np.nan), is_due & ~has_result


def ranks_of(values: Floats, groups: Indices | None = None) -> Floats:
    """Give 1 to the highest. Ties share the best rank, even if their last digits differ."""
    rows = np.flatnonzero(~np.isnan(values))
    rows = rows[np.argsort(-values[rows])]
    places, starts = np.arange(len(rows)), np.zeros(len(rows), np.intp)
    if groups is not None:
        rows = rows[np.argsort(groups[rows], kind="stable")]
        starts = np.searchsorted(groups[rows], groups[rows])
    ordered, ranks = values[rows], np.full(len(values), np.nan)
    is_new = ~(np.abs(np.diff(ordered, prepend=np.nan)) <= ROUNDING_NOISE * np.abs(ordered))
    ranks[rows] = (
        np.maximum.accumulate(np.where(is_new | (places == starts), places, 0)) - starts + 1
    )
    return ranks
