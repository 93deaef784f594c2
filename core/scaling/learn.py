"""Turning a plan into a recipe."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.base.arrays import Flags, Floats
from core.base.messages import Message, Refusal, error, excerpt, note, warning
from core.base.pieces import blocks, in_parallel
from core.base.progress import Progress, unwatched
from core.scaling.checkup import check_up, no_result
from core.scaling.fit import fit_chains
from core.scaling.plan import ColumnPlan, Plan
from core.scaling.recipe import ColumnRecipe, Recipe, Seen, SourceShape
from core.scaling.rows import training_rows
from core.scaling.step import FittedStep
from core.table.column import Column
from core.table.suspects import named_values, suspect_notices
from core.table.table import Table

NOTHING_TICKED = error("No column is ticked, so there is nothing to scale. Tick one first.")
_BLANKED = note(
    (
        "{column} has 1 number that counts as missing. It is exported as a blank.",
        "{column} has {count:,} numbers that count as missing. They are exported as blanks.",
    )
)
_ASSUMED = warning(
    "In {column}, {values} lies far below all other values, and is taken as a code for missing."
).settled_by("keep_codes")
_IDENTIFIES = warning("{column} is scaled, but may hold no measurements. {reason}")


@dataclass(frozen=True, eq=False)
class Lesson:
    """What a column's steps may learn from. The test rows are out of its `taught` values."""

    column: Column
    taught: Floats  # sorted
    rows: int  # taught, with or without a number
    known: tuple[FittedStep, ...] = ()  # what an earlier plan learned from it

    @classmethod
    def of(cls, column: Column, training: Flags | None) -> "Lesson":
        if training is None:
            return cls(column, column.ordered, len(column.values))
        taught = np.sort(column.values[training & ~np.isnan(column.values)])
        return cls(column, taught, int(np.count_nonzero(training)))


@dataclass(frozen=True, eq=False)
class Outcome:
    """What came of one column. Without a recipe, the last notice is the error that says why."""

    recipe: ColumnRecipe | None = None
    notices: tuple[Message, ...] = ()
    links: tuple[FittedStep, ...] = ()  # the steps that were fitted, even if the whole was refused
    results: Floats | None = None  # all of them, sorted, if learning has worked them out


def learn_recipe(table: Table, plan: Plan, progress: Progress = unwatched) -> Recipe:
    """Give the numbers for every ticked column, or refuse with the first that has none."""
    training = training_rows(table, plan.active_split) if plan.active_split else None

    def learn(block: Sequence[int]) -> list[Outcome]:
        # A copy takes its sorted values with it when it goes. Kept, they would double the memory.
        copies = {p: replace(table.columns[p].without(plan[p].missing_codes)) for p in block}
        learned = learn_columns({p: Lesson.of(own, training) for p, own in copies.items()}, plan)
        return [replace(learned[position], results=None) for position in block]

    outcomes: list[Outcome] = []
    for learned in in_parallel(learn, blocks(plan.ticked, table.height)):
        outcomes += learned
        progress(len(outcomes) / len(plan.ticked))
    return recipe_from(table, outcomes)


def recipe_from(table: Table, outcomes: Iterable[Outcome]) -> Recipe:
    recipes: list[ColumnRecipe] = []
    notices: list[Message] = []
    for outcome in outcomes:
        if outcome.recipe is None:
            raise Refusal(outcome.notices[-1])
        recipes.append(outcome.recipe)
        notices += outcome.notices
    if not recipes:
        raise Refusal(NOTHING_TICKED)
    return Recipe(tuple(recipes), SourceShape.of(table), notices=tuple(notices))


def learn_columns(lessons: Mapping[int, Lesson], plan: Plan) -> dict[int, Outcome]:
    """Learn or check these columns, by position. One's trouble does not stop the others."""
    outcomes, alike = {}, defaultdict(list)
    for position, lesson in lessons.items():
        if stored := plan[position].stored:
            outcome = _checked(lesson.column, plan, position, stored, ())
            outcomes[position] = replace(outcome, links=stored.steps)
        else:  # one fit for each column would make wide tables crawl
            alike[plan[position].steps].append(position)
    for steps, positions in alike.items():
        group = [lessons[position] for position in positions]
        chains = fit_chains(steps, [own.taught for own in group], [own.known for own in group])
        for position, lesson, chain in zip(positions, group, chains, strict=True):
            own, column, links, recipe = plan[position], lesson.column, tuple(chain.links), None
            if not chain.has_failed:
                seen, codes = _seen(lesson, len(chain.values)), column.missing_codes
                recipe = ColumnRecipe(own.name, own.heading, position, codes, links, seen)
            outcome = _checked(column, plan, position, recipe, chain.remarks)
            results = chain.values if len(lesson.taught) == column.count else None
            outcomes[position] = Outcome(outcome.recipe, outcome.notices, links, results)
    return outcomes


def notices_on_cells(column: Column, plan: ColumnPlan) -> list[Message]:
    """Say what a column holds besides measurements, whatever its steps."""
    name, notices = excerpt(plan.name), list(filter(None, [column.stray_notice(plan.name)]))
    if not plan.ticked:
        return notices
    if plan.role.identifies and not plan.stored:
        notices.append(_IDENTIFIES.about(column=name, reason=plan.role.reason))
    if plan.assumed_codes:
        notices.append(assumed_notice(plan))
    if plan.missing_codes and column.coded_count:
        notices.append(_BLANKED.about(count=column.coded_count, column=name))
    if not (plan.stored and plan.stored.backwards):
        notices += suspect_notices(column.ordered, plan.name)
    return notices


def assumed_notice(plan: ColumnPlan) -> Message:
    return _ASSUMED.about(column=excerpt(plan.name), values=named_values(plan.assumed_codes))


def _seen(lesson: Lesson, used: int) -> Seen:
    """Describe the values that the steps could take, which are the highest."""
    least, median, most = lesson.taught[-used:][[0, used // 2, -1]].tolist()
    return Seen(used, lesson.rows - used, least, median, most)


def _checked(
    column: Column,
    plan: Plan,
    position: int,
    recipe: ColumnRecipe | None,
    remarks: Sequence[Message],
) -> Outcome:
    """Gather a column's notices, and withhold a recipe that has no result for some value."""
    own = plan[position]
    notices = notices_on_cells(column, own)
    notices += [remark.about(column=excerpt(own.name)) for remark in remarks]
    if recipe is None:
        return Outcome(None, tuple(notices))
    recipe = replace(
        recipe,
        name=own.name,
        heading=own.heading,
        position=position,
        missing_codes=column.missing_codes,
        in_percent=column.in_percent,
    )
    if own.stored or plan.split:
        notices += check_up(column, recipe, own.name, is_test=not own.stored)
    has_met_all = not own.stored and recipe.seen.count == column.count
    failure = (
        None if has_met_all else no_result(column, recipe, own.name, blank=own.blank_impossible)
    )
    notices += [failure] if failure else []
    return Outcome(None if failure and failure.is_error else recipe, tuple(notices))
