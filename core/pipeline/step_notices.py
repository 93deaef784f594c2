"""What there is to say of a step as a whole, and of no one column."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from core.base import limits
from core.base.arrays import Floats, Indices, Mask
from core.base.messages import (
    Joined,
    Message,
    Refusal,
    error,
    excerpt,
    listed,
    note,
    truncated_list,
    warning,
)
from core.pipeline.layout import BlockLayout, BlockNodes
from core.pipeline.nodes import RowStepNode, StepNode
from core.pipeline.picking import RowPicker
from core.pipeline.rows import StepRows
from core.pipeline.sources import LabelColumn
from core.pipeline.stacked_indicators import on_stacked_indicators
from core.pipeline.z_prime import LOWEST_GOOD, z_primes
from core.plan.jobs import job_of
from core.plan.plan import Plan
from core.plan.rules import RandomSplit, rules_of
from core.plan.step import merged_labels
from core.plan.well_roles import WellRole, steps_for
from core.steps import Family
from core.table.labels import indices_among

_NAMES_LISTED = 5
_FILLED = note(("1 cell is {filled}, in {columns}.", "{count:,} cells are {filled}, in {columns}."))
_MOSTLY_BLANK = warning(
    "In {columns}, most cells are blank, so most values will be guesses. "
    "Untick such a column, unless you mean that."
)
_NO_BLANK = note("There is no blank to fill.")
_UNFILLED = warning(
    "Some blanks stay in {columns}, where there is no number to learn the fill from. Fill them "
    "with a typed number, or change the rules for rows."
)
_NO_NEIGHBOURS = note(
    "Some blanks stay in {columns}, at the ends of a series or past the limit, where there is "
    "nothing to fill them from."
)
_WEIGHTED = note(
    "The mean and SD are weighted by {column}, as in SPSS: N is the sum of the weights."
)
_UNWEIGHTED = note("{method} is unweighted: it takes no account of the weights in {column}.")
_FILLED_CONTROLS = warning(
    "In {columns}, filled cells are among the reference or baseline rows, so they shift all the "
    "results. Leave those rows out, or keep the blanks."
)
_SHUFFLED = warning(
    "{method} needs each row's neighbours in time, but the split is random. A training row cannot "
    "use a test row, so results are lost. Split in time order instead."
).with_option("rows")
_LATE_START = warning(
    "The series start on different days, from {earliest} to {day}, so their levels cannot be "
    "compared. The last to start is {series}."
).with_option("rows")
_ENDED = warning("{starts} From then on, there is no number in {columns}.").with_option("rows")
_ONE_COLUMN = warning("A row of one column has nothing to be normalised across. Tick the others.")
_LOG_TWICE = warning(
    "Centred log-ratios are logarithms already. Remove the logarithm from the columns' steps."
)
_COLUMNS_DROPPED = note(
    ("1 column is dropped: {columns}.", "{count:,} columns are dropped: {columns}.")
).with_kind("dropped")
_NOT_MET = warning("These labels are to count as others, but no row has them: {labels}.")
_FEATURES_DROPPED = note(
    ("1 feature is dropped: {columns}.", "{count:,} features are dropped: {columns}.")
).with_kind("dropped")
_TOO_WIDE = error(
    "With a column for each label, the result would have {width:,} columns, and ScaleLab takes up "
    "to {limit:,}. Encode fewer columns, or only those with few labels."
)
_SCORES_DROPPED = warning("These scores of the recipe lack a column, and are left out: {scores}.")
_OWN_REFERENCE = warning(
    (
        "This table has 1 reference or baseline row of its own, but gets the recipe's stored "
        "numbers. To compare with its own, learn again.",
        "This table has {count:,} reference or baseline rows of its own, but gets the recipe's "
        "stored numbers. To compare with its own, learn again.",
    )
).with_option("relearn")
_BLANKED = warning(
    (
        "{other} is blank in row {rows}, so that row becomes blank in {columns}.",
        "{other} is blank in {count:,} rows ({rows}), so they become blank in {columns}.",
    )
)
_POOR_PLATES = warning(
    (
        "In {columns}, Z′ is under 0.5 on 1 plate: {plates}. Its controls and blanks scatter too "
        "much for the distance between them. Check those wells.",
        "In {columns}, Z′ is under 0.5 on {count:,} plates: {plates}. Their controls and blanks "
        "scatter too much for the distance between them. Check those wells.",
    )
)
_POOR_ASSAY = warning(
    "In {columns}, Z′ is under 0.5. The controls and blanks scatter too much for the distance "
    "between them. Check those wells."
)


def notices_on_steps(layout: BlockLayout) -> Iterator[Message]:
    # Away from its step, the lack of blanks would seem to be the whole table's.
    plan, said = layout.plan, [*layout.sets.notices, _NO_BLANK]
    for notice in (
        notice for index in plan.active_steps for notice in notices_on_step(layout, index)
    ):
        if notice not in said:  # several steps may have the same groups
            said.append(notice)
            yield notice
    if (use := plan.use) and not use.backwards:
        kept = {score.position for score in use.scores.values()}
        if dropped := [excerpt(s.name) for s in use.recipe.scores if s.position not in kept]:
            yield _SCORES_DROPPED.with_values(scores=truncated_list(dropped))
        yield from own_reference_notices(layout)


def notices_on_step(layout: BlockLayout, index: int) -> Iterator[Message]:
    """This fits all the step's columns, if they are not yet."""
    if (rows := layout.step_rows.get(index)) is None or layout.plan.backwards:
        return
    plan, method, nodes = layout.plan, layout.plan.steps[index].step.method, layout.nodes_of(index)
    yield from (*rows.grouping.notices, *rows.notices)
    if (weight := plan.active_rows.weight) is not None and plan.steps[index].step.is_learning:
        wording = _WEIGHTED if method.takes_weights else _UNWEIGHTED
        yield wording.with_values(column=excerpt(plan[weight].name), method=method.label)
    if plan.steps[index].step.follows_time and isinstance(plan.active_rows.split, RandomSplit):
        yield _SHUFFLED.with_values(method=method.label)
    if method.is_scaler and rows.obstacle is None:
        yield from on_stacked_indicators(layout, index)
    if rows.selection.only_first and not plan.use:
        yield from _on_late_starts(layout, index, nodes)
    if method.makes_columns:
        yield from _on_spellings(layout, index, nodes)
    if method.makes_columns and (too_wide := width_error(layout)):
        yield too_wide
    if method.family is Family.FILL:
        yield from _on_a_fill(layout, index, nodes)
    elif method.family is Family.DROP or method.makes_columns:
        if len(dropped := _among(nodes, [node.bound.fit.output_widths == 0 for _, node in nodes])):
            wording = _FEATURES_DROPPED if layout.table.source.transposed else _COLUMNS_DROPPED
            yield wording.with_values(count=len(dropped), columns=_named(plan, dropped, 12))
    elif method.works_across_columns:
        later = (step for i, step in plan.active_steps.items() if i > index)
        count = sum(int((~node.dropped).sum()) for _, node in nodes)
        if count == 1 and not plan.steps[index].step.operands:
            yield _ONE_COLUMN
        elif method.id == "rows-clr" and any(step.method.id in ("log", "glog") for step in later):
            yield _LOG_TWICE
    elif plan.steps[index].step.operands:
        yield from _on_blanked_rows(layout, index, nodes)
    elif method.id == "ratio" and not plan.use:
        yield from _on_poor_plates(layout, index, nodes)


