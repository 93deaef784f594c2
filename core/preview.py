"""What a plan would do to a table, worked out for the views."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from core.arrays import Flags, Floats
from core.column import Column
from core.fitting import fit_chains
from core.learning import Outcome, learn_columns
from core.messages import Message, excerpt, note
from core.methods import Method
from core.numbers import figure
from core.output import OutputColumn
from core.plan import ColumnPlan, Plan
from core.progress import Progress, stage, unwatched
from core.recipe import ColumnRecipe
from core.split import training_rows
from core.step import FittedStep, Step
from core.summary import Histogram, Summary
from core.table import Table


@dataclass(frozen=True, eq=False)
class ColumnPreview:
    """One numeric column, before and after. Unticked or refused, it has no after."""

    plan: ColumnPlan
    column: Column
    before: Summary | None  # None when missing codes leave no numbers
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

    def histograms(self, bins: int) -> tuple[Histogram, Histogram | None]:
        """Give both histograms. While the shape is kept, each pair of bars has the same rows."""
        before = Histogram.of(self.column.ordered, bins)
        if self.recipe is None or self.after is None:
            return before, None
        edges = self.recipe.apply(before.edges)
        if self.keeps_shape and (edges[1:] > edges[:-1]).all():
            return before, Histogram(edges, before.counts)
        return before, Histogram.of(self.ordered_after(), bins)

    def obstacle(self, method: Method, place: int) -> Message | None:
        """Say why a method could not be the step at that place, before it is chosen."""
        if not method.changes_shape or len(self.links) < place:
            return None
        current = self.plan.steps[place : place + 1]
        step = current[0] if current and current[0].method is method else Step.of(method)
        values = self.column.ordered
        for link in self.links[:place]:
            values = link.apply(values)
        values = values[np.isfinite(values)]
        if not len(values):
            return None
        if (floor := method.floor(step.settings)) and not floor.admits(values[:1]).all():
            wording = "{need}, but would get {lowest} from {column}. Yeo-Johnson works."
            if floor.admits(self.column.ordered[:1]).all():
                wording = "{need}, but would get {lowest} here. It works as the first step."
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

    def ordered_after(self) -> Floats:
        return self.scaled(self.column.ordered) if self.reshaped is None else self.reshaped

    def scaled(self, values: Floats) -> Floats:
        """Give values as they would be exported."""
        return self.recipe.apply(values) if self.recipe else values


@dataclass(frozen=True, eq=False)
class Preview:
    plan: Plan = field(default_factory=Plan)
    columns: Mapping[int, ColumnPreview] = field(default_factory=dict)  # the numeric ones
    training: Flags | None = None

    @property
    def blanked(self) -> int:
        """How many values have no result, and are left blank by the user's choice."""
        pairs = ((own.before, own.after) for own in self.columns.values())
        return sum(before.count - after.count for before, after in pairs if before and after)

    def output(self, table: Table, position: int, *, scaled: bool) -> OutputColumn:
        name = self.plan[position].name
        if scaled and (shown := self.columns.get(position)):
            return OutputColumn(name, shown.column, shown.recipe)
        return OutputColumn(name, table.columns[position])


def preview_of(
    table: Table, plan: Plan, earlier: Preview | None = None, progress: Progress = unwatched
) -> Preview:
    """Work out the plan, reusing all that an earlier preview of this table still has right."""
    earlier = earlier or Preview()
    known, training = earlier.columns, earlier.training
    if plan.active_split != earlier.plan.active_split:
        training = training_rows(table, plan.active_split) if plan.active_split else None
    shown: dict[int, ColumnPreview] = {}
    stale: dict[int, ColumnPreview] = {}
    for position in plan.scalable:
        own, old = plan[position], known.get(position)
        if old and old.plan == own and plan.active_split == earlier.plan.active_split:
            shown[position] = old
        elif old and old.plan.missing_codes == own.missing_codes:
            stale[position] = ColumnPreview(own, old.column, old.before)
        else:
            progress(0.4 * position / table.width)
            column = table.columns[position].without(own.missing_codes)
            before = Summary.of(column.ordered, table.height) if column.count else None
            stale[position] = ColumnPreview(own, column, before)

    ticked = {position: bare.column for position, bare in stale.items() if bare.plan.ticked}
    outcomes = learn_columns(ticked, plan, training, stage(progress, 0.4, 0.7))
    for done, (position, outcome) in enumerate(outcomes.items()):
        progress(0.7 + 0.3 * done / len(outcomes))
        shown[position] = _completed(stale[position], outcome, is_split=training is not None)
    return Preview(plan, stale | shown, training)


def _completed(bare: ColumnPreview, outcome: Outcome, *, is_split: bool) -> ColumnPreview:
    shown, recipe = (
        replace(bare, recipe=outcome.recipe, notices=outcome.notices, links=outcome.links),
        outcome.recipe,
    )
    if recipe is None:
        return shown
    ordered = bare.column.ordered
    results = recipe.apply(ordered)
    if not recipe.keeps_shape_of(ordered) or np.isnan(results).any():
        results = np.sort(results[~np.isnan(results)])
        shown = replace(shown, reshaped=results)
    if bare.plan.stored or is_split:
        raw, scaled = recipe.learned_range, recipe.scale(recipe.learned_range)
        shown = replace(shown, learned_ranges=(scaled, raw) if recipe.backwards else (raw, scaled))
    return replace(
        shown, after=Summary.of(results, len(bare.column.values)) if len(results) else None
    )
