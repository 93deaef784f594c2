"""Gathering what a plan has learned into a recipe."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from core.base.progress import stop_if_cancelled
from core.pipeline.fitted_block import FittedBlock
from core.pipeline.layout import BlockLayout
from core.pipeline.sources import LabelColumn
from core.plan.plan import Plan
from core.plan.recipe_use import RecipeUse
from core.plan.rules import RowPlan, rules_of, withheld
from core.plan.step import Step, is_filter
from core.recipe.fitted_step import FittedStep
from core.recipe.recipe import ColumnRecipe, GroupLabels, Recipe, RecipeStep, Target
from core.recipe.seen import Seen
from core.recipe.source import SourceColumn, SourceShape
from core.table.kinds import Kind
from core.table.pandas_reading import pandas_reads_alike
from core.table.table import Table

_SMALL_GROUP = 10  # in a smaller one, the lowest and highest value are too large a part of the data
_MOST_CHECKED = 200  # columns. With more, their names make most of any code.


def recipe_of(layout: BlockLayout) -> Recipe:
    table, plan, use = layout.table, layout.plan, layout.plan.use
    absent = dict[int, SourceColumn]()
    if use:
        # A column that this table lacks is still needed to learn again. It gets a free place.
        places = dict(use.inputs)
        for free, source in enumerate(use.recipe.inputs, len(plan.columns)):
            if places.setdefault(source.position, free) == free:
                absent[free] = replace(source, position=free)
        rules, steps = (
            use.recipe.rows.remapped(places.__getitem__),
            _stored_steps(layout, use, places.__getitem__),
        )
        groups = {tuple(places[p] for p in by): labels for by, labels in use.recipe.groups.items()}
    else:
        rules, steps = replace(plan.rows, left_out=layout.sets.left_out), _learned_steps(layout)
        groups = _groups(layout)
    scores = plan.score_definitions.values()
    named = rules.positions.union(*(s.step.positions for s in steps), *(s.groups for s in scores))
    terms = {p for score in scores for p in score.positions} - set(plan.results)
    if plan.target is not None and plan.target < plan.width and plan[plan.target].missing_codes:
        terms |= {plan.target} - set(plan.results)  # so that the next file's codes go blank too
    identifiers = plan.identifiers(table, named - absent.keys())
    if use:  # its labels give people away, whatever this table's look like
        identifiers = {*identifiers, *(places[p] for p in use.recipe.identifiers & places.keys())}
    inputs = absent | {
        p: replace(_source(layout, p), identifies=p in identifiers)
        for p in (named | terms) - absent.keys()
    }
    unscaled, columns = _unscaled(table, plan), _columns(layout)
    return Recipe(
        tuple(columns[position] for position in plan.ticked),
        steps,
        replace(SourceShape.of(table), tidy=_is_tidy(table, plan, unscaled)),
        replace(rules, left_out=tuple(withheld(rule, identifiers) for rule in rules.left_out)),
        tuple(inputs[position] for position in sorted(inputs)),
        groups,
        tuple(columns[position] for position in plan.scores),
        _target(plan),
        plan.export,
        kinds={plan[p].name: kind for p in plan.customised if (kind := plan[p].chosen_kind)},
        unscaled=unscaled,
        job=plan.job,
    )


def _is_tidy(table: Table, plan: Plan, unscaled: tuple[int, ...]) -> bool:
    positions = (*plan.ticked, *unscaled)
    lacks_cells = table.source.columns_without_text or table.source.is_part
    if lacks_cells or table.corrections or table.source.plates or len(positions) > _MOST_CHECKED:
        return False
    return all(not plan[p].words and pandas_reads_alike(plan.numbers(table, p)) for p in positions)


def _unscaled(table: Table, plan: Plan) -> tuple[int, ...]:
    if (target := _target(plan)) is None:  # any of them could be what a model is to predict
        return ()
    unticked = (p for p in plan.numeric if not plan[p].ticked and plan[p].name != target.name)
    kinds = Kind.NUMBER, Kind.LABEL, Kind.TIME
    cells = ((p, table.columns[p]) for p in unticked if plan.kind_of(p) in kinds)
    return tuple(p for p, c in cells if not (c.read_as or c.in_percent or c.unparsed.any()))


def _learned_steps(layout: BlockLayout) -> tuple[RecipeStep, ...]:
    steps = []
    for index, nodes in layout.recipe_steps:
        rows = layout.step_rows[index]
        positions = np.concatenate([block.positions for block, _ in nodes])
        fit = FittedStep.joined([node.bound.fit for _, node in nodes]).take(np.argsort(positions))
        is_tiny = _learns_from_some(layout.plan.rows, fit.step) and any(
            np.isin(node.parent.extent(rows.selection).counts, (1, 2)).any() for _, node in nodes
        )
        without_spread = frozenset(
            position
            for block, node in nodes
            for remark, sets in node.bound.fit.remarks.items()
            if remark.kind == "no_spread"
            for position in np.asarray(block.positions)[sets.any(axis=1)].tolist()
        )
        steps.append(RecipeStep(tuple(np.sort(positions).tolist()), fit, is_tiny, without_spread))
    return tuple(steps)


def _learns_from_some(rules: RowPlan, step: Step) -> bool:
    """Whether its numbers describe a group, or the rows that a rule picks."""
    is_picked = bool(rules_of(rules.reference_of(step))) and not is_filter(step)
    return is_picked or bool(rules.groups_in_use(step))


def _stored_steps(
    layout: BlockLayout, use: RecipeUse, new_position: Callable[[int], int]
) -> tuple[RecipeStep, ...]:
    partners, steps = {**use.partners, **use.scores}, []
    for index in sorted(layout.step_rows):
        saved, positions = use.recipe.steps[index], layout.plan.columns_of(index).tolist()
        fit = saved.fit.take(np.array([saved.fit_indices[partners[p].position] for p in positions]))
        steps.append(
            replace(saved, columns=tuple(positions), fit=fit).with_step(
                saved.step.remapped(new_position)
            )
        )
    return tuple(steps)


def _groups(layout: BlockLayout) -> dict[tuple[int, ...], GroupLabels]:
    plan = layout.plan
    groups = {plan.rows.groups: layout.sets.groups}
    for index, rows in layout.step_rows.items():
        if by := plan.rows.groups_in_use(plan.steps[index].step):
            groups[by] = rows.groups
    return {by: found.spellings for by, found in groups.items() if found}


def _source(layout: BlockLayout, position: int) -> SourceColumn:
    facts, cells = layout.plan[position], layout.plan.numbers(layout.table, position)
    details = layout.label_details.get(position, facts.label_details)
    kinds = cells.in_percent, bool(cells.read_as)
    names = facts.name, facts.heading
    return SourceColumn(
        *names,
        position,
        cells.missing_codes,
        *kinds,
        details,
        words=facts.words,
        is_spelled=cells.has_durations_or_answers and not facts.words,
    )


def _columns(layout: BlockLayout) -> dict[int, ColumnRecipe]:
    """Give every ticked column and score. Those that are read alike differ only in four things."""
    plan, found, alike = layout.plan, {}, dict[object, dict[str, Any]]()
    readings = layout.table.columns.templates
    for block in (block for block in layout.blocks if block.is_ticked):
        stop_if_cancelled()
        is_plain = not (block.makes_columns or isinstance(block.source.columns, LabelColumn))
        for index, (position, seen) in enumerate(zip(block.positions, _seen(block), strict=True)):
            key: object = position
            if is_plain and position < plan.width and position not in layout.label_details:
                key = plan.columns.shared_indices.item(position), readings[position]
            if key not in alike:
                alike[key] = vars(_column(layout, block, index))
            own = dict[str, Any](name=plan.names[position], position=position, seen=seen)
            own["heading"] = plan.columns.heading(position)
            found[position] = ColumnRecipe(**alike[key] | own)
    return found


def _column(layout: BlockLayout, block: FittedBlock, index: int) -> ColumnRecipe:
    position, source = block.positions[index], block.source.columns
    column = ColumnRecipe(**vars(_source(layout, position)), score=layout.plan[position].score)
    if stored := block.stored(index):
        return replace(column, labels=stored.labels, identifies=stored.identifies)
    if isinstance(source, LabelColumn) or block.makes_columns:  # it keeps some of its cells
        identifiers = layout.plan.identifiers(layout.table, [position])
        column = replace(column, identifies=bool(identifiers))
    if isinstance(source, LabelColumn):
        needed = {place for step in block.chain(index).steps for place in step.fit.label_numbers}
        labels = tuple(
            label if place in needed else None for place, label in enumerate(source.labels)
        )
        return replace(column, labels=labels, label_details=source.details)
    return column


def _seen(block: FittedBlock) -> list[Seen]:
    indices, dropped = range(len(block.positions)), block.node.dropped.tolist()
    if block.use:
        return [stored.seen for stored in map(block.stored, indices) if stored]
    nothing = Seen.nothing(block.sets.selection(block.sets.groups).group_count)
    if isinstance(block.source.columns, LabelColumn) or all(dropped):
        return [nothing] * len(dropped)
    seen = block.seen
    is_small = (seen.counts > 0) & (seen.counts < _SMALL_GROUP)
    lows, highs = np.where(is_small, seen.ranges[:, :, None], [seen.lows, seen.highs])
    seen = replace(seen, lows=lows, highs=highs)
    return [nothing if dropped[index] else seen[index] for index in indices]


def _target(plan: Plan) -> Target | None:
    position = plan.target
    if plan.use and (target := plan.use.recipe.target):
        stored = plan.use.recipe.scaled_target
        if stored is None:
            return target
        position = next((p for p in plan.ticked if plan.recipe_column(p) is stored), None)
    if position is None or position >= plan.width:  # a score is never turned back
        return None
    return Target(plan[position].name, position if plan[position].ticked else None)
