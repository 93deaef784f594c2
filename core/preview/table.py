"""What a plan would do to a table, worked out for the views."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from core.base.arrays import Indices, Mask
from core.base.cache import lazy, shared
from core.base.messages import Message, excerpt, note, truncated_list, warning
from core.base.pieces import columns_in_a_block
from core.base.progress import Progress, no_progress, stop_if_cancelled
from core.pipeline.consistency import Consistency
from core.pipeline.fitted_block import FittedBlock
from core.pipeline.output import encoded_columns
from core.pipeline.output_column import OutputColumn
from core.pipeline.rows import RowSets
from core.pipeline.scaling import Scaling
from core.pipeline.score_notices import notices_on_card
from core.pipeline.step_notices import notices_on_step
from core.plan.plan import Plan
from core.preview.column import ColumnPreview
from core.table.corrections import correction_notices
from core.table.table import Table

_ROWS_LIKE_A_COLUMN = 200  # even the shortest column takes some time
_NO_PLAN, _NO_ROWS = Plan(), RowSets()
_MOST_CARRIED = 1000  # columns, from one preview to the next
_ON_SHOW = 30  # columns, about
_WIDE_AT_ONCE = 4  # blocks, except in a drag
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


class ColumnPreviews(Mapping[int, ColumnPreview]):
    """For each column of numbers, each ticked one and each score. Asking for one is always quick.

    A long column is worked out ahead, and is pending until then. A short one waits only for the
    fit of its block, and gets its figures when they are first asked for.
    """

    def __init__(
        self, scaling: Scaling, ready: dict[int, ColumnPreview], pending: frozenset[int]
    ) -> None:
        self._scaling, self.computed, self._pending = scaling, ready, pending

    def __len__(self) -> int:
        return len(self._scaling.columns)

    def __iter__(self) -> Iterator[int]:
        return iter(self._scaling.columns)

    def __contains__(self, position: object) -> bool:
        return position in self._scaling.columns

    def __getitem__(self, position: int) -> ColumnPreview:
        if position not in self.computed:
            scaling = self._scaling
            if position not in self._pending:
                self.computed[position] = shared(ColumnPreview.of, scaling.columns[position])
            elif position < scaling.plan.width:
                self.computed[position] = ColumnPreview(
                    scaling.plan[position], scaling.table.columns[position]
                )
            else:
                blank = scaling.plan.numbers(scaling.table, position)
                self.computed[position] = ColumnPreview(scaling.plan[position], blank)
        return self.computed[position]


@dataclass(frozen=True, eq=False)
class Preview:
    scaling: Scaling | None = None  # None without a table
    columns: Mapping[int, ColumnPreview] = field(default_factory=dict)
    waiting: tuple[FittedBlock, ...] = ()  # the blocks that are not worked out yet
    consistency: Mapping[int, Consistency] = field(default_factory=dict)  # of the scores
    on_steps: Mapping[int, tuple[Message, ...]] = field(default_factory=dict)  # once none waits
    on_scores: Mapping[int, tuple[Message, ...]] = field(default_factory=dict)  # likewise

    @property
    def plan(self) -> Plan:
        return self.scaling.plan if self.scaling else _NO_PLAN

    @property
    def rows(self) -> RowSets:
        return self.scaling.rows if self.scaling else _NO_ROWS

    @lazy
    def pending(self) -> frozenset[int]:
        """The columns that are not worked out yet."""
        return _positions(self.waiting)

    @property
    def computed(self) -> Mapping[int, ColumnPreview]:
        """Those of its columns that have been worked out or asked for."""
        return self.columns.computed if isinstance(self.columns, ColumnPreviews) else self.columns

    @lazy
    def dropped(self) -> Mask:
        """For each position, whether a step is known to drop it."""
        dropped = np.zeros(len(self.plan.columns), bool)
        for block in self._finished:
            if block.node.dropped.any():
                dropped[block.position_array] = block.node.dropped
        return dropped

    @lazy
    def result_widths(self) -> Indices:
        """For each position, how many columns of results it has, or is expected to get."""
        widths = (self.plan.has_results & ~self.dropped).astype(np.intp)
        for block in self._finished:
            assert self.scaling
            if block.is_ticked:
                widths[self.scaling.failed_in(block)] = 0
            for position in block.positions if block.makes_columns else ():
                widths[position] = len(self.columns[position].encoded_names)
        return widths

    @lazy
    def _finished(self) -> frozenset[FittedBlock]:
        return frozenset(self.scaling.layout.blocks if self.scaling else ()) - set(self.waiting)

    @lazy
    def notice_candidates(self) -> tuple[list[int], list[int]]:
        """The columns in use that may have notices: in narrow blocks, and in wide ones.

        Only the first have theirs worked out already.
        """
        assert self.scaling
        narrow, wide = list[int](), list[int]()
        for block in self._finished:
            own = wide if block.is_wide else narrow
            if block.is_ticked:
                own += (
                    self.scaling.notice_candidates_in(block) if block.is_wide else block.positions
                )
            else:
                own += self.plan.numeric_inputs.intersection(block.positions)
        return sorted(narrow), sorted(wide)

    def encoded_names(self, position: int) -> list[str]:
        """Name the columns that one becomes, without working out any that stays one."""
        is_encoded = self.scaling and self.scaling.layout.locate(position)[0].makes_columns
        return self.columns[position].encoded_names if is_encoded else []

    def each(self, positions: Iterable[int]) -> Iterator[tuple[int, ColumnPreview]]:
        """Give many columns to a background job, which can be stopped between them."""
        for position in positions:
            stop_if_cancelled()
            yield position, self.columns[position]

    def accepted(self) -> Scaling:
        """Give the whole plan's numbers, or refuse with the first ticked column that has none."""
        assert self.scaling
        return self.scaling.accepted()

    def before_export(self, table: Table) -> list[Message]:
        """Say what an export leaves out, leaves unscaled, or may scale wrongly."""
        scaling = self.accepted()
        results = [scaling.columns[p] for p in scaling.notice_candidates if self.plan[p].ticked]
        cells = [(result.facts.name, result.unfilled) for result in results if result.has_results]
        notices = [*table.notices, *correction_notices(table), *self.rows.notices]
        notices += scaling.step_notices
        if count := sum(result.lost_count for result in results):
            notices.append(_BLANKED.with_values(count=count))
        if count := sum(column.user_missing_count for _, column in cells):
            notices.append(_CODED.with_values(count=count))
        if strays := [
            (name, int(column.unparsed.sum())) for name, column in cells if column.unparsed.any()
        ]:
            names = truncated_list([excerpt(name) for name, _ in strays])
            notices.append(
                _STRAYS.with_values(count=sum(count for _, count in strays), columns=names)
            )
        doubts = [
            notice
            for position in scaling.notice_candidates
            for notice in scaling.columns[position].notices
            if notice.option in ("missing", "keep_codes")
            or notice.kind in ("constant_groups", "unmet_labels", "slips")
            or not self.plan[position].ticked
        ]
        notices += doubts[:_DOUBTS_LISTED]
        if len(doubts) > _DOUBTS_LISTED:
            notices.append(_MORE_DOUBTS.with_values(count=len(doubts) - _DOUBTS_LISTED))
        return notices

    def changed_since(self, earlier: "Preview") -> frozenset[int]:
        """Give the columns whose numbers may differ, without looking at each."""
        return _positions(list(self._finished ^ earlier._finished))

    def output(self, position: int, *, scaled: bool, part: int = 0) -> OutputColumn:
        """Give a column as it would go out. `part` counts among the columns that it becomes."""
        assert self.scaling
        plain = OutputColumn.unscaled(self.scaling.table, self.plan, position)
        if not (scaled and position in self.columns and self.columns[position].has_results):
            return plain
        if made := encoded_columns(self.scaling, position):
            return made[part]
        return plain.scaled_by(self.scaling, position)


