"""A recipe as a Python function over a DataFrame."""

from collections.abc import Sequence

import pyarrow as pa

from core.codegen.cells import BEFORE_A_LIMIT, LIMIT, Cells, fillable_pattern
from core.codegen.expression import step_expression
from core.codegen.form import Figure, Form, Value
from core.codegen.program import spell_recipe
from core.steps import Syntax
from core.numbers.parse import is_missing
from core.recipe.recipe import ColumnRecipe, Recipe, SourceColumn
from core.pipeline.scores import ROUNDING_NOISE
from core.table.labels import NO_DIGITS, PLAIN_NUMBER

_SYNTAX = Syntax("np.where({test}, {then}, {otherwise})", "np.nan", has_numpy=True)
_MANY_COLUMNS = 50  # pandas warns of adding to a table in 100 pieces, and a copy joins them
_OPENING = r'''import numpy as np
import pandas as pd


def numbers(cells, codes=()):
    """Read a column. Words and missing codes give NaN."""
    if not pd.api.types.is_numeric_dtype(cells):
        text = cells.astype("string").fillna("")
        cells = pd.to_numeric(text.str.strip(" %"), errors="coerce")
        amount = r"[^\w<>≤≥]*\d[\d.,' ]*\W*| *-  +|\W*[$€£]\W*"  # 1,200, or accounting's zero
        unread = text[cells.isna() & text.str.fullmatch(amount)]
        if len(unread):
            raise ValueError(f"Make plain numbers of {text.name!r} first: {unread.iloc[0]!r}")
    x = cells.to_numpy("float64", na_value=np.nan)
    return finite(np.where(np.isin(x, codes), np.nan, x))


def finite(x):
    return np.where(np.isfinite(x), x, np.nan)
'''
_FOR_GROUPS = r'''

DIFFER_BY = DETAILS  # what keeps the labels of each column apart


def label(cell, differ_by):
    """Else labels match whatever their case and outer spaces, and numbers by value."""
    text = "" if pd.isna(cell) else str(cell).strip().removesuffix(" 00:00:00")
    if not re.fullmatch(r"PLAIN_NUMBER", text):
        return text if "case" in differ_by else text.casefold()
    return re.sub(r"NO_DIGITS", "", text) if "zeros" in differ_by else float(text)


def groups_of(*columns):
    """Give the rows of each group."""
    rows = {}
    for row, cells in enumerate(zip(*columns)):
        rows.setdefault(tuple(map(label, cells, DIFFER_BY)), []).append(row)
    return rows


def by_group(x, groups, steps):
    """Scale each group with its own steps. One that the recipe has not met gives NaN."""
    results = np.full(len(x), np.nan)
    for labels, chain in steps.items():
        rows = groups.get(tuple(map(label, labels, DIFFER_BY)), [])
        results[rows] = x[rows]
        for step in chain if rows else ():
            results[rows] = finite(step(results[rows]))
    return results
'''.replace("PLAIN_NUMBER", PLAIN_NUMBER).replace("NO_DIGITS", NO_DIGITS)
_FOR_GROUP = '''

def for_group(table, groups, numbers):
    """Give each row its group's number."""
    results = np.full(len(table), np.nan)
    for labels, number in numbers.items():
        results[groups.get(tuple(map(label, labels, DIFFER_BY)), [])] = number
    return results
'''
_MAY_BE_FILLED = '''

def words(cells):
    return cells.astype("string").fillna("").str.strip().str.lower()


def may_be_filled(cells, codes=()):
    """Mark all cells but stray text."""
    pattern = {pattern!r}
    return (words(cells).str.fullmatch(pattern) | words(cells).isin(codes)).to_numpy(bool)
'''
_LIMITS = f'''

def limits(cells):
    """Read the number in a cell like <0.05."""
    stated = words(cells).str.extract("^{BEFORE_A_LIMIT}({LIMIT})$")[0]
    return numbers(stated.str.replace(",", "."))
'''
_PERCENTILES = '''

def percentiles(row, shares):
    """Interpolate each row's sorted numbers at these shares. A row runs along the first axis."""
    ordered = np.sort(row.reshape(len(row), -1), axis=0)
    places = np.reshape(shares, (len(shares), -1)) * (np.isfinite(ordered).sum(axis=0) - 1)
    below, above = (
        np.take_along_axis(ordered, whole(np.nan_to_num(places)).astype(int), axis=0)
        for whole in (np.floor, np.ceil)
    )
    return below * (1 - places % 1) + above * (places % 1)
'''
_RANKS = f'''

def ranks(x):
    """Give 1 to the highest. Ties share the best rank, even if their last digits differ."""
    ordered = np.sort(x[np.isfinite(x)])
    higher = len(ordered) - np.searchsorted(ordered, x + {ROUNDING_NOISE} * np.abs(x), "right")
    return np.where(np.isfinite(x), higher + 1, np.nan)
'''
_FIGURES: dict[Figure, str] = {
    "count": "np.isfinite({row}).sum(axis=0)",
    "sum": "np.nansum({row}, axis=0)",
    "sizes": "np.nansum(np.abs({row}), axis=0)",
    "squares": "np.nansum({row} ** 2, axis=0)",
    "largest": "np.fmax.reduce(np.abs({row}), axis=0)",
}
_NO_LOST_LABELS = "assert all(c.notna().all() for c in [{cells}]), 'Read the labels as text'"
_NO_LOST_ZEROS = "assert not pd.api.types.is_numeric_dtype({cells}), 'Read the labels as text'"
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
    form = _Python(recipe)
    spell_recipe(form)
    body = "".join(f"    {line}\n" if line else "\n" for line in form.lines)
    imports = ["import re"] if recipe.groups else []
    if "NormalDist()" in body:
        imports.append("from statistics import NormalDist")
    helpers = _OPENING + "".join(dict.fromkeys(form.functions))
    opening = "\n".join([*imports, "", helpers]) if imports else helpers
    return f"{opening}{_SCALE}\n{body}    return table\n"


