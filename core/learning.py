"""Turning a plan into a recipe."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Flags, Floats
from core.cells import blocks
from core.checkup import check_up, no_result
from core.column import Column
from core.messages import Message, Refusal, error, excerpt, note
from core.plan import Plan
from core.progress import Progress, unwatched
from core.recipe import ColumnRecipe, Recipe, Seen
from core.split import training_rows
from core.step import FittedStep, Step
from core.table import Table

NOTHING_TICKED = error("No column is ticked, so there is nothing to scale. Tick one first.")
_NO_NUMBERS = error("{column} has no numbers left to scale. Untick it, or check its missing codes.")
_BLANKED = note(
    (
        "{column} has 1 number that is declared missing. It is exported as a blank.",
        "{column} has {count:,} numbers that are declared missing. They are exported as blanks.",
    )
)
_OUT_OF_RANGE = error(
    "{column} cannot be scaled this way: the results would be too large for a computer to hold. "
    "Choose less extreme settings, or Max-abs."
)


@dataclass(frozen=True)
class Outcome:
    """What came of one column. Without a recipe, the last notice is the error that says why."""

    recipe: ColumnRecipe | None
    notices: tuple[Message, ...]


def learn_recipe(table: Table, plan: Plan, progress: Progress = unwatched) -> Recipe:
    """Give the numbers for every ticked column, or refuse with the first that has none."""
    if not plan.ticked:
        raise Refusal(NOTHING_TICKED)
    columns = {p: table.columns[p].without(plan[p].missing_codes) for p in plan.ticked}
    training = training_rows(table, plan.split) if plan.split else None
    outcomes = learn_columns(columns, plan, training, progress)
    recipes: list[ColumnRecipe] = []
    notices: list[Message] = []
    for outcome in (outcomes[position] for position in plan.ticked):
        if outcome.recipe is None:
            raise Refusal(outcome.notices[-1])
        recipes.append(outcome.recipe)
        notices += outcome.notices
    return Recipe(tuple(recipes), table.header is not None, table.width, tuple(notices))


def learn_columns(
    columns: Mapping[int, Column], plan: Plan, training: Flags | None, progress: Progress
) -> dict[int, Outcome]:
    """Learn or check these columns, by position. One's trouble does not stop the others."""
    outcomes = {
        position: _checked(column, plan, position, stored, ())
        for position, column in columns.items()
        if (stored := plan[position].stored)
    }
    # From here on, the test rows are out of reach.
    taught = {
        position: column if training is None else column.take(np.flatnonzero(training))
        for position, column in columns.items()
        if position not in outcomes
    }
    for steps, positions in _batches(taught, plan):
        chains = _fit_chains(steps, [taught[position].ordered for position in positions])
        for position, (fitted, remarks) in zip(positions, chains, strict=True):
            own, recipe = plan[position], None
            if len(fitted) == len(steps):
                codes, seen = taught[position].missing_codes, _seen(taught[position])
                recipe = ColumnRecipe(own.name, own.heading, position, codes, tuple(fitted), seen)
            outcomes[position] = _checked(columns[position], plan, position, recipe, remarks)
        progress(len(outcomes) / len(columns))
    return outcomes


def _seen(column: Column) -> Seen:
    least, median, most = column.ordered[[0, column.count // 2, -1]].tolist()
    return Seen(column.count, len(column.values) - column.count, least, median, most)


def _checked(
    column: Column,
    plan: Plan,
    position: int,
    recipe: ColumnRecipe | None,
    remarks: Sequence[Message],
) -> Outcome:
    """Gather a column's notices, and withhold a recipe that has no result for some value."""
    own = plan[position]
    notices = [notice] if (notice := column.stray_notice(own.name)) else []
    if own.missing_codes and len(column.blanked):
        notices.append(_BLANKED.about(count=len(column.blanked), column=excerpt(own.name)))
    notices += [remark.about(column=excerpt(own.name)) for remark in remarks]
    if recipe and (own.stored or plan.split):
        recipe = replace(recipe, name=own.name, heading=own.heading, position=position)
        notices += check_up(column, recipe, own.name, is_test=not own.stored)
        if failure := no_result(column, recipe, own.name, blank=plan.blank_impossible):
            notices.append(failure)
            recipe = recipe if plan.blank_impossible else None
    return Outcome(recipe, tuple(notices))


def _batches(
    columns: Mapping[int, Column], plan: Plan
) -> Iterator[tuple[tuple[Step, ...], Sequence[int]]]:
    """Group the columns that can share a matrix: one fit each would make wide tables crawl."""
    alike = defaultdict(list)
    for position, column in columns.items():
        alike[plan[position].steps, column.count].append(position)
    for (steps, count), positions in alike.items():
        for block in blocks(positions, count):
            yield steps, block


def _fit_chains(
    steps: Sequence[Step], columns: Sequence[Floats]
) -> list[tuple[list[FittedStep], list[Message]]]:
    """Fit each step on the output of the one before. A column stops at the step that fails."""
    fitted: list[list[FittedStep]] = [[] for _ in columns]
    remarks = [[] if len(values) else [_NO_NUMBERS] for values in columns]
    going = {index: values for index, values in enumerate(columns) if len(values)}
    for step in steps:
        if not going:
            break
        if objection := step.method.objection(step.settings):
            for index in going:
                remarks[index].append(error("{column}: {reason}", reason=objection))
            break
        with np.errstate(all="ignore"):
            fits = step.method.fit(np.array(list(going.values())).T, step.settings)
        for index, fit in zip(list(going), fits, strict=True):
            link = FittedStep(step, fit.learned)
            going[index] = link.apply(going[index])
            if np.isfinite(going[index]).all() and np.isfinite(list(fit.learned.values())).all():
                fitted[index].append(link)
                remarks[index] += [fit.notice] if fit.notice else []
            else:
                remarks[index].append(_OUT_OF_RANGE)
                del going[index]
    return list(zip(fitted, remarks, strict=True))
