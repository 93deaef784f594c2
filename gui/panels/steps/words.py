"""What the cards say of a step's columns, rows and numbers."""

import re

import numpy as np

from core.base.messages import Message, excerpt, shortened
from core.plan.edits import with_own_steps_only
from core.plan.plan import Plan
from core.plan.rule_words import LabelledNames, against, columns_of, marked_wells
from core.plan.rules import is_first
from core.plan.step import Names, Step
from core.preview.group_formula import group_formula
from core.steps import Family
from core.table.table import Table
from gui.kit.tables import on_one_line
from gui.language.translate import tr
from gui.state.document import Document

_LONGEST_NAME, _NAME_IN_FORMULA = 28, 20
_X = re.compile(r"(?<![^\W²])x(?![^\W²])")  # as a word of its own


def columns_in_words(plan: Plan, index: int, reach: frozenset[int] | None) -> str:
    count = len(plan.columns_of(index) if reach is None else reach)
    if count <= 1:
        return tr(("this column", "the {count:,} selected"), count=1)
    if reach is not None:
        return tr("{count:,} selected", count=count)
    if count >= ticked_count(plan):
        return tr("all {count:,} ticked", count=count)
    return tr("{count:,} columns", count=count)


def ticked_count(plan: Plan) -> int:
    """Count the ticked columns of numbers, but for those that a step for all ticked spares."""
    is_counted = plan.has_results[: plan.width] & plan.is_numeric
    is_counted[list(with_own_steps_only(plan))] = False
    return int(is_counted.sum())


def rows_in_words(table: Table | None, plan: Plan, index: int, *, in_full: bool) -> list[str]:
    """Name a step's groups and the rows that it learns from: `in_full`, even if it has none."""
    step, rows = plan.steps[index].step, plan.rows
    names: Names = LabelledNames.of(plan.names, table)
    if use := plan.use:
        step, rows, names = use.recipe.steps[index].step, use.recipe.rows, use.recipe.names
    words = []
    if groups := rows.groups_of(step):
        words.append(tr("for each {columns}", columns=columns_of(groups, names)))
    elif in_full and step.has_groups:
        words.append(tr("no groups"))
    if reference := rows.reference_of(step):
        wells = marked_wells(reference, are_controls=step.method.is_scaler)
        words.append(tr(wells or against(reference, names)))
    elif in_full and step.is_learning:
        words.append(tr("learns from all rows"))
    return list(map(on_one_line, words))


def learns_from_first_row(plan: Plan, step: Step) -> bool:
    rows = plan.use.recipe.rows if plan.use else plan.rows
    return is_first(rows.reference_of(step))


def summary_and_formula(plan: Plan, step: Step) -> tuple[Message, Message]:
    own = step.method.on_first_row(step.settings) if learns_from_first_row(plan, step) else None
    return own or (step.method.summary_for(step.settings), step.formula(plan.names))


def formulas(document: Document, chain_index: int, step: Step) -> tuple[str, str, str]:
    """Write a step's formula in words and with its learned numbers, and say if there are others."""
    plan, method = document.plan, step.method
    # Later steps get results, and a name or a label of the user's may itself be an x.
    before = {own.method.family for own in plan.chain(document.current)[:chain_index]}
    is_named = before <= {Family.FILL, Family.DROP} and method.is_scaler and not plan.backwards
    is_named = is_named and not (step.operands or method.result_labels(step.settings))
    name = on_one_line(plan[document.current].name)
    is_named = is_named and len(name) <= _NAME_IN_FORMULA
    name = tr(Message("{name}", {"name": name}))  # keeps its own direction

    def written(formula: Message) -> str:
        return _X.sub(lambda _: name, tr(formula)) if is_named else tr(formula)

    plain, shown = written(summary_and_formula(plan, step)[1]), document.shown
    # The preview may trail the plan.
    earlier = document.preview.plan.chain(document.current)[chain_index : chain_index + 1]
    if shown is None or not earlier or earlier[0].method is not method:
        return plain, "", ""
    learned, groups = shown.formula(chain_index), plan.active_rows.groups_of(earlier[0])
    numbers = written(learned) if learned else ""
    if found := group_formula(shown, chain_index):
        group = shortened(tr(found[0]), _LONGEST_NAME)
        numbers = tr("{method}: {detail}", method=group, detail=written(found[1]))
    if learned or shown.after is None or not groups:
        return plain, numbers * (numbers != plain), ""
    if groups == plan.active_rows.groups:
        return plain, numbers, tr("Each group has its own numbers. Choose one above to see them.")
    return plain, numbers, tr("Each group has its own numbers. The Recipe menu lists them.")


