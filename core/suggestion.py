"""Telling whether the recipe that was last used suits a table that has just been opened."""

import re
from pathlib import Path

from core.checkup import could_be_scaled, looks_scaled, looks_unscaled
from core.matching import match_columns
from core.plan import Plan, RecipeUse
from core.recipe import Recipe
from core.table import Table, folded

_NAMED_AS_OUTPUT = re.compile(r"pr[eé]d(?:ict|_|$)|forecast|fitted|y_?hat|_scaled$")


def suggested_use(table: Table, plan: Plan, recipe: Recipe, path: Path) -> RecipeUse | None:
    """Suggest scaling a table that has the recipe's columns, or turning back one of results."""
    forwards = RecipeUse(recipe, path)
    found = [
        (table.columns[match.position].ordered, match.column)
        for match in match_columns(table, plan, forwards)
        if match.position is not None and not match.trouble
    ]
    has_results = any(
        _NAMED_AS_OUTPUT.search(folded(plan[position].name))
        and any(could_be_scaled(table.columns[position].ordered, own) for own in recipe.columns)
        for position in plan.ticked
    )
    if has_results or any(len(values) and looks_scaled(values, own) for values, own in found):
        return RecipeUse(recipe, path, backwards=True)
    return forwards if len(found) == len(recipe.columns) else None


def predicted_column(table: Table, position: int, name: str, recipe: Recipe) -> int | None:
    """Give the one recipe column, by its place, that a name like `predicted_price` speaks of."""
    name = folded(name)
    if not _NAMED_AS_OUTPUT.search(name):
        return None
    places = [
        place
        for place, column in enumerate(recipe.columns)
        if re.search(rf"(?<![^\W_]){re.escape(folded(column.name))}(?![^\W_])", name)
        and not looks_unscaled(table.columns[position].ordered, column)
    ]
    return places[0] if len(places) == 1 else None