def width_error(layout: BlockLayout) -> Message | None:
    """Give the error if encoding would make more columns than a table may have."""
    plan, limit = layout.plan, limits.MAX_COLUMNS
    if plan.backwards or not plan.encoded or layout.output_width <= limit:
        return None
    return _TOO_WIDE.with_values(width=layout.output_width, limit=limit)


def filled_count(layout: BlockLayout, index: int) -> int:
    return sum(int(_filled_by(node).sum()) for _, node in layout.nodes_of(index))


def own_reference_notices(layout: BlockLayout) -> list[Message]:
    """Warn where stored numbers would stand in for this table's controls or blank wells."""
    use = layout.plan.use
    assert use
    rows, picker = use.recipe.rows, RowPicker(layout.table, layout.plan)
    own = np.zeros(layout.table.height, bool)
    for step in () if use.backwards else (saved.step for saved in use.recipe.steps):
        rules = rules_of(rows.reference_of(step))
        # A test file's own rows must teach nothing, unless they are the controls of its own groups.
        if not rules or (rows.split and not rows.groups_of(step)):
            continue
        try:
            moved = [rule.remapped(use.inputs.__getitem__) for rule in rules]
            own |= np.asarray(picker.by_all(moved, None))
        except (Refusal, KeyError):  # it has no such rows, or not even their column
            continue
    return [_OWN_REFERENCE.with_values(count=int(own.sum()))] if own.any() else []


