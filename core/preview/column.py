"""One column before and after, as the views show it."""

from dataclasses import dataclass

import numpy as np

from core.base.arrays import Floats, Indices, evenly_spaced
from core.base.messages import Message, excerpt, note, phrase
from core.methods import Method
from core.numbers.format import figure
from core.preview.summary import Histogram, Summary
from core.scaling.fit import fit_chains
from core.scaling.learn import Lesson
from core.scaling.plan import ColumnPlan
from core.scaling.recipe import ColumnRecipe
from core.scaling.step import FittedStep, Step
from core.table.column import Column

_VALUES_TRIED = 10_000


@dataclass(frozen=True, eq=False)
class ColumnPreview:
    """One numeric column, before and after. Unticked or refused, it has no after."""

    plan: ColumnPlan
    column: Column
    before: Summary | None = None  # None when missing codes leave no numbers
    lesson: Lesson | None = None
    is_pending: bool = True  # not worked out yet, so it may lack a before and has no after
    recipe: ColumnRecipe | None = None
    after: Summary | None = None
    notices: tuple[Message, ...] = ()
    reshaped: Floats | None = None  # the sorted results, where they have a shape of their own
    # Before and after, the range that the numbers came from, if not from all of this column.
    learned_ranges: tuple[Floats, Floats] | None = None
    links: tuple[FittedStep, ...] = ()

    @property
    def is_drawable(self) -> bool:
        """Whether it has numbers, and none so large that working out an axis would overflow."""
        summaries = [summary for summary in (self.before, self.after) if summary]
        return (
            bool(summaries)
            and all(max(-own.min, own.max) < 1e300 for own in summaries)
            and all(abs(own).max() < 1e300 for own in self.learned_ranges or ())
        )

    @property
    def keeps_shape(self) -> bool:
        return self.reshaped is None

    @property
    def has_failed(self) -> bool:
        return self.plan.ticked and not self.is_pending and self.recipe is None

    def histograms(self, bins: int) -> tuple[Histogram, Histogram | None]:
        """Give both histograms. While the shape is kept, each pair of bars has the same rows."""
        before = Histogram.of(self.column.ordered, bins)
        if self.recipe is None or self.after is None:
            return before, None
        edges = self.recipe.apply(before.edges)
        if self.keeps_shape and (edges[1:] > edges[:-1]).all():
            return before, Histogram(edges, before.counts)
        return before, Histogram.of(self._ordered_after(), bins)

    def obstacle(self, method: Method, place: int) -> Message | None:
        """Say why a method could not be the step at that place, before it is chosen."""
        if self.is_pending or not method.changes_shape or len(self.links) < place:
            return None
        current = self.plan.steps[place : place + 1]
        step = current[0] if current and current[0].method is method else Step.of(method)
        values = evenly_spaced(self.column.ordered, _VALUES_TRIED)
        for link in self.links[:place]:
            values = link.apply(values)
        values = values[np.isfinite(values)]
        if not len(values):
            return None
        if (floor := method.floor(step.settings)) and not floor.admits(values[:1]).all():
            wording = phrase("{need}, but would get {lowest} from {column}. Yeo-Johnson works.")
            if floor.admits(self.column.ordered[:1]).all():
                wording = phrase("{need}, but would get {lowest} here. It works as the first step.")
            return note(
                wording,
                need=floor.need,
                lowest=figure(values[0]),
                column=excerpt(self.plan.name, 20),
            )
        is_nearly_constant = values[len(values) // 4] == values[-len(values) // 4]
        if is_nearly_constant and fit_chains([step], [values])[0].has_failed:
            return note("would make all values equal. Quantile works.")
        return None

    def learned_range(self, side: int) -> list[float]:
        """Give its two ends before (0) or after (1), or nothing."""
        return list(self.learned_ranges[side]) if self.learned_ranges else []

    def ranked_after(self, ranks: Indices) -> Floats:
        """Give the results that have these ranks, from 0."""
        if self.reshaped is None:
            return self.scaled(self.column.ordered[ranks])
        return self.reshaped[ranks]

    def _ordered_after(self) -> Floats:
        return self.scaled(self.column.ordered) if self.reshaped is None else self.reshaped

    def scaled(self, values: Floats) -> Floats:
        """Give values as they would be exported."""
        return self.recipe.apply(values) if self.recipe else values
