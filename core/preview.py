"""What a plan would do to a table, worked out for the views."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from core.arrays import Floats
from core.column import Column
from core.learning import learn_columns
from core.messages import Message
from core.output import OutputColumn
from core.plan import ColumnPlan, Plan
from core.progress import Progress, stage, unwatched
from core.recipe import ColumnRecipe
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

    @property
    def is_drawable(self) -> bool:
        """Whether it has numbers, and none so large that working out an axis would overflow."""
        summaries = [summary for summary in (self.before, self.after) if summary]
        return bool(summaries) and all(max(-own.min, own.max) < 1e300 for own in summaries)

    def histograms(self, bins: int) -> tuple[Histogram, Histogram | None]:
        """Give both histograms, with the same rows in each pair of bars."""
        before = Histogram.of(self.column.ordered, bins)
        if self.recipe is None or self.after is None:
            return before, None
        if self.after.min == self.after.max:
            return before, Histogram.of(self.recipe.apply(self.column.ordered), bins)
        return before, Histogram(self.recipe.apply(before.edges), before.counts)

    def scaled(self, values: Floats) -> Floats:
        """Give values as they would be exported."""
        return self.recipe.apply(values) if self.recipe else values


@dataclass(frozen=True, eq=False)
class Preview:
    plan: Plan = field(default_factory=Plan)
    columns: Mapping[int, ColumnPreview] = field(default_factory=dict)  # the numeric ones

    def output(self, table: Table, position: int, *, scaled: bool) -> OutputColumn:
        name = self.plan[position].name
        if scaled and (shown := self.columns.get(position)):
            return OutputColumn(name, shown.column, shown.recipe)
        return OutputColumn(name, table.columns[position])


def preview_of(
    table: Table, plan: Plan, earlier: Preview | None = None, progress: Progress = unwatched
) -> Preview:
    """Work out the plan, reusing all that an earlier preview of this table still has right."""
    known = earlier.columns if earlier else {}
    shown: dict[int, ColumnPreview] = {}
    stale: dict[int, ColumnPreview] = {}
    for position in plan.scalable:
        own, old = plan[position], known.get(position)
        if old and old.plan == own:
            shown[position] = old
        elif old and old.plan.missing_codes == own.missing_codes:
            stale[position] = ColumnPreview(own, old.column, old.before)
        else:
            progress(0.4 * position / table.width)
            column = table.columns[position].without(own.missing_codes)
            before = Summary.of(column.ordered, table.height) if column.count else None
            stale[position] = ColumnPreview(own, column, before)

    ticked = {position: bare.column for position, bare in stale.items() if bare.plan.ticked}
    outcomes = learn_columns(ticked, plan, stage(progress, 0.4, 0.7))
    for done, (position, outcome) in enumerate(outcomes.items()):
        progress(0.7 + 0.3 * done / len(outcomes))
        bare, recipe = stale[position], outcome.recipe
        after = Summary.of(recipe.apply(bare.column.ordered), table.height) if recipe else None
        shown[position] = ColumnPreview(
            bare.plan, bare.column, bare.before, recipe, after, outcome.notices
        )
    return Preview(plan, stale | shown)