def _on_a_fill(layout: BlockLayout, index: int, nodes: BlockNodes) -> Iterator[Message]:
    plan, count, marks = layout.plan, 0, list[Mask]()
    later = (rows for i, rows in layout.step_rows.items() if i > index and rows.has_reference)
    references = [rows.selection for rows in later]
    for _, node in nodes:
        filled, values = _filled_by(node), node.block().values
        if not (filled.any() or node.block().blank.any()):
            marks.append(np.zeros((4, len(filled)), bool))
            continue
        count += int(filled.sum())
        controls = np.zeros(len(filled), bool)
        for line in np.flatnonzero(filled.any(axis=1)).tolist() if references else ():
            controls[line] = any(
                filled[line, rows.members(values[line])].any() for rows in references
            )
        guessed = filled & node.parent.block().blank
        is_sparse = 2 * guessed.sum(axis=1) > (~np.isnan(values)).sum(axis=1)
        marks.append(
            np.array([filled.any(axis=1), node.block().blank.any(axis=1), controls, is_sparse])
        )
    filled_in, unfilled, in_controls, sparse = (
        _among(nodes, list(flags)) for flags in zip(*marks, strict=True)
    )
    done = _FILLED.with_values(count=count, filled=plan.steps[index].step.formula())
    for wording, positions in (
        (_MOSTLY_BLANK, sparse[:0] if plan.use else sparse),
        (done, filled_in),
        (_NO_NEIGHBOURS if plan.steps[index].step.follows_time else _UNFILLED, unfilled),
        (_FILLED_CONTROLS, in_controls),
    ):
        if len(positions):
            yield wording.with_values(columns=_named(plan, positions))
    if not len(filled_in) and not len(unfilled):
        yield _NO_BLANK


def _on_late_starts(layout: BlockLayout, index: int, nodes: BlockNodes) -> Iterator[Message]:
    """Outside a time series, groups such as patients are meant to have their own start."""
    rows, job = layout.step_rows[index], job_of(layout.plan)
    times, selection = rows.timeline.times if rows.timeline else None, rows.selection
    if times is None or times.seconds is None or times.swapped:
        return
    if rows.groups and not (job and job.starts_from_first_row):
        return
    tops = selection.order[(np.cumsum(selection.sizes) - selection.sizes)[selection.sizes > 0]]
    lines = [values for _, node in nodes for values in node.parent.block().values]
    starts = [selection.members(v) if np.isnan(v[tops]).any() else tops for v in lines]
    firsts = np.concatenate([tops[:0], *starts])
    seconds = times.seconds[firsts]
    days = np.unique(seconds[~np.isnan(seconds)].astype("datetime64[s]").astype("datetime64[D]"))
    if len(days) < 2:
        return
    positions, last = np.concatenate([b.position_array for b, _ in nodes]), np.nanargmax(seconds)
    series = [_named(layout.plan, np.repeat(positions, list(map(len, starts)))[[last]])]
    if rows.groups:
        series.append(rows.groups.listing(rows.groups.codes[firsts[[last]]]))
    day = str(days[-1])
    going = _count_series(rows, lines, times.seconds >= days[-1].astype("M8[s]").astype(float))
    notice = _LATE_START.with_values(earliest=str(days[0]), day=day, series=listed(series))
    if len(ended := np.sort(positions[going == 0])):
        notice = _ENDED.with_values(starts=notice, columns=_named(layout.plan, ended), day=day)
    notice = notice.with_values(ended=tuple(ended.tolist()))
    has_ended_group = ((going > 0) & (going < list(map(len, starts)))).any()  # which has no tick
    is_shared = layout.plan.steps[index].step.reference is None
    yield notice.with_kind("late_start") if is_shared and not has_ended_group else notice


