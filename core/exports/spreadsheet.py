"""A recipe as a row of spreadsheet formulas, ready to paste beside the table."""

from xlsxwriter.utility import xl_col_to_name

from core.methods import Syntax
from core.recipe import ColumnRecipe, Recipe
from core.source import DecimalMark

_SYNTAX = Syntax("IF({test},{then},{otherwise})")
_LONGEST = 8000  # Excel takes 8,192 characters in a formula


def as_formulas(recipe: Recipe, decimal: DecimalMark) -> str:
    row = 2 if recipe.header else 1
    formulas = "\t".join(_formula(column, row) for column in recipe.columns)
    if decimal == ",":
        formulas = formulas.translate(str.maketrans(",.", ";,"))
    titles = "\t".join(_as_text(f"{column.name}_scaled") for column in recipe.columns)
    return f"{titles}\n{formulas}\n" if recipe.header else f"{formulas}\n"


def _formula(column: ColumnRecipe, row: int) -> str:
    cell = f"{xl_col_to_name(column.position)}{row}"
    tests = [f"ISNUMBER({cell})", *(f"{cell}<>{_SYNTAX.number(c)}" for c in column.numeric_codes)]
    test = f"AND({','.join(tests)})" if column.numeric_codes else tests[0]
    return "=" + _SYNTAX.where(
        test, column.whole_expression(cell, _SYNTAX, _LONGEST), '""'
    ).replace(" ", "")


def _as_text(title: str) -> str:
    """Keep a pasted title from being taken for a formula, or for several cells."""
    title = " ".join(title.split())
    return title if title[0].isalnum() else '="{}"'.format(title.replace('"', '""'))
