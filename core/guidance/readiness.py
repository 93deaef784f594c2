"""What in the export would still stop a model, and the change that clears each away."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.base.messages import Message, excerpt, note, phrase, truncated_list
from core.base.progress import stop_if_cancelled
from core.guidance.labels import (
    COMMONEST,
    Content,
    content_of,
    is_encoded,
    with_labels_as_inputs,
    with_only,
)
from core.pipeline.scaling import Scaling
from core.plan.adding import index_for
from core.plan.edits import added, merged
from core.plan.fact_edits import with_kinds
from core.plan.plan import Plan
from core.plan.rules import FIRST, OrderedSplit
from core.plan.step import Step
from core.table.column import MOST_STRAY_WORDS
from core.table.kinds import Kind
from core.table.roles import Role
from core.table.table import Table

_MEDIAN = Step.read("fill:how=median")
_NAMED, _LONGEST_NAME = 6, 24


@dataclass(frozen=True)
class Fix:
    label: Message
    effect: Message
    change: Callable[[Table, Plan, Sequence[int]], Plan]


@dataclass(frozen=True)
class Cause:
    wording: Message
    fix: Fix | None = None  # without one, only the user can tell what is right
    stops_a_model: bool = True


@dataclass(frozen=True)
class Problem:
    cause: Cause
    positions: tuple[int, ...]
    message: Message

    def fixed(self, table: Table, plan: Plan) -> Plan:
        assert self.cause.fix
        return self.cause.fix.change(table, plan, self.positions)


def _dropped(table: Table, plan: Plan, positions: Sequence[int]) -> Plan:
    return with_kinds(plan, table, dict.fromkeys(positions, Kind.DROPPED))


def _filled(_: Table, plan: Plan, positions: Sequence[int]) -> Plan:
    """A column that was not ticked gets no step but the fill."""
    fills = {p: COMMONEST if plan[p].role is Role.FLAG else _MEDIAN for p in positions}
    if ticked := [position for position in positions if plan[position].ticked]:
        plan = added(plan, _MEDIAN, ticked, index_for(plan, _MEDIAN, ticked))
    plan = with_only(plan, {p: (fill,) for p, fill in fills.items() if not plan[p].ticked})
    return plan.with_steps(merged(plan.steps))


def _with_text_as_missing(table: Table, plan: Plan, positions: Sequence[int]) -> Plan:
    columns = {p: plan.numbers(table, p) for p in positions}
    codes = {p: (*plan[p].missing_codes, *c.stray_words(c.unparsed)) for p, c in columns.items()}
    plan = plan.with_missing(table, codes)
    # An unticked column goes out as it came in, with its codes.
    return _filled(table, plan, [position for position in positions if not plan[position].ticked])


def _as_numbers(_: Table, plan: Plan, positions: Sequence[int]) -> Plan:
    """Inputs get the steps of the others, and the target none."""
    return with_only(plan, {p: () for p in positions if p == plan.target}).with_ticks(positions)


def _without_unanswered(table: Table, plan: Plan, positions: Sequence[int]) -> Plan:
    column = plan.numbers(table, positions[0])
    rows = np.flatnonzero(np.isnan(column.values) & ~column.unparsed)
    return replace(plan, omitted=plan.omitted.union(rows.tolist()))


_DROP = Fix(phrase("Drop"), phrase("Leave them out of the export."), _dropped)
_LABELS = Cause(
    note("Labels: {columns}"),
    Fix(
        phrase("Encode"),
        phrase("Fill their blanks with the commonest label, and make a 0/1 column for each label."),
        with_labels_as_inputs,
    ),
)
_NOISE = Cause(note("IDs and free text: {columns}"), _DROP)
_EMPTY = Cause(note("Empty: {columns}"), _DROP)
_DATES = Cause(note("Dates: {columns}"), _DROP)
_STRAYS = Cause(
    note("Text among numbers: {columns}"),
    Fix(
        phrase("Treat as missing"),
        phrase("Count those cells as blanks, which are filled. If they are slips, correct them."),
        _with_text_as_missing,
    ),
)
_SPELLED = Cause(
    note("Numbers written as text: {columns}"),
    Fix(
        phrase("Convert"),
        phrase("Tick them, so that cells such as 8:15 or 12 kg go out as numbers."),
        _as_numbers,
    ),
)
_BLANKS = Cause(
    note("Blanks: {columns}"),
    Fix(
        phrase("Fill"),
        phrase("Fill them with the column's median, or with the commonest of 0 and 1."),
        _filled,
    ),
)
_MANY_STRAYS = Cause(note("Much text among numbers: {columns}"), _DROP)
_FAILED = Cause(note("No result: {columns}"))
_STILL_BLANK = Cause(note("Blanks that no fill reaches: {columns}"))
_NO_ANSWERS = Cause(
    note("Rows without {columns}"),
    Fix(
        phrase("Leave out"),
        phrase("Leave these rows out of the export, as filling them would invent answers."),
        _without_unanswered,
    ),
)
_TEXT_ANSWERS = Cause(note("Text among the numbers of {columns}. Correct it."))
_NO_INPUTS = Cause(note("No column is ticked. Tick those that the model is to learn from."))
_ORDER = (
    *(_LABELS, _NOISE, _EMPTY, _DATES, _SPELLED, _MANY_STRAYS, _STRAYS, _BLANKS),
    *(_FAILED, _STILL_BLANK, _TEXT_ANSWERS, _NO_ANSWERS),
)


def unscaled_times(plan: Plan, target: int | None) -> list[Problem]:
    """Name years and the like, which would dwarf the scaled inputs, and offer those ones' steps."""
    excluded = {target, plan.rows.time, *plan.dropped, *plan.grouping}
    times = [
        p
        for p in plan.time_columns
        if p not in excluded
        and plan[p].can_be_scaled
        and not (plan[p].ticked and (plan.scalers(p) or is_encoded(plan, p)))
    ]
    peer = next((p for p in plan.ticked if p != target and plan.scalers(p)), None)
    if not times or peer is None:
        return []

    def scaled(table: Table, plan: Plan, positions: Sequence[int]) -> Plan:
        chain, rows = (_MEDIAN, *plan.scalers(peer)[-1:]), plan.rows
        needs_order = (
            isinstance(rows.split, OrderedSplit)
            or rows.reference == FIRST
            or any(step.follows_time for step in plan.active_steps.values())
        )
        if not needs_order:  # as numbers, they would no longer put the rows in order
            plan = with_kinds(plan, table, dict.fromkeys(positions, Kind.NUMBER))
        plan = with_only(plan, dict.fromkeys(positions, chain))
        return plan.with_steps(merged(plan.steps))

    effect = phrase("Fill and scale them like the other inputs, which they would otherwise dwarf.")
    fix = Fix(phrase("Scale them"), effect, scaled)
    cause = Cause(note("Not scaled: {columns}"), fix, stops_a_model=False)
    return [_problem(plan, cause, times)]


