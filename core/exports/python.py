"""A recipe as a Python function over a DataFrame."""

from core.methods import Syntax
from core.recipe import ColumnRecipe, Recipe

_SYNTAX = Syntax("np.where({test}, {then}, {otherwise})", has_numpy=True)
_OPENING = '''import numpy as np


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
    is_named = column.heading.text and not column.heading.occurrence
    key = repr(column.heading.text) if is_named else f"table.columns[{column.position}]"
    cells = f"table[{key}]"
    if words := [code for code in column.missing_codes if isinstance(code, str)]:
        cells += f".mask({cells}.isin({words!r}))"
    lines = [f'x = {cells}.to_numpy("float64", na_value=np.nan)']
    if column.numeric_codes:
        lines.append(f"x = np.where(np.isin(x, {column.numeric_codes!r}), np.nan, x)")
    lines += [f"x = {column.expression(link, 'x', _SYNTAX)}" for link in column.steps]
    return [*lines, f"table[{key}] = x"]
