"""A recipe as a Python function over a DataFrame."""

from core.codegen.expression import codes_in_any_precision, step_expression
from core.methods import Syntax
from core.scaling.recipe import ColumnRecipe, Recipe

_SYNTAX = Syntax("np.where({test}, {then}, {otherwise})", "np.nan", has_numpy=True)
_OPENING = r'''import numpy as np
import pandas as pd


def numbers(cells, codes=()):
    """Read a column. Words and missing codes give NaN."""
    if not pd.api.types.is_numeric_dtype(cells):
        text = cells.astype("string").fillna("")
        cells = pd.to_numeric(text.str.strip(" %"), errors="coerce")
        amount = r"[^\w<>]*\d[\d.,' ]*\W*| *-  +|\W*[$€£]\W*"  # 1,200, or accounting's zero
        unread = text[cells.isna() & text.str.fullmatch(amount)]
        if len(unread):
            raise ValueError(f"Make plain numbers of {text.name!r} first: {unread.iloc[0]!r}")
    x = cells.to_numpy("float64", na_value=np.nan)
    return finite(np.where(np.isin(x, codes), np.nan, x))


def finite(x):
    return np.where(np.isfinite(x), x, np.nan)


@np.errstate(all="ignore")  # a value with no result gives NaN
def scale(table):
    """Return a scaled copy of a pandas DataFrame. Made by ScaleLab."""
    table = table.copy()
'''


def as_python(recipe: Recipe) -> str:
    blocks = ("".join(f"    {line}\n" for line in _lines(column)) for column in recipe.columns)
    code = "\n".join([_OPENING, *blocks, "    return table\n"])
    return "from statistics import NormalDist\n\n" * ("NormalDist()" in code) + code


def _lines(column: ColumnRecipe) -> list[str]:
    # pandas makes up its own names for twins and unnamed columns, so those go by position.
    text = column.heading.text
    is_named = text and not column.heading.occurrence
    key = repr(text) if is_named else f"table.columns[{column.position}]"
    if is_named and text.isascii() and text.isdigit():  # pandas reads a sheet's 2024 as a number
        key = f"{key} if {key} in table else {int(text)}"
    codes = f", {codes_in_any_precision(column)!r}" if column.numeric_codes else ""
    return [
        f"x = numbers(table[{key}]{codes})",
        *(f"x = finite({step_expression(column, link, 'x', _SYNTAX)})" for link in column.steps),
        f"table[{key}] = x",
    ]