class _Python(Form):
    syntax, blank = _SYNTAX, "np.nan"

    def __init__(self, recipe: Recipe) -> None:
        super().__init__(recipe)
        self.lines: list[str] = []
        self.functions: list[str] = []
        self._count = 0
        if recipe.groups:
            cells = ", ".join(map(_cells, recipe.group_columns))
            details = [sorted(column.label_details) for column in recipe.group_columns]
            self.functions.append(_FOR_GROUPS.replace("DETAILS", repr(details)))
            self.lines.append("# Read the labels as text: dtype=str, keep_default_na=False.")
            self.lines.append(f"groups = groups_of({cells})")
            if _has_labels_like_blanks(recipe):
                self.lines.append(_NO_LOST_LABELS.format(cells=cells))
            for column in recipe.group_columns:
                if "zeros" in column.label_details:
                    self.lines.append(_NO_LOST_ZEROS.format(cells=_cells(column)))
            self.lines.append("")

    def all_of(self, tests: Sequence[str]) -> str:
        return " & ".join(f"({test})" for test in tests)

    def stored(self, expression: str) -> Value:
        return self._variable(f"finite({expression})")

    def has(self, value: Value) -> str:
        return f"np.isfinite({value})"

    def by_group(self, numbers: dict[int, str]) -> str:
        self.functions.append(_FOR_GROUP)
        pairs = (f"{self.recipe.groups[entry]!r}: {number}" for entry, number in numbers.items())
        return f"for_group(table, groups, {{{', '.join(pairs)}}})"

    def numbers(self, cells: Cells) -> Value:
        codes = f", {cells.codes_in_any_precision!r}" if cells.numeric_codes else ""
        reading = f"numbers({_cells(cells.column)}{codes})"
        return self._variable(reading) if self.has_stages else Value(reading)

    def may_be_filled(self, cells: Cells) -> str:
        pattern = fillable_pattern(with_undetected=cells.fills_undetected)
        self.functions.append(_MAY_BE_FILLED.format(pattern=f"(?:{pattern})"))
        codes = f", {cells.word_codes!r}" if cells.word_codes else ""
        return f"may_be_filled({_cells(cells.column)}{codes})"

    def limits(self, cells: Cells) -> Value:
        self.functions.append(_LIMITS)
        return self._variable(f"limits({_cells(cells.column)})")

    def across(self, values: Sequence[Value]) -> str:
        return self._variable(f"np.array({_listed(values)}, float)").text

    def figure(self, figure: Figure, row: str) -> str:
        return _FIGURES[figure].format(row=row)

    def percentiles(self, row: str, shares: Sequence[Value]) -> list[Value]:
        self.functions.append(_PERCENTILES)
        return self._each(f"percentiles({row}, {_listed(shares)})", len(shares))

    def places(self, row: str, values: Sequence[Value]) -> list[Value]:
        return self._each(f"pd.DataFrame({row}).rank().to_numpy() - 1", len(values))

    def rank(self, value: Value) -> Value:
        self.functions.append(_RANKS)
        return self._variable(f"ranks({value})")

    def result(self, column: ColumnRecipe, x: Value) -> Value:
        def steps(entry: int) -> list[str]:
            return [step_expression(column, fit, entry, "x", _SYNTAX) for fit in column.chain.steps]

        if column.score and len(self.recipe.columns) > _MANY_COLUMNS:
            self.lines.append("table = table.copy()")
        self.lines.append(f"x = {x}")
        if groups := self.recipe.groups:
            self.lines.append("x = by_group(x, groups, {")
            for entry in column.chain.known_entries.tolist():
                chain = ", ".join(f"lambda x: {step}" for step in steps(entry))
                self.lines.append(f"    {groups[entry]!r}: [{chain}],")
            self.lines.append("})")
        else:
            self.lines += (f"x = finite({step})" for step in steps(0) if step != "x")
        kept = self._variable("x") if self.recipe.scores else Value("x")
        self.lines += (
            f"table[{column.name!r}] = x" if column.score else f"{_cells(column)} = x",
            "",
        )
        return kept

    def _variable(self, expression: str) -> Value:
        self._count += 1
        self.lines.append(f"x{self._count} = {expression}")
        return Value(f"x{self._count}")

    def _each(self, expression: str, count: int) -> list[Value]:
        matrix = self._variable(expression)
        return [Value(f"{matrix}[{place}]") for place in range(count)]


def _listed(values: Sequence[Value]) -> str:
    return f"[{', '.join(map(str, values))}]"


def _cells(column: SourceColumn) -> str:
    return f"table[{_key(column)}]"


def _key(column: SourceColumn) -> str:
    # pandas makes up its own names for twins and unnamed columns, so those go by position.
    text = column.heading.text
    if not text or column.heading.occurrence:
        return f"table.columns[{column.position}]"
    is_number = text.isascii() and text.isdigit()  # pandas reads a sheet's 2024 as a number
    return f"{text!r} if {text!r} in table else {int(text)}" if is_number else repr(text)
