"""One column before and after, as the views show it."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from core.base.arrays import ALL, Floats, Indices, Rows, evenly_spaced
from core.base.messages import Joined, Message, excerpt, note, phrase
from core.steps import Method, Samples
from core.numbers.format import figure
from core.preview.summary import Histogram, Summary
from core.pipeline.chain import through
from core.plan.facts import ColumnFacts
from core.steps.fitting import fit_steps
from core.pipeline.column_result import ColumnResult
from core.recipe.recipe import ColumnRecipe
from core.plan.step import BASELINE, FittedStep, Step
from core.table.column import Column

_VALUES_TRIED = 10_000
_DRAWABLE = 1e300  # beyond it, working out an axis would overflow


@dataclass(frozen=True, eq=False)
class ColumnPreview:
    """One numeric column, or one group of it. Unticked or refused, it has no after."""

    plan: ColumnFacts
    column: Column
    before: Summary | None = None  # None when it has no numbers
    outcome: ColumnResult | None = None  # None until it is worked out
    ordered: Floats = field(default_factory=lambda: np.empty(0))
    after: Summary | None = None
    reshaped: Floats | None = None  # the sorted results, where they have a shape of their own
    group: int | None = None

    @classmethod
    def of(cls, outcome: ColumnResult, earlier: "ColumnPreview | None" = None) -> "ColumnPreview":
        column, kept = outcome.original, outcome.rows.kept
        height = len(column.values) if kept is None else int(np.count_nonzero(kept))
        before = earlier.before if earlier and earlier.column is column else None
        if before is None and column.count:
            before = Summary.of(column.ordered, height)
        bare = cls(outcome.plan, column, before, outcome, column.ordered)
        if outcome.recipe is None:
            return bare
        results = outcome.ordered_results
        if results is None:
            stays_sorted = outcome.column is column and outcome.rows.groups is None
            results = _sorted(bare._converted(bare.ordered) if stays_sorted else outcome.results())
        return bare._with_results(results, height)

    def of_group(self, group: int | None) -> "ColumnPreview":
        if group is None or self.outcome is None or not (groups := self.outcome.rows.groups):
            return self
        rows = groups.rows_of(group)
        ordered = _sorted(self.column.values[rows])
        before = Summary.of(ordered, len(rows)) if len(ordered) else None
        bare = ColumnPreview(self.plan, self.column, before, self.outcome, ordered, group=group)
        return bare._with_results(_sorted(self.results(rows)), len(rows)) if self.recipe else bare

    @property
    def title(self) -> Joined:
        groups = self.outcome.rows.groups if self.outcome else None
        group = [groups.name(self.group)] if groups and self.group is not None else []
        return Joined([self.plan.name, *group], "  ·  ")

    @property
    def is_pending(self) -> bool:
        return self.outcome is None

    @property
    def recipe(self) -> ColumnRecipe | None:
        return self.outcome.recipe if self.outcome else None

    @property
    def notices(self) -> tuple[Message, ...]:
        return self.outcome.notices if self.outcome else ()

    @property
    def steps(self) -> list[FittedStep]:
        """Its own steps that were fitted, even if the whole was refused."""
        return [
            fit for fit in (self.outcome.steps if self.outcome else ()) if fit.step is not BASELINE
        ]

    @property
    def pools_groups(self) -> bool:
        """Whether it shows several groups at once, each with numbers of its own."""
        return self.group is None and bool(self.outcome and self.outcome.rows.groups)

    @cached_property
    def is_drawable(self) -> bool:
        sizes = [max(-side.min, side.max) for side in (self.before, self.after) if side]
        marks = self.learned_range(0) + self.learned_range(1)
        return bool(sizes) and all(abs(size) < _DRAWABLE for size in sizes + marks)

    @property
    def keeps_shape(self) -> bool:
        return self.reshaped is None

    @property
    def has_failed(self) -> bool:
        return self.plan.ticked and not self.is_pending and self.recipe is None

    @property
    def lost_count(self) -> int:
        """How many of its numbers have no result."""
        if self.outcome is None or self.after is None:
            return 0
        lost = self.outcome.source.lost
        return (
            self.outcome.column.count - self.after.count + (0 if lost is None else int(lost.sum()))
        )

    def results(self, rows: Rows = ALL) -> Floats:
        """Give rows as they would be exported."""
        return (
            self.outcome.results(rows) if self.outcome and self.recipe else self.column.values[rows]
        )

    def formula(self, place: int) -> Message | None:
        """Write one of its own steps with its learned numbers, if it has one set of them."""
        if self.pools_groups or self.after is None or place >= len(self.steps):
            return None
        formula = self.steps[place].formula(self._entry)
        if place or self.outcome is None or self.outcome.steps[0].step is not BASELINE:
            return formula
        baseline = self.outcome.steps[0].formula(self._entry)
        return note("First {baseline}, then {formula}", baseline=baseline, formula=formula)

    def histograms(self, bins: int, *, whole: bool = True) -> tuple[Histogram, Histogram | None]:
        """Give both histograms. While the shape is kept, each pair of bars has the same rows."""

        def counted(ordered: Floats, summary: Summary | None) -> Histogram:
            if whole or summary is None:
                return Histogram.of(ordered, bins)
            return Histogram.within(ordered, bins, summary.bulk_range)

        before = counted(self.ordered, self.before)
        if self.after is None:
            return before, None
        if self.reshaped is not None:
            return before, counted(self.reshaped, self.after)
        edges = self._converted(before.edges)
        if (edges[1:] > edges[:-1]).all():
            return before, replace(before, edges=edges)
        return before, counted(self._converted(self.ordered), self.after)

    def values_on(self, side: int, rows: Rows = ALL) -> Floats:
        """Give rows before (0) or after (1), and NaN for those outside its group."""
        values = self.results(rows) if side else self.column.values[rows]
        groups = self.outcome.rows.groups if self.outcome else None
        if groups is None or self.group is None:
            return values
        return np.where(groups.codes[rows] == self.group, values, np.nan)

    def obstacle(self, method: Method, place: int) -> Message | None:
        """Say why a method could not be the step at that place, before it is chosen."""
        if self.outcome is None or not method.changes_shape or len(self.steps) < place:
            return None
        current = self.plan.steps[place : place + 1]
        step = current[0] if current and current[0].method is method else Step.of(method)
        column, entries = self.outcome.column, self.outcome.rows.entries
        values = evenly_spaced(column.ordered, _VALUES_TRIED)
        if entries is not None:
            rows = slice(None, None, max(len(entries) // _VALUES_TRIED, 1))
            values, entries = column.values[rows], entries[rows]
        earlier = self.outcome.steps[: len(self.outcome.steps) - len(self.steps) + place]
        values = _sorted(through(earlier, values, entries))
        if not len(values):
            return None
        floor, ends = method.floor(step.settings), values[[0, -1]]
        if floor and len(barred := ends[~floor.admits(ends)]):
            wording = phrase("{need}, but would get {value} from {column}. Yeo-Johnson works.")
            if floor.ceiling is not None:
                wording = phrase("{need}, but would get {value} from {column}.")
            if place and floor.admits(column.ordered[[0, -1]]).all():
                wording = phrase("{need}, but would get {value} here. It works as the first step.")
            name = excerpt(self.plan.name, 20)
            return note(wording, need=floor.need, value=figure(barred[0]), column=name)
        is_nearly_constant = values[len(values) // 4] == values[-len(values) // 4]
        if is_nearly_constant and not fit_steps([step], [Samples.one(values)])[0].steps:
            return note("would make all values equal. Quantile works.")
        return None

    def learned_range(self, side: int) -> list[float]:
        """Give its ends before (0) or after (1), if the numbers did not come from these rows."""
        outcome = self.outcome
        if outcome is None or (outcome.stored is None and outcome.rows.training is None):
            return []
        is_changed = not side and outcome.column is not outcome.original
        if is_changed or outcome.recipe is None or self.after is None:
            return []
        entry, scaled = None if self.pools_groups else self._entry, bool(side) != outcome.backwards
        return list(outcome.recipe.chain.learned_range(entry, scaled=scaled).tolist())

    def references(self, side: int, limit: int) -> Floats:
        """Give some of the reference rows' values before (0) or after (1)."""
        if self.outcome is None or not (rows := self.outcome.rows).has_reference:
            return np.empty(0)
        marked = self.outcome.reference_rows
        if rows.groups and self.group is not None:
            marked = marked[rows.groups.codes[marked] == self.group]
        marked = marked[:: max(len(marked) // limit, 1)]
        return _sorted(self.results(marked) if side else self.column.values[marked])

    def ranked_after(self, ranks: Indices) -> Floats:
        """Give the results that have these ranks, from 0."""
        return (
            self._converted(self.ordered[ranks]) if self.reshaped is None else self.reshaped[ranks]
        )

    @property
    def _entry(self) -> int:
        assert self.outcome
        return 0 if self.group is None else self.outcome.rows.entry_of(self.group)

    def _converted(self, values: Floats) -> Floats:
        assert self.outcome
        assert self.recipe
        entries = None if self.group is None else np.full(len(values), self._entry)
        return self.recipe.chain.convert(values, entries, backwards=self.outcome.backwards)

    def _with_results(self, results: Floats, height: int) -> "ColumnPreview":
        if not len(results):
            return self
        keeps_shape = len(results) == len(self.ordered) and self._only_changes_units()
        reshaped = None if keeps_shape else results
        return replace(self, after=Summary.of(results, height), reshaped=reshaped)

    def _only_changes_units(self) -> bool:
        assert self.outcome
        assert self.recipe
        if self.outcome.column is not self.outcome.original:
            return False
        if self.pools_groups or any(fit.step.method.changes_shape for fit in self.steps):
            return False
        ends = self.ordered[[0, -1]]
        entries = None if self.group is None else np.full(2, self._entry)
        is_clipped = not self.outcome.backwards and self.recipe.chain.clipped(ends, entries).any()
        return not is_clipped and bool(np.diff(self._converted(ends))[0] >= 0)


def _sorted(values: Floats) -> Floats:
    """Give the numbers alone, from lowest to highest."""
    ordered = values if (values[1:] >= values[:-1]).all() else np.sort(values)
    return ordered[: ordered.searchsorted(np.nan)]
