"""What a plan would do to a table, worked out for the views."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from core.base.arrays import Flags
from core.base.messages import Message, excerpt, first_few, note, warning
from core.base.pieces import blocks
from core.base.progress import Progress, stop_if_cancelled, unwatched
from core.preview.column import ColumnPreview
from core.preview.summary import Summary
from core.scaling.learn import Lesson, Outcome, learn_columns, recipe_from
from core.scaling.plan import Plan
from core.scaling.recipe import Recipe
from core.scaling.result import OutputColumn
from core.scaling.rows import training_rows
from core.table.table import Table

_ROWS_LIKE_A_COLUMN = 200  # even the shortest column takes some time
_DOUBTS_LISTED = 4
_MORE_DOUBTS = warning("More such notices, which the list of columns marks: {count:,}.")
_BLANKED = warning(
    (
        "1 value has no result, and is written blank.",
        "{count:,} values have no result, and are written blank.",
    )
)
_STRAYS = warning(
    (
        "1 cell in {columns} is not a number, and is written as it is.",
        "{count:,} cells in {columns} are not numbers, and are written as they are.",
    )
)


@dataclass(frozen=True, eq=False)
class Preview:
    plan: Plan = field(default_factory=Plan)
    columns: Mapping[int, ColumnPreview] = field(default_factory=dict)  # the numeric ones
    training: Flags | None = None
    pending: tuple[int, ...] = ()  # the columns that are not worked out yet

    def before_export(self, table: Table) -> list[Message]:
        """Say what an export leaves out, leaves unscaled, or may scale wrongly."""
        ticked = [self.columns[position] for position in self.plan.ticked]
        notices = list(table.notices)
        if table.source.sheet_count > 1:
            notices.append(note("The new file holds this sheet only."))
        pairs = ((shown.before, shown.after) for shown in ticked)
        if count := sum(before.count - after.count for before, after in pairs if before and after):
            notices.append(_BLANKED.about(count=count))
        if strays := [shown for shown in ticked if shown.column.stray.any()]:
            count = sum(int(shown.column.stray.sum()) for shown in strays)
            names = first_few([excerpt(shown.plan.name) for shown in strays])
            notices.append(_STRAYS.about(count=count, columns=names))
        doubts = [m for own in ticked for m in own.notices if m.option in ("missing", "keep_codes")]
        notices += doubts[:_DOUBTS_LISTED]
        if len(doubts) > _DOUBTS_LISTED:
            notices.append(_MORE_DOUBTS.about(count=len(doubts) - _DOUBTS_LISTED))
        return notices

    def changed_since(self, earlier: "Preview") -> list[int]:
        positions = self.columns.keys() | earlier.columns.keys()
        return [p for p in positions if self.columns.get(p) is not earlier.columns.get(p)]

    def output(self, table: Table, position: int, *, scaled: bool) -> OutputColumn:
        plain = OutputColumn(
            self.plan[position].name,
            table.columns[position],
            typed_source=table.source.dialect is None,
        )
        if scaled and (shown := self.columns.get(position)):
            return replace(plain, column=shown.column, recipe=shown.recipe)
        return plain

    def recipe(self, table: Table) -> Recipe:
        """Give the numbers for every ticked column, or refuse with the first that has none."""
        ticked = (self.columns[position] for position in self.plan.ticked)
        return recipe_from(table, (Outcome(own.recipe, own.notices) for own in ticked))


def preview_of(
    table: Table, plan: Plan, earlier: Preview | None = None, progress: Progress = unwatched
) -> Preview:
    """Work out the whole plan, reusing all that an earlier preview of this table has right."""
    preview = _outlined(table, plan, earlier or Preview())
    total = len(preview.pending)
    while preview.pending:
        progress(1 - len(preview.pending) / total)
        preview = next_preview(table, plan, preview)
    return preview


def next_preview(table: Table, plan: Plan, earlier: Preview, first: int = 0) -> Preview:
    """Work out the column `first`, with as many others as take no noticeable time."""
    preview = _outlined(table, plan, earlier)
    waiting = sorted(preview.pending, key=lambda position: position != first)
    block = next(blocks(waiting, table.height + _ROWS_LIKE_A_COLUMN), ())
    shown = {position: _described(preview.columns[position]) for position in block}
    lessons = {
        position: own.lesson or Lesson.of(own.column, preview.training)
        for position, own in shown.items()
        if own.plan.ticked
    }
    for position, outcome in learn_columns(lessons, plan).items():
        lesson = replace(lessons[position], known=() if plan.use else outcome.links)
        shown[position] = _completed(shown[position], lesson, outcome, plan)
    pending = tuple(waiting[len(block) :])
    return replace(preview, columns={**preview.columns, **shown}, pending=pending)


def _outlined(table: Table, plan: Plan, earlier: Preview) -> Preview:
    """Keep what the plan has not changed, and mark the other columns as pending."""
    if plan is earlier.plan:
        return earlier
    split, training = plan.active_split, earlier.training
    has_same_rows = split == earlier.plan.active_split
    if not has_same_rows:
        training = training_rows(table, split) if split else None
    columns = {}
    for position in plan.scalable:
        own, old = plan[position], earlier.columns.get(position)
        if old and has_same_rows and (old.plan is own or old.plan == own):
            columns[position] = old
        elif old and old.plan.missing_codes == own.missing_codes:
            lesson = old.lesson if has_same_rows else None
            columns[position] = ColumnPreview(own, old.column, old.before, lesson)
        else:
            stop_if_cancelled()
            columns[position] = ColumnPreview(
                own, table.columns[position].without(own.missing_codes)
            )
    pending = tuple(position for position, own in columns.items() if own.is_pending)
    return Preview(plan, columns, training, pending)


def _described(bare: ColumnPreview) -> ColumnPreview:
    column, before = bare.column, bare.before
    if before is None and column.count:
        before = Summary.of(column.ordered, len(column.values))
    return ColumnPreview(bare.plan, column, before, bare.lesson, is_pending=False)


def _completed(bare: ColumnPreview, lesson: Lesson, outcome: Outcome, plan: Plan) -> ColumnPreview:
    recipe, ordered = outcome.recipe, bare.column.ordered
    shown = replace(
        bare, lesson=lesson, recipe=recipe, notices=outcome.notices, links=outcome.links
    )
    if recipe is None:
        return shown
    if (results := outcome.results) is None:
        results = recipe.apply(ordered)
        results = results[~np.isnan(results)]
    keeps_shape = len(results) == len(ordered) and recipe.keeps_shape_of(ordered)
    ranges = None
    if bare.plan.stored or plan.active_split:
        raw, scaled = recipe.learned_range, recipe.scale(recipe.learned_range)
        ranges = (scaled, raw) if recipe.backwards else (raw, scaled)
    after = Summary.of(results, len(bare.column.values)) if len(results) else None
    return replace(
        shown, after=after, reshaped=None if keeps_shape else results, learned_ranges=ranges
    )
