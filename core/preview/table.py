"""What a plan would do to a table, worked out for the views."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from core.base.messages import Message, excerpt, first_few, note, warning
from core.base.pieces import blocks
from core.base.progress import Progress, stop_if_cancelled, unwatched
from core.preview.column import ColumnPreview
from core.pipeline.consistency import Consistency
from core.pipeline.scaling import Scaling, learn
from core.plan.plan import Plan
from core.pipeline.output import OutputColumn
from core.pipeline.column_notices import CONSTANT_GROUPS
from core.pipeline.rows import RowSets
from core.table.corrections import correction_notices
from core.table.table import Table

_ROWS_LIKE_A_COLUMN = 200  # even the shortest column takes some time
_NO_PLAN, _NO_ROWS = Plan(), RowSets()
_DOUBTS_LISTED = 4
_MORE_DOUBTS = warning("More such notices, which the list of columns marks: {count:,}.")
_BLANKED = warning(
    (
        "1 value has no result, and is written blank.",
        "{count:,} values have no result, and are written blank.",
    )
)
_CODED = note(
    (
        "1 number counts as missing, and is written blank.",
        "{count:,} numbers count as missing, and are written blank.",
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
    scaling: Scaling | None = None  # None without a table
    columns: Mapping[int, ColumnPreview] = field(default_factory=dict)  # the numeric ones
    pending: tuple[int, ...] = ()  # the columns that are not worked out yet
    consistency: Mapping[int, Consistency] = field(default_factory=dict)  # of the scores

    @property
    def plan(self) -> Plan:
        return self.scaling.plan if self.scaling else _NO_PLAN

    @property
    def rows(self) -> RowSets:
        return self.scaling.rows if self.scaling else _NO_ROWS

    def accepted(self) -> Scaling:
        """Give the whole plan's numbers, or refuse with the first ticked column that has none."""
        assert self.scaling
        return self.scaling.accepted()

    def before_export(self, table: Table) -> list[Message]:
        """Say what an export leaves out, leaves unscaled, or may scale wrongly."""
        scaling = self.accepted()
        ticked = [self.columns[position] for position in self.plan.results]
        notices = [*table.notices, *correction_notices(table), *self.rows.notices]
        notices += scaling.stage_notices
        if count := sum(shown.lost_count for shown in ticked):
            notices.append(_BLANKED.about(count=count))
        if count := sum(shown.column.coded_count for shown in ticked):
            notices.append(_CODED.about(count=count))
        if strays := [shown for shown in ticked if shown.column.stray.any()]:
            count = sum(int(shown.column.stray.sum()) for shown in strays)
            names = first_few([excerpt(shown.plan.name) for shown in strays])
            notices.append(_STRAYS.about(count=count, columns=names))
        doubts = [
            notice
            for position in scaling.used
            for notice in scaling.columns[position].notices
            if notice.option in ("missing", "keep_codes")
            or not self.plan[position].ticked
            or notice.template == CONSTANT_GROUPS.template
        ]
        notices += doubts[:_DOUBTS_LISTED]
        if len(doubts) > _DOUBTS_LISTED:
            notices.append(_MORE_DOUBTS.about(count=len(doubts) - _DOUBTS_LISTED))
        return notices

    def changed_since(self, earlier: "Preview") -> set[int]:
        return {position for position, _ in self.columns.items() ^ earlier.columns.items()}

    def output(self, position: int, *, scaled: bool) -> OutputColumn:
        assert self.scaling
        plain = OutputColumn.unscaled(self.scaling.table, self.plan, position)
        is_scaled = scaled and position in self.scaling.columns and self.columns[position].recipe
        return plain.scaled_by(self.scaling, position) if is_scaled else plain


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
    scaling = learn(table, plan, preview.scaling, only=block)
    shown = {p: ColumnPreview.of(scaling.columns[p], preview.columns[p]) for p in block}
    consistency = dict(preview.consistency)
    for position in set(block).intersection(plan.scores):
        consistency[position] = Consistency.of(scaling, position, consistency.get(position))
    return Preview(scaling, {**preview.columns, **shown}, tuple(waiting[len(block) :]), consistency)


def _outlined(table: Table, plan: Plan, earlier: Preview) -> Preview:
    """Keep what the plan has not changed, and mark the other columns as pending."""
    was = earlier.scaling.table if earlier.scaling else table
    if plan is earlier.plan and table is was:
        return earlier
    scaling, columns = learn(table, plan, earlier.scaling, only=()), {}
    corrected = table.corrected_since(was)
    for position in (*plan.scalable, *plan.scores):
        stop_if_cancelled()
        old = None if position in corrected else earlier.columns.get(position)
        outcome = scaling.columns.get(position)
        if old and outcome and old.outcome is outcome:
            columns[position] = old
        elif old and old.plan.missing_codes == plan[position].missing_codes:
            columns[position] = ColumnPreview(plan[position], old.column, old.before)
        else:
            columns[position] = ColumnPreview(
                plan[position],
                plan.numbers(table, position) if plan[position].score else table.columns[position],
            )
    pending = tuple(position for position, shown in columns.items() if shown.is_pending)
    kept = {p: found for p, found in earlier.consistency.items() if p in plan.scores}
    return Preview(scaling, columns, pending, kept)