def _problem(plan: Plan, cause: Cause, positions: Sequence[int]) -> Problem:
    names = [excerpt(plan[p].name, _LONGEST_NAME) for p in positions[: _NAMED + 1]]
    message = cause.wording.with_values(columns=truncated_list(names, _NAMED))
    return Problem(cause, tuple(positions), message)


def problems_in(scaling: Scaling, target: int | None) -> list[Problem]:
    """Look at every column that goes out. The target is spared even before it is marked."""
    found, plan = defaultdict[Cause, list[int]](list), scaling.plan
    for position, cause in _causes(scaling, target):
        found[cause].append(position)
    problems = [_problem(plan, cause, found[cause]) for cause in _ORDER if cause in found]
    if not (problems or set(plan.results) - {target}):
        return [Problem(_NO_INPUTS, (plan.default_column,), _NO_INPUTS.wording)]
    return problems


def _causes(scaling: Scaling, target: int | None) -> Iterator[tuple[int, Cause]]:
    table, plan, kept = scaling.table, scaling.plan, scaling.rows.kept
    height = table.height if kept is None else int(kept.sum())
    failed, is_settled = set(scaling.failed), np.zeros(len(plan.columns), bool)
    is_settled[list(plan.dropped)] = True
    for block in scaling.ticked_blocks:  # a block at a time, as there may be 60,000 columns
        stop_if_cancelled()
        is_whole = block.makes_columns or block.result_counts == height
        is_settled[list(block.positions)] = block.node.dropped | is_whole
    is_settled[[*failed, *(p for p in plan.ticked if not plan[p].can_be_scaled)]] = False
    for position in np.flatnonzero(~is_settled).tolist():
        stop_if_cancelled()
        if position in failed:
            yield position, _FAILED
        elif cause := _cause_of(scaling, position, is_target=position == target):
            yield position, cause


def _cause_of(scaling: Scaling, position: int, *, is_target: bool) -> Cause | None:
    """Judge a column that is not ticked, holds text, or lacks some results."""
    table, plan, facts = scaling.table, scaling.plan, scaling.plan[position]
    result = scaling.columns[position] if facts.ticked else None
    if result and (result.block.makes_columns or result.is_dropped):
        return None
    if facts.score:
        return _STILL_BLANK
    if is_target and position != plan.target:
        return None
    content = None if is_target else content_of(table, plan, position)
    if content is Content.NOISE:
        return _EMPTY if facts.role.is_empty else _NOISE
    if content in (Content.LABELS, Content.DATES):
        return _LABELS if content is Content.LABELS else _DATES
    kept, column = scaling.rows.kept, plan.numbers(table, position)
    is_spelled = column.read_as or column.in_percent or facts.words
    if is_spelled and not facts.ticked and plan.can_tick(position):
        return _SPELLED
    lacks = np.isnan(result.results() if result else column.values)
    lacks &= True if kept is None else kept
    has_text = (lacks & column.unparsed).any()
    if is_target:
        if has_text and facts.can_be_scaled:
            return _TEXT_ANSWERS
        if (lacks & ~column.unparsed & np.isnan(column.values)).any():
            return _NO_ANSWERS
        return _STILL_BLANK if (lacks & ~column.unparsed).any() else None
    if has_text:
        if column.can_be_codes(words := column.stray_words(column.unparsed)):
            return _STRAYS
        return _MANY_STRAYS if len(words) > MOST_STRAY_WORDS else _TEXT_ANSWERS
    if not lacks.any():
        return None
    is_barred = position == plan.rows.weight or not (facts.ticked or plan.can_tick(position))
    is_filled = result and (result.lost_count or _has_a_learned_fill(plan, position))
    return _STILL_BLANK if is_barred or is_filled else _BLANKS


def _has_a_learned_fill(plan: Plan, position: int) -> bool:
    return any(s.method is _MEDIAN.method and not s.follows_time for s in plan.chain(position))