def preview_of(
    table: Table, plan: Plan, earlier: Preview | None = None, progress: Progress = no_progress
) -> Preview:
    """Work out the whole plan, reusing all that an earlier preview of this table has right."""
    preview = next_preview(table, plan, earlier or Preview())
    total = len(preview.waiting)
    while preview.waiting:
        progress(1 - len(preview.waiting) / total)
        preview = next_preview(table, plan, preview)
    return preview


def next_preview(
    table: Table, plan: Plan, earlier: Preview, first: int = 0, *, is_urgent: bool = False
) -> Preview:
    """Work out the column `first`, with as many others as take no noticeable time."""
    is_same = earlier.scaling and earlier.scaling.table is table and earlier.plan is plan
    if is_same and not earlier.waiting:
        return earlier
    scaling = earlier.scaling if earlier.scaling and is_same else Scaling.of(table, plan)
    # It is copied first, as a view may ask for another column meanwhile.
    made = dict(earlier.computed)
    if len(made) > _MOST_CARRIED:  # those of wide blocks are quick to make again when asked for
        made = {p: c for p, c in made.items() if not (c.result and c.result.block.is_wide)}
    made = {p: shown for p, shown in made.items() if p in scaling.columns}
    waiting = (
        list(earlier.waiting)
        if is_same
        else [b for b in scaling.layout.blocks if _waits(b, scaling, made)]
    )
    waiting.sort(key=lambda block: first not in block.positions)
    room = whole = columns_in_a_block(table.height + _ROWS_LIKE_A_COLUMN)
    ready, consistency = dict[int, ColumnPreview](), dict(earlier.consistency)
    while waiting and room > 0:
        stop_if_cancelled()
        block = waiting.pop(0)
        block.fit()
        _ = block.results  # here, so that the window need not
        is_cheap = block.is_wide and not is_urgent  # beside showing it
        room -= (
            min(len(block.positions), whole // _WIDE_AT_ONCE + 1)
            if is_cheap
            else len(block.positions)
        )
        for position in _likely_on_show(block, made) if block.is_wide else block.positions:
            ready[position] = ColumnPreview.of(
                scaling.columns[position], made.get(position)
            ).finished()
            if position in plan.scores:
                consistency[position] = Consistency.of(scaling, position, consistency.get(position))
    pending = _positions(waiting)
    for position, shown in made.items():
        if position in pending:
            ready[position] = shown.while_pending(plan[position])
        elif position not in ready and shown.result is scaling.columns[position]:
            ready[position] = shown
    on_steps = (
        {} if waiting else {i: tuple(notices_on_step(scaling.layout, i)) for i in plan.active_steps}
    )
    kept = {position: found for position, found in consistency.items() if position in plan.scores}
    on_scores = {
        position: notices_on_card(plan, scaling, position, found.sides)
        for position, found in ({} if waiting else kept).items()
    }
    columns = ColumnPreviews(scaling, ready, pending)
    preview = Preview(scaling, columns, tuple(waiting), kept, on_steps, on_scores)
    _ = preview.result_widths  # here, so that the window need not
    return preview


def _likely_on_show(block: FittedBlock, made: Mapping[int, ColumnPreview]) -> list[int]:
    """Give those of a wide block's columns that views have last asked for, or will at first."""
    asked = list(made)[-_ON_SHOW:] or range(_ON_SHOW)
    first, last = block.positions[0], block.positions[-1]
    return [p for p in asked if first <= p <= last and p in block.positions]


def _waits(block: FittedBlock, scaling: Scaling, made: Mapping[int, ColumnPreview]) -> bool:
    if block.is_wide:
        return not block.is_fitted
    results = (made[p].result if p in made else None for p in block.positions)
    if not all(result and result.block is block for result in results):
        return True
    return any(made[p].result is not scaling.columns[p] for p in block.positions)


def _positions(blocks: tuple[FittedBlock, ...] | list[FittedBlock]) -> frozenset[int]:
    return frozenset[int]().union(*(block.positions for block in blocks))
