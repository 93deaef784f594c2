"""Turning a plan into a recipe."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Flags
from core.cells import blocks
from core.checkup import check_up, no_result
from core.column import Column
from core.fitting import fit_chains
from core.messages import Message, Refusal, error, excerpt, note
from core.plan import Plan
from core.progress import Progress, unwatched
from core.recipe import ColumnRecipe, Recipe, Seen
from core.split import training_rows
from core.step import FittedStep, Step
from core.table import Table

NOTHING_TICKED = error("No column is ticked, so there is nothing to scale. Tick one first.")
_BLANKED = note(
    (
        "{column} has 1 number that is declared missing. It is exported as a blank.",
        "{column} has {count:,} numbers that are declared missing. They are exported as blanks.",
    )
)


@dataclass(frozen=True)
class Outcome:
    """What came of one column. Without a recipe, the last notice is the error that says why."""

    recipe: ColumnRecipe | None
    notices: tuple[Message, ...]
    links: tuple[FittedStep, ...] = ()  # the steps that were fitted, even if the whole was refused


def learn_recipe(table: Table, plan: Plan, progress: Progress = unwatched) -> Recipe:
    """Give the numbers for every ticked column, or refuse with the first that has none."""
    if not plan.ticked:
        raise Refusal(NOTHING_TICKED)
    columns = {p: table.columns[p].without(plan[p].missing_codes) for p in plan.ticked}
    training = training_rows(table, plan.active_split) if plan.active_split else None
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
        chains = fit_chains(steps, [taught[position].ordered for position in positions])
        for position, chain in zip(positions, chains, strict=True):
            own, column, recipe = plan[position], taught[position], None
            if not chain.has_failed:
                seen, links = _seen(column, len(chain.values)), tuple(chain.links)
                recipe = ColumnRecipe(
                    own.name, own.heading, position, column.missing_codes, links, seen
                )
            outcome = _checked(columns[position], plan, position, recipe, chain.remarks)
            outcomes[position] = replace(outcome, links=tuple(chain.links))
        progress(len(outcomes) / len(columns))
    return outcomes


def _seen(column: Column, used: int) -> Seen:
    """Describe the values that the steps could take, which are the highest."""
    least, median, most = column.ordered[-used:][[0, used // 2, -1]].tolist()
    return Seen(used, len(column.values) - used, least, median, most)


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
    if recipe is None:
        return Outcome(None, tuple(notices))
    codes = column.missing_codes
    recipe = replace(
        recipe, name=own.name, heading=own.heading, position=position, missing_codes=codes
    )
    if own.stored or plan.split:
        notices += check_up(column, recipe, own.name, is_test=not own.stored)
    has_met_all = not own.stored and recipe.seen.count == column.count
    failure = (
        None if has_met_all else no_result(column, recipe, own.name, blank=own.blank_impossible)
    )
    notices += [failure] if failure else []
    return Outcome(None if failure and failure.is_error else recipe, tuple(notices), recipe.steps)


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
