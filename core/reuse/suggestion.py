"""Telling whether the recipe that was last used suits a table that has just been opened."""

from pathlib import Path

from core.reuse.find_columns import NAMED_AS_OUTPUT
from core.reuse.pairing import Pairing
from core.scaling.checkup import could_be_scaled, looks_scaled
from core.scaling.plan import Plan, RecipeUse
from core.scaling.recipe import Recipe
from core.table.names import folded
from core.table.table import Table

_COLUMNS_TRIED = 50


def suggested_use(table: Table, plan: Plan, recipe: Recipe, path: Path) -> RecipeUse | None:
    """Suggest scaling a table that has the recipe's columns, or turning back one of results."""
    pairing = Pairing.of(table, plan, RecipeUse(recipe, path))
    found = [
        (table.columns[position].ordered, column)
        for position, column in pairing.pairs.items()
        if not pairing.trouble(position)
    ]
    outputs = [p for p in plan.ticked if NAMED_AS_OUTPUT.search(folded(plan[p].name))]
    has_results = any(
        could_be_scaled(table.columns[position].ordered, column)
        for position in outputs[:_COLUMNS_TRIED]
        for column in recipe.columns[:_COLUMNS_TRIED]
    )
    if has_results or any(len(values) and looks_scaled(values, own) for values, own in found):
        return RecipeUse(recipe, path, backwards=True)
    return pairing.use if len(found) == len(recipe.columns) else None