def notices_of(document: Document, chain_index: int) -> list[Message]:
    """Give what there is to say of a step as a whole. The notice line has those on the column."""
    plan, preview = document.plan, document.preview
    index = plan.steps_of(document.current)[chain_index]
    if objection := plan.chain_with_facts(document.current)[chain_index].objection:
        return [objection]
    earlier = preview.plan.steps[index : index + 1]  # the preview may trail the plan
    is_same = earlier and earlier[0].step.method is plan.steps[index].step.method
    return list(preview.on_steps.get(index, ())) if is_same else []


def failed_step(document: Document) -> int | None:
    """Give the place of the step that leaves the current column without results, if one does."""
    plan, current = document.plan, document.current
    count = len(plan.chain(current))
    for chain_index, step in enumerate(plan.chain_with_facts(current)[:count]):
        if step.objection:
            return chain_index
    shown = document.preview.columns.get(current) if document.preview.plan is plan else None
    result = shown.result if shown else None
    if result is None or not result.has_failed or result.obstacle or result.backwards:
        return None
    chain = result.chain
    lost, before = chain.lost(), chain.after(0).values[0]
    for chain_index in range(count):
        after = chain.after(chain_index + 1).values[0]
        if (lost & np.isnan(after) & ~np.isnan(before)).any():
            return chain_index
        before = after
    return None


def why_no_steps(plan: Plan, current: int) -> str:
    """Say what the cards cannot, such as why the column has none."""
    column, names = plan[current], excerpt(plan[current].name, _LONGEST_NAME)
    if current in plan.grouping:
        return tr("{names} gives the groups, so it is not scaled.", names=names)
    if column.is_rank:
        return tr("{names} is a rank, so it is not scaled.", names=names)
    if plan.backwards and (stored := plan.recipe_column(current)):
        return tr(
            "{names} is turned back as the recipe's {theirs}, by reversing this:",
            names=names,
            theirs=excerpt(stored.name, _LONGEST_NAME),
        )
    if plan.use and column.ticked:
        return tr("The recipe sets this for {names}.", names=names)
    if plan.use:
        return tr("The recipe is not used on {names}.", names=names)
    if column.score:
        return tr("To see the steps of a part of {names}, select that column.", names=names)
    if current in plan.dropped:
        return tr("{names} is dropped, so it is not exported.", names=names)
    if current == plan.rows.weight and not column.ticked:
        return tr("{names} holds the weights of the rows, so it is not scaled.", names=names)
    if column.ticked and plan.with_reversal.chain(current) != plan.chain(current):
        return tr("Lower is better in {names}, so it is reversed last.", names=names)
    if column.ticked:
        has_no_steps = not plan.steps_of(current)
        return tr("{names} has no steps, so its numbers stay.", names=names) if has_no_steps else ""
    if not column.can_be_scaled:
        return tr(
            "{names} has no numbers to scale. Add a step for labels, or select another column.",
            names=names,
        )
    if current == plan.target:
        return tr(
            "{names} is the column to predict, so it is not scaled. Choose a method to scale it "
            "all the same.",
            names=names,
        )
    return tr("{names} is not scaled. Choose a method to scale it.", names=names)
