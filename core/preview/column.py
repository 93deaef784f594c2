"""One column before and after, as the views show it."""

from dataclasses import dataclass, field, replace

import numpy as np

from core.base.arrays import ALL, Floats, Indices, Rows, spaced_indices
from core.base.cache import lazy
from core.base.messages import Joined, Message, excerpt, note, phrase
from core.numbers.format import format_number
from core.pipeline.bound_step import BoundStep, clipped, through
from core.pipeline.column_result import ColumnResult
from core.pipeline.fitters import LearningFitter
from core.plan.facts import ColumnFacts
from core.plan.step import Step
from core.preview.summary import Histogram, Summary
from core.steps import Family, Samples
from core.table.column import Column

_VALUES_TRIED = 10_000
DRAWABLE = 1e300  # beyond it, working out an axis would overflow


@dataclass(frozen=True, eq=False)
class ColumnPreview:
    """One column, or one group of it. Unticked, refused, dropped or of labels, it has no after."""

    facts: ColumnFacts
    column: Column
    before: Summary | None = None  # None when it has no numbers
    result: ColumnResult | None = None  # None until it is worked out
    sorted_values: Floats = field(default_factory=lambda: np.empty(0))
    after: Summary | None = None
    reshaped: Floats | None = None  # the sorted results, where they have a shape of their own
    group: int | None = None
    samples: Samples | None = None  # holds `sorted_values`, so that they stay in the cache

    @classmethod
    def of(cls, result: ColumnResult, earlier: "ColumnPreview | None" = None) -> "ColumnPreview":
        block, column = result.block, result.original
        if result.labels is not None:
            return cls(result.facts, column, None, result)
        height = int(result.rows.selection(with_test_rows=True).sizes[0])
        ordered, samples = block.sorted_values(result.index)
        before = earlier.before if earlier and earlier.samples is samples else None
        if before is None and len(ordered):
            before = Summary.of(ordered, height)
        unscaled = cls(result.facts, column, before, result, ordered, samples=samples)
        if not result.has_results or unscaled.is_encoded:
            return unscaled
        if not block.nodes:  # as most scores, whose weights are dragged
            return replace(unscaled, after=before)
        if result.backwards:
            return unscaled._with_results(_sorted(result.results()), height)
        return unscaled._with_results(block.sorted_values(result.index, results=True)[0], height)

    def finished(self) -> "ColumnPreview":
        """Work out what else a view would, so that the window need not."""
        _ = self.notices, self.is_drawable
        return self

    def while_pending(self, facts: ColumnFacts) -> "ColumnPreview":
        """Keep what it was before any step, until the rest is worked out again."""
        return ColumnPreview(facts, self.column, self.before, samples=self.samples)

    def of_group(self, group: int | None) -> "ColumnPreview":
        if (
            group is None
            or self.result is None
            or not (groups := self.result.rows.groups)
            or not self.samples
        ):
            return self
        rows = groups.rows_of(group)
        ordered = _sorted(self.column.values[rows])
        before = Summary.of(ordered, len(rows)) if len(ordered) else None
        unscaled = ColumnPreview(self.facts, self.column, before, self.result, ordered, group=group)
        return (
            unscaled._with_results(_sorted(self.results(rows)), len(rows))
            if self.after
            else unscaled
        )

    @property
    def title(self) -> Joined:
        groups = self.result.rows.groups if self.result else None
        group = [groups.name(self.group)] if groups and self.group is not None else []
        return Joined([self.facts.name, *group], "  ·  ")

    @property
    def is_pending(self) -> bool:
        return self.result is None

    @property
    def has_results(self) -> bool:
        return bool(self.result and self.result.has_results)

    @property
    def has_failed(self) -> bool:
        return bool(self.result and self.result.has_failed)

    @property
    def is_dropped(self) -> bool:
        return bool(self.result and self.result.is_dropped)

    @property
    def is_encoded(self) -> bool:
        """Whether columns of 0 and 1 take its place."""
        return bool(self.result and self.result.block.makes_columns and self.has_results)

    @lazy
    def encoded_names(self) -> list[str]:
        """The names of those columns."""
        if not (self.result and self.is_encoded):
            return []
        made = self.steps[-1].fit.made_columns(self.facts.name, self.result.words)
        return [name for name, _ in made]

    @property
    def notices(self) -> tuple[Message, ...]:
        return self.result.notices if self.result else ()

    @property
    def steps(self) -> list[BoundStep]:
        """Its steps with their numbers, even if the whole was refused."""
        return self.result.chain.steps if self.result else []

    @property
    def pools_groups(self) -> bool:
        """Whether it shows rows at once that have different numbers in some step."""
        return any(
            step.groups is not None and not self._is_one_group_of(step) for step in self.steps
        )

    @lazy
    def is_drawable(self) -> bool:
        sides = [side for side in (self.before, self.after) if side]
        marks = self.learned_range(0) + self.learned_range(1)
        return (
            bool(sides) and all(map(is_drawable, sides)) and all(abs(m) < DRAWABLE for m in marks)
        )

    @property
    def keeps_shape(self) -> bool:
        return self.reshaped is None

    @property
    def lost_count(self) -> int:
        return self.result.lost_count if self.result and self.has_results else 0

    def results(self, rows: Rows = ALL) -> Floats:
        """Give rows as they would be exported."""
        return (
            self.result.results(rows)
            if self.result and self.has_results
            else self.column.values[rows]
        )

    def formula(self, chain_index: int) -> Message | None:
        """Write one of its steps with its learned numbers, if it has one set of them."""
        if self.result is None or chain_index >= len(self.steps):
            return None
        step, names = self.steps[chain_index], self.result.names.names
        if step.groups is not None and not self._is_one_group_of(step):
            return None
        one_set = 0 if (sets := step.sets(self._rows_like(1))) is None else int(sets[0])
        if (learned := step.fit.complete_numbers(one_set)) is None:
            return None
        if self.result.labels is not None and step.step.method.family is Family.FILL:
            return note("filled with {value}", value=excerpt(self.result.words[learned["value"]]))
        return step.step.formula(names, learned)

    def histograms(self, bins: int, *, whole: bool = True) -> tuple[Histogram, Histogram | None]:
        """Give both histograms. While the shape is kept, each pair of bars has the same rows."""

        def counted(ordered: Floats, summary: Summary | None) -> Histogram:
            if whole or summary is None:
                return Histogram.of(ordered, bins)
            return Histogram.within(ordered, bins, summary.bulk_range)

        before = counted(self.sorted_values, self.before)
        if self.after is None:
            return before, None
        if self.reshaped is not None:
            return before, counted(self.reshaped, self.after)
        edges = self._converted(before.edges)
        if (edges[1:] > edges[:-1]).all():
            return before, replace(before, edges=edges)
        return before, counted(self._converted(self.sorted_values), self.after)

    def values_on(self, side: int, rows: Rows = ALL) -> Floats:
        """Give rows before (0) or after (1), and NaN for those outside its group."""
        values = self.results(rows) if side else self.column.values[rows]
        groups = self.result.rows.groups if self.result else None
        if groups is None or self.group is None:
            return values
        return np.where(groups.codes[rows] == self.group, values, np.nan)

    def inputs(self, chain_index: int) -> Floats:
        """Give some of the values that a step at that place would get, from lowest to highest."""
        if self.result is None:
            return np.empty(0)
        height = len(self.column.values)
        rows = spaced_indices(height, _VALUES_TRIED)
        if height > _VALUES_TRIED and self.before:  # the extremes are what a step may not take
            rows = np.append(
                rows, [np.nanargmin(self.column.values), np.nanargmax(self.column.values)]
            )
        return _sorted(self.result.chain.after(chain_index, rows).values[0])

    def obstacle(self, step: Step, chain_index: int) -> Message | None:
        """Say why a step could not stand at that place among its own, before it is chosen."""
        domain = step.method.domain(step.settings)
        if domain is None or not len(values := self.inputs(chain_index)):
            return None
        if not len(barred := (ends := values[[0, -1]])[~domain.admits(ends)]):
            return None
        wording = phrase("{need}, but would get {value} from {column}. Yeo-Johnson works.")
        if domain.ceiling is not None:
            wording = phrase("{need}, but would get {value} from {column}.")
        if (
            chain_index
            and len(self.sorted_values)
            and domain.admits(self.sorted_values[[0, -1]]).all()
        ):
            wording = phrase("{need}, but would get {value} here. It works as the first step.")
        return note(
            wording,
            need=domain.need,
            value=format_number(barred[0]),
            column=excerpt(self.facts.name, 20),
        )

    def learned_range(self, side: int) -> list[float]:
        """Give its ends before (0) or after (1), if the numbers did not come from these rows."""
        result = self.result
        if (
            result is None
            or self.after is None
            or (result.stored is None and result.rows.training is None)
        ):
            return []
        chain = result.chain
        is_changed = any(step.step.method.works_across_columns for step in chain.steps)
        is_scaled, ends = bool(side) != result.backwards, chain.seen.range
        if self.group is not None and chain.seen_groups is not None and not self.pools_groups:
            rows = self._rows_like(2)
            if (entry := chain.seen_groups[rows[0]]) < 0:
                return []
            ends = np.array([chain.seen.lows[entry], chain.seen.highs[entry]])
            ends = np.sort(through(chain.later_steps, ends, rows)) if is_scaled else ends
        elif is_scaled:
            ends = chain.seen.results
        return [] if (is_changed and not side) or np.isnan(ends).any() else list(ends.tolist())

    def references(self, side: int, limit: int) -> Floats:
        """Give some of the reference rows' values before (0) or after (1)."""
        marked, groups = self.reference_rows, self.result.rows.groups if self.result else None
        if groups and self.group is not None:
            marked = marked[groups.codes[marked] == self.group]
        marked = marked[:: max(len(marked) // limit, 1)]
        return _sorted(self.results(marked) if side else self.column.values[marked])

    @lazy
    def reference_rows(self) -> Indices:
        """The rows that it is compared with: those of its last step that has any."""
        for node in reversed(self.result.block.nodes) if self.result else ():
            if isinstance(node.fitter, LearningFitter) and node.fitter.rows.has_reference:
                return np.sort(node.fitter.rows.selection.members(self.column.values))
        return np.empty(0, np.intp)

    def ranked_after(self, ranks: Indices) -> Floats:
        """Give the results that have these ranks, from 0."""
        return (
            self._converted(self.sorted_values[ranks])
            if self.reshaped is None
            else self.reshaped[ranks]
        )

    def _is_one_group_of(self, step: BoundStep) -> bool:
        groups = self.result.rows.groups if self.result else None
        return self.group is not None and step.groups is groups

    def _rows_like(self, count: int) -> Indices:
        """Give that many times a row that stands for all those on show."""
        groups = self.result.rows.groups if self.result else None
        return np.full(
            count, groups.rows_of(self.group)[0] if groups and self.group is not None else 0
        )

    def _converted(self, values: Floats) -> Floats:
        assert self.result
        rows = self._rows_like(len(values))
        if self.result.backwards:
            return self.result.chain.inverse.originals(values, rows)
        return through(self.steps, values, rows)

    def _with_results(self, results: Floats, height: int) -> "ColumnPreview":
        if not len(results):
            return self
        keeps_shape = len(results) == len(self.sorted_values) and self._only_changes_units()
        return replace(
            self, after=Summary.of(results, height), reshaped=None if keeps_shape else results
        )

    def _only_changes_units(self) -> bool:
        assert self.result
        methods = [s.step.method for s in self.steps if s.step.method.family.changes_values]
        if self.pools_groups or any(m.changes_shape or not m.is_monotonic for m in methods):
            return False
        if (filled := self.result.filled()) is not None and filled.any():
            return False
        ends = self.sorted_values[[0, -1]]
        is_clipped = (
            not self.result.backwards and clipped(self.steps, ends, self._rows_like(2)).any()
        )
        return not is_clipped and bool(np.diff(self._converted(ends))[0] >= 0)


def is_drawable(summary: Summary) -> bool:
    return max(-summary.min, summary.max) < DRAWABLE


def _sorted(values: Floats) -> Floats:
    """Give the numbers alone, from lowest to highest."""
    ordered = values if (values[1:] >= values[:-1]).all() else np.sort(values)
    return ordered[: ordered.searchsorted(np.nan)]