def _count_series(rows: StepRows, lines: list[Floats], is_due: Mask) -> Indices:
    """For each column, count the series that have a number in those rows."""
    due = rows.selection.order[is_due[rows.selection.order]]
    codes = rows.groups.codes[due] if rows.groups else np.zeros(len(due), np.intp)
    return np.array([np.count_nonzero(np.bincount(codes[~np.isnan(v[due])])) for v in lines])


def _on_spellings(layout: BlockLayout, index: int, nodes: BlockNodes) -> Iterator[Message]:
    labels = {
        block.positions[0]: block.source.columns.as_written
        for block, _ in nodes
        if isinstance(block.source.columns, LabelColumn)
    }
    yield from RowPicker(layout.table, layout.plan, layout.sets.kept, labels).on_spellings()
    absent = [label for label, _ in merged_labels([layout.plan.steps[index].step])]
    for own in labels.values():
        is_met = np.isin(range(len(absent)), indices_among(own.spellings, absent, own.details))
        absent = list(compress(absent, ~is_met))
    if absent and not layout.plan.use:
        yield _NOT_MET.with_values(labels=truncated_list(list(map(excerpt, absent))))


def _on_blanked_rows(layout: BlockLayout, index: int, nodes: BlockNodes) -> Iterator[Message]:
    if not nodes or nodes[0][1].bound.blanked_rows is None:
        return
    plan, blanked = layout.plan, [n.block().blank & ~n.parent.block().blank for _, n in nodes]
    if len(rows := np.flatnonzero(np.any([cells.any(axis=0) for cells in blanked], axis=0))):
        yield _BLANKED.with_values(
            count=len(rows),
            rows=truncated_list(list(map(layout.table.columns[0].row_name, rows[:6]))),
            other=_named(plan, np.array(list(plan.steps[index].step.operands.values()))),
            columns=_named(plan, _among(nodes, [cells.sum(axis=1) > 0 for cells in blanked])),
        )


def _on_poor_plates(layout: BlockLayout, index: int, nodes: BlockNodes) -> Iterator[Message]:
    """A ratio to some rows, after a baseline from others, is an assay with two kinds of control."""
    plan, controls = layout.plan, layout.step_rows[index]
    poor, marks = np.zeros(controls.selection.group_count, bool), list[Mask]()
    baselines = [i for i in steps_for(plan, WellRole.BLANK) if i < index]
    if controls.picked is None or not baselines:
        return
    for block, node in nodes:
        before = next((i for i in baselines if block.positions[0] in plan.steps[i].columns), None)
        blanks = None if before is None else layout.step_rows[before].picked
        is_low = np.zeros((node.width, len(poor)), bool)
        if blanks is not None:
            values = node.parent.block().values
            is_low = z_primes(values, controls.groups, blanks, controls.picked) < LOWEST_GOOD
        poor |= is_low.any(axis=0)
        marks.append(is_low.sum(axis=1) > 0)
    if poor.any():
        columns = _named(plan, _among(nodes, marks))
        if controls.groups:
            plates = controls.groups.listing(np.flatnonzero(poor))
            yield _POOR_PLATES.with_values(count=int(poor.sum()), plates=plates, columns=columns)
        else:
            yield _POOR_ASSAY.with_values(columns=columns)


def _filled_by(node: StepNode | RowStepNode) -> Mask:
    after, before = node.block(), node.parent.block().filled
    if after.filled is None:
        return np.zeros(after.values.shape, bool)
    return after.filled if before is None else after.filled & ~before


def _among(nodes: BlockNodes, marks: list[Mask]) -> Indices:
    pairs = zip(nodes, marks, strict=True)
    return np.sort(np.concatenate([block.position_array[flags] for (block, _), flags in pairs]))


def _named(plan: Plan, positions: Indices, limit: int = _NAMES_LISTED) -> Message | Joined:
    return truncated_list([excerpt(plan[p].name) for p in positions[: limit + 1].tolist()], limit)
