"""A recipe as one SQL SELECT."""

from dataclasses import dataclass

from core.methods import Syntax
from core.recipe import ColumnRecipe, Recipe
from core.table import told_apart

# With an exponent, a literal is a double and not a decimal of limited precision.
_SYNTAX = Syntax("CASE WHEN {test} THEN {then} ELSE {otherwise} END", number_suffix="e0")


@dataclass(frozen=True)
class Engine:
    quote: str
    double: str

    def quoted(self, name: str) -> str:
        return self.quote + name.replace(self.quote, self.quote * 2) + self.quote


DUCKDB, POSTGRESQL, SPARK = (
    Engine('"', "DOUBLE"),
    Engine('"', "DOUBLE PRECISION"),
    Engine("`", "DOUBLE"),
)


def as_sql(recipe: Recipe, engine: Engine) -> str:
    # A database has no twin names, so the user must have told them apart as we do here.
    names = told_apart([column.heading.text or column.name for column in recipe.columns])
    results = [
        f"  {_scaled(column, engine.quoted(name), engine)} AS {engine.quoted(f'{name}_scaled')}"
        for column, name in zip(recipe.columns, names, strict=True)
    ]
    return "SELECT\n" + ",\n".join(["  *", *results]) + "\nFROM my_table\n"


def _scaled(column: ColumnRecipe, name: str, engine: Engine) -> str:
    x = f"CAST({name} AS {engine.double})"
    for code in column.numeric_codes:
        x = f"NULLIF({x}, {_SYNTAX.number(code)})"
    return column.whole_expression(x, _SYNTAX)
