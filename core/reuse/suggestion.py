"""Telling whether the recipe that was last used suits a table that has just been opened."""

from dataclasses import dataclass
from pathlib import Path

from core.reuse.find_columns import NAMED_AS_OUTPUT
from core.reuse.pairing import Pairing
from core.scaling.checkup import could_be_scaled, looks_scaled
from core.scaling.plan import RESULT_ENDING, Plan, RecipeUse
from core.scaling.recipe import Recipe
from core.table.groups import NO_GROUP, Groups
from core.table.names import folded
from core.table.table import Table

_COLUMNS_TRIED = 50


@dataclass(frozen=True)
class Suggestion:
    use: RecipeUse
    has_new_groups: bool = False  # so only learning again can scale all of the table


def suggestion_for(table: Table, plan: Plan, recipe: Recipe, path: Path) -> Suggestion | None:
    """Suggest scaling a table that has the recipe's columns, or turning back one of results."""
    pairing = Pairing.of(table, plan, RecipeUse(recipe, path))
    found = [
        (table.columns[position].ordered, column.chain)
        for position, column in pairing.pairs.items()
        if not pairing.trouble(position)
    ]
    fits = len(found) == len(recipe.columns) and not pairing.questions
    if fits and recipe.groups:
        groups = Groups.of([table.columns[pairing.inputs[own]] for own in recipe.rows.groups])
        if (groups.places_in(recipe.groups) == NO_GROUP).any():
            return None if _is_an_export(table) else Suggestion(pairing.use, has_new_groups=True)
    outputs = [p for p in plan.ticked if NAMED_AS_OUTPUT.search(folded(plan[p].name))]
    has_results = any(
        could_be_scaled(table.columns[position].ordered, column.chain)
        for position in outputs[:_COLUMNS_TRIED]
        for column in recipe.columns[:_COLUMNS_TRIED]
    )
    if has_results or any(len(values) and looks_scaled(values, chain) for values, chain in found):
        return None if recipe.row_step else Suggestion(RecipeUse(recipe, path, backwards=True))
    return Suggestion(pairing.use) if fits else None


def _is_an_export(table: Table) -> bool:
    origin = table.source.origin
    return isinstance(origin, Path) and origin.stem.endswith(RESULT_ENDING)
