"""Turning a plan into a recipe."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats
from core.cells import blocks
from core.column import Column
from core.messages import Message, Refusal, error, excerpt, note
from core.plan import Plan, Step
from core.progress import Progress, unwatched
from core.recipe import ColumnRecipe, FittedStep, Recipe, Seen
from core.table import Table

NOTHING_TICKED = error("No column is ticked, so there is nothing to scale. Tick one first.")
_NO_NUMBERS = error("{column} has no numbers left to scale. Untick it, or check its missing codes.")
_BLANKED = note(
    (
        "1 number is declared missing. It is left out, and exported as a blank.",
        "{count:,} numbers are declared missing. They are left out, and exported as blanks.",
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
    """Learn every ticked column, or refuse with the first one that cannot be learned."""
    if not plan.ticked:
        raise Refusal(NOTHING_TICKED)
    columns = {p: table.columns[p].without(plan[p].missing_codes) for p in plan.ticked}
    outcomes = learn_columns(columns, plan, progress)
    recipes: list[ColumnRecipe] = []
    notices: list[Message] = []
    for outcome in (outcomes[position] for position in plan.ticked):
        if outcome.recipe is None:
            raise Refusal(outcome.notices[-1])
        recipes.append(outcome.recipe)
        notices += outcome.notices
    return Recipe(tuple(recipes), table.header is not None, table.width, tuple(notices))


def learn_columns(
    columns: Mapping[int, Column], plan: Plan, progress: Progress = unwatched
) -> dict[int, Outcome]:
    """Learn these columns, by position. One column's trouble does not stop the others."""
    outcomes: dict[int, Outcome] = {}
    for steps, positions in _batches(columns, plan):
        chains = _fit_chains(steps, [columns[position].ordered for position in positions])
        for position, (fitted, remarks) in zip(positions, chains, strict=True):
            column, name = columns[position], plan[position].name
            notices = [notice] if (notice := column.stray_notice(name)) else []
            notices += [replace(m, values={**m.values, "column": excerpt(name)}) for m in remarks]
            if plan[position].missing_codes and len(column.blanked):
                notices.append(replace(_BLANKED, values={"count": len(column.blanked)}))
            recipe = None
            if len(fitted) == len(steps):
                missing = len(column.values) - column.count
                seen = Seen(column.count, missing, *column.ordered[[0, -1]].tolist())
                recipe = ColumnRecipe(name, position, column.missing_codes, tuple(fitted), seen)
            outcomes[position] = Outcome(recipe, tuple(notices))
        progress(len(outcomes) / len(columns))
    return outcomes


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
