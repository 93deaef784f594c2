"""A recipe as a Python function over a DataFrame."""

import pyarrow as pa

from core.codegen.expression import codes_in_any_precision, step_expression
from core.methods import Syntax
from core.numbers.parse import is_missing
from core.scaling.recipe import ColumnRecipe, Recipe, SourceColumn
from core.table.groups import PLAIN_NUMBER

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
'''
_FOR_GROUPS = r'''

def label(cell):
    """Match labels whatever their case and outer spaces, and numbers by value."""
    text = "" if pd.isna(cell) else str(cell).strip().casefold().removesuffix(" 00:00:00")
    return float(text) if re.fullmatch(r"PLAIN_NUMBER", text) else text


def groups_of(*columns):
    """Give the rows of each group."""
    rows = {}
    for row, cells in enumerate(zip(*columns)):
        rows.setdefault(tuple(map(label, cells)), []).append(row)
    return rows


def by_group(x, groups, steps):
    """Scale each group with its own steps. One that the recipe has not met gives NaN."""
    results = np.full(len(x), np.nan)
    for labels, chain in steps.items():
        rows = groups.get(tuple(map(label, labels)), [])
        results[rows] = x[rows]
        for step in chain if rows else ():
            results[rows] = finite(step(results[rows]))
    return results
'''.replace("PLAIN_NUMBER", PLAIN_NUMBER)
_NO_LOST_LABELS = "assert all(c.notna().all() for c in [{cells}]), 'Read the labels as text'"
_SCALE = '''

@np.errstate(all="ignore")  # a value with no result gives NaN
def scale(table):
    """Return a scaled copy of a pandas DataFrame. Made by ScaleLab."""
    table = table.copy()
'''


def _has_labels_like_blanks(recipe: Recipe) -> bool:
    """Whether pandas, which reads `NA` as a blank, would take one group for another."""
    columns = (pa.array(set(labels), pa.string()) for labels in zip(*recipe.groups, strict=True))
    return any(is_missing(labels).sum() > 1 for labels in columns)


def as_python(recipe: Recipe) -> str:
    blocks = [_lines(column, recipe) for column in recipe.columns]
    imports, helpers = [], _OPENING
    if recipe.groups:
        cells = ", ".join(f"table[{_key(column)}]" for column in recipe.group_columns)
        blocks.insert(0, [f"groups = groups_of({cells})"])
        blocks[0].insert(0, "# Read the labels as text: dtype=str, keep_default_na=False.")
        if _has_labels_like_blanks(recipe):
            blocks[0].append(_NO_LOST_LABELS.format(cells=cells))
        imports, helpers = ["import re"], _OPENING + _FOR_GROUPS
    body = "\n".join("".join(f"    {line}\n" for line in block) for block in blocks)
    if "NormalDist()" in body:
        imports.append("from statistics import NormalDist")
    opening = "\n".join([*imports, "", helpers]) if imports else helpers
    return f"{opening}{_SCALE}\n{body}\n    return table\n"


def _lines(column: ColumnRecipe, recipe: Recipe) -> list[str]:
    def steps(entry: int) -> list[str]:
        return [step_expression(column, fit, entry, "x", _SYNTAX) for fit in column.chain.steps]

    cells = f"table[{_key(column)}]"
    codes = f", {codes_in_any_precision(column)!r}" if column.numeric_codes else ""
    reading = f"x = numbers({cells}{codes})"
    if not recipe.groups:
        return [reading, *(f"x = finite({step})" for step in steps(0)), f"{cells} = x"]
    chains = (
        f"    {recipe.groups[entry]!r}: [{', '.join(f'lambda x: {own}' for own in steps(entry))}],"
        for entry in column.chain.known_entries.tolist()
    )
    return [reading, f"{cells} = by_group(x, groups, {{", *chains, "})"]


def _key(column: SourceColumn) -> str:
    # pandas makes up its own names for twins and unnamed columns, so those go by position.
    text = column.heading.text
    if not text or column.heading.occurrence:
        return f"table.columns[{column.position}]"
    is_number = text.isascii() and text.isdigit()  # pandas reads a sheet's 2024 as a number
    return f"{text!r} if {text!r} in table else {int(text)}" if is_number else repr(text)
