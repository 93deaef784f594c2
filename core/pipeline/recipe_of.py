"""Gathering what a plan has learned into a recipe."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from core.pipeline.column_result import ColumnResult
from core.plan.plan import Plan
from core.recipe.recipe import ColumnRecipe, Recipe, SourceColumn, SourceShape, Target
from core.pipeline.rows import RowSets
from core.plan.rules import withheld
from core.table.table import Table

_SMALL_GROUP = 10  # in a smaller one, the lowest and highest value are too large a part of the data


def recipe_of(table: Table, plan: Plan, sets: RowSets, outcomes: Mapping[int, ColumnResult]) -> Recipe:
    columns, scores = (
        tuple(filter(None, (_column_recipe(outcomes[position]) for position in positions)))
        for positions in (plan.ticked, plan.scores)
    )
    rules, row_step = plan.rows, plan.row_step
    groups: Sequence[tuple[str, ...]] = sets.groups.spellings if sets.groups else ()
    used = {p for score in scores if score.score for p in score.score.positions}
    used = (used - set(plan.results)) | (row_step.positions if row_step else set())
    inputs = dict[int, SourceColumn]()
    if use := plan.use:
        # A column that this table lacks is still needed to learn again. It gets a free place.
        places = dict(use.inputs)
        for free, source in enumerate(use.recipe.inputs, len(plan.columns)):
            if places.setdefault(source.position, free) == free:
                inputs[free] = replace(source, position=free)
        rules, groups = use.recipe.rows.moved(places.__getitem__), use.recipe.groups
        row_step = use.recipe.row_step and use.recipe.row_step.moved(places.__getitem__)
        used |= row_step.positions if row_step else set()
    present = sorted((used | rules.positions) - inputs.keys())
    identifiers = plan.identifiers(
        table, (rules.positions | (row_step.positions if row_step else set())) - inputs.keys()
    )
    inputs |= {
        p: SourceColumn(
            plan[p].name,
            plan[p].heading,
            p,
            in_percent=table.columns[p].in_percent,
            has_unit=bool(table.columns[p].read_as),
            label_details=sets.label_details.get(p, plan[p].label_details),
            identifies=p in identifiers,
        )
        for p in present
    }
    rules = replace(rules, left_out=tuple(withheld(rule, identifiers) for rule in rules.left_out))
    return Recipe(
        columns,
        SourceShape.of(table),
        rules,
        tuple(inputs[position] for position in sorted(inputs)),
        groups,
        fill=plan.fill,
        row_step=row_step,
        scores=scores,
        input_codes={p: plan[p].missing_codes for p in present if plan[p].missing_codes},
        target=_target(plan),
        export=plan.export,
    )


def _column_recipe(outcome: ColumnResult) -> ColumnRecipe | None:
    recipe = outcome.recipe
    if recipe is None or outcome.stored or len(recipe.counts) == 1:
        return recipe
    is_small = (recipe.counts > 0) & (recipe.counts < _SMALL_GROUP)
    return replace(recipe, chain=recipe.chain.widened(is_small)) if is_small.any() else recipe


def _target(plan: Plan) -> Target | None:
    position = plan.target
    if plan.use and (target := plan.use.recipe.target):
        stored = plan.use.recipe.scaled_target
        if stored is None:
            return target
        position = next((p for p in plan.ticked if plan.stored(p) is stored), None)
    if position is None or position >= plan.width:  # a score is never turned back
        return None
    return Target(plan[position].name, position if plan[position].ticked else None)
