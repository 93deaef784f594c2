"""The recipe as JSON that a person can read. docs/recipes.md describes the format."""

import json
from dataclasses import asdict
from pathlib import Path

from core.recipe import ColumnRecipe, Recipe
from core.saving import protect, replacing
from core.source import Origin

FORMAT = "scalelab-recipe"
VERSION = 1


def save_recipe(recipe: Recipe, target: Path, source: Origin) -> None:
    protect(source, target)
    with replacing(target) as file:
        file.write(recipe_bytes(recipe))


def recipe_bytes(recipe: Recipe) -> bytes:
    document = {
        "format": FORMAT,
        "version": VERSION,
        "source": {"header": recipe.header, "width": recipe.width},
        "columns": [_column_entry(column) for column in recipe.columns],
    }
    return (json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False) + "\n").encode()


def _column_entry(column: ColumnRecipe) -> dict[str, object]:
    return {
        "name": column.name,
        "position": column.position,
        "missing_codes": column.missing_codes,
        "steps": [
            {
                "method": link.step.method.id,
                "parameters": link.step.settings,
                "learned": link.learned,
            }
            for link in column.steps
        ],
        "seen": asdict(column.seen),
    }
