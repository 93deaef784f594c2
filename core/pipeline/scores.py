"""Adding up columns into a score, and ranking one."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from core.base.arrays import Floats, Indices, Mask
from core.base.cache import lazy
from core.base.pieces import batches, in_parallel
from core.numbers.format import rounded
from core.numbers.marks import DecimalMark
from core.pipeline.rows import Grouping, RowSets
from core.plan.score import ROUNDING_NOISE, Score
from core.table.column import Column

if TYPE_CHECKING:
    from core.pipeline.fitted_column import FittedColumn

_CELLS_KEPT = 2**24  # 128 MB for a score. Further terms are worked out anew for each weight.
# Long runs, as after each call a thread must win Python's lock back, unless many terms fill memory.
_LONG_RUN, _SHORT_RUN, _FEW_TERMS = 2**19, 2**16, 16


class Addend(NamedTuple):
    """Some rows of a term, as far as they can be worked out without its weight."""

    values: Floats  # 0 for a blank, and the logarithms for a geometric mean
    is_present: Mask | bool
    largest: float  # without its sign

    @classmethod
    @np.errstate(all="ignore")
    def of(cls, results: Floats, how: str) -> "Addend":
        values, is_present = np.log(results) if how == "geometric" else results, ~np.isnan(results)
        values = values if (is_full := is_present.all()) else np.where(is_present, values, 0)
        return cls(values, bool(is_full) or is_present, np.fmax.reduce(np.abs(values), initial=0))


@dataclass(frozen=True, eq=False)
class TermColumn:
    """One of a score's columns. It keeps its addends, as a dragged slider adds them up anew."""

    chain: "FittedColumn"
    how: str
    term_index: int  # among the terms
    _kept: dict[tuple[int, int], Addend] = field(default_factory=dict, init=False)

    def addend(self, rows: slice) -> Addend:
        if (addend := self._kept.get(key := (rows.start, rows.stop))) is None:
            addend = Addend.of(self.chain.results(rows), self.how)
            if (self.term_index + 1) * self.chain.block.sets.height <= _CELLS_KEPT:
                self._kept[key] = addend
        return addend


@dataclass(frozen=True, eq=False)
class ScoreColumn:
    """A score before its own steps."""

    sets: RowSets
    rows: Column  # any of the table's, for the numbers of its rows in the file
    decimal: DecimalMark
    score: Score
    terms: tuple[TermColumn, ...]
    grouping: Grouping | None

    @property
    def lost(self) -> Mask:
        """The rows that have their terms, and yet no result."""
        return self._worked_out[1]

    def column(self, index: int) -> Column:
        return self._worked_out[0]

    @lazy
    def _worked_out(self) -> tuple[Column, Mask]:
        score, height, chains = self.score, self.sets.height, [t.chain for t in self.terms]
        values, lost = np.empty(height), np.zeros(height, bool)

        def work_out(rows: slice) -> None:
            add_up(score, [t.addend(rows) for t in self.terms], values[rows], lost[rows])

        if score.objection:
            values[:] = np.nan
        elif score.how == "rank":
            ranked, groups = chains[0].results(), self.grouping.groups if self.grouping else None
            ranked = ranked if score.places is None else rounded(ranked, score.places)
            values = ranks_of(ranked, groups.codes if groups else None)
        else:
            size = _LONG_RUN if len(self.terms) <= _FEW_TERMS else _SHORT_RUN
            list(in_parallel(work_out, batches(height, size)))
        # A row without a result is no blank that a fill may take.
        column = Column.computed(values, self.rows.cells.index, self.decimal)
        return replace(column, unparsed=lost), lost


@np.errstate(all="ignore")
def add_up(score: Score, addends: Sequence[Addend], totals: Floats, lost: Mask) -> None:
    """Fill in the totals, and mark the rows that have their terms and yet no result."""
    so_far = np.zeros(1)
    weights, weight_sizes = np.zeros((2, 1))  # one for all rows, until a term has a blank
    weighted = [(t.weight, own) for t, own in zip(score.terms, addends, strict=True) if t.weight]
    for weight, (values, is_present, _) in weighted:
        so_far = np.add(so_far, values if weight == 1 else weight * values, out=totals)
        weights = weights + weight * is_present
        weight_sizes = weight_sizes + abs(weight) * is_present
    # Else 0.1 + 0.2 - 0.3 would outrank 0, or be divided by.
    largest = sum(abs(weight) * addend.largest for weight, addend in weighted)
    noise = ROUNDING_NOISE * largest
    if len(small := np.flatnonzero((-noise < totals) & (totals < noise))):
        sizes = sum(np.abs(weight * addend.values[small]) for weight, addend in weighted)
        totals[small[np.abs(totals[small]) < ROUNDING_NOISE * sizes]] = 0
    weights[np.abs(weights) < ROUNDING_NOISE * weight_sizes] = 0
    if score.how == "prorated":
        totals *= sum(term.weight for term in score.terms) / weights
    elif score.how != "sum":
        totals /= weights
    if score.how == "geometric":
        np.exp(totals, out=totals)
    is_due = sum(addend.is_present for addend in addends) >= (score.least or len(addends))
    has_result = np.isfinite(totals)
    if not (has_result.all() and np.all(is_due)):
        totals[~(is_due & has_result)], lost[:] = np.nan, is_due & ~has_result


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
