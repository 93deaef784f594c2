"""A recipe as one SQL SELECT."""

from dataclasses import dataclass

from core.methods import Syntax
from core.recipe import ColumnRecipe, Recipe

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
    names = [_name(column) for column in recipe.columns]
    results = [
        f"  {_scaled(column, engine.quoted(name), engine)} AS {engine.quoted(f'{name}_scaled')}"
        for column, name in zip(recipe.columns, names, strict=True)
    ]
    return "SELECT\n" + ",\n".join(["  *", *results]) + "\nFROM my_table\n"


def _name(column: ColumnRecipe) -> str:
    """A database has no twin names, so a twin is numbered: better an error than its sibling."""
    text, occurrence = column.heading.text.strip(), column.heading.occurrence
    return f"{text} ({occurrence + 1})" if text and occurrence else text or column.name


def _scaled(column: ColumnRecipe, name: str, engine: Engine) -> str:
    x = f"CAST({name} AS {engine.double})"
    for code in column.numeric_codes:
        x = f"NULLIF({x}, {_SYNTAX.number(code)})"
    return column.whole_expression(x, _SYNTAX, longest=100_000)
