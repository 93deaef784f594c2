"""A recipe as a Python function over a DataFrame."""

from collections import Counter
from collections.abc import Mapping, Sequence

import pyarrow as pa

from core.codegen import python_functions as functions
from core.codegen.cell_rules import CellRules, fillable_pattern
from core.codegen.generator import CodeGenerator
from core.codegen.recipe_form import RecipeForm
from core.numbers.parse import is_missing
from core.plan.rules import FILE_ORDER
from core.recipe.recipe import ColumnRecipe, GroupLabels, Recipe
from core.recipe.source import SourceColumn
from core.steps import Syntax
from core.steps.form import ColumnCode, GroupColumns, Neighbour, RowAggregate, Value
from core.table.names import unique_names, with_default_names

_SYNTAX = Syntax("np.where({test}, {then}, {otherwise})", "np.nan", has_numpy=True)
_MANY_COLUMNS = 50  # pandas warns of adding to a table in 100 pieces, and a copy joins them
_FIGURES: dict[RowAggregate, str] = {
    "count": "np.isfinite({row}).sum(axis=0)",
    "sum": "np.nansum({row}, axis=0)",
    "sizes": "np.nansum(np.abs({row}), axis=0)",
    "squares": "np.nansum({row} ** 2, axis=0)",
    "largest": "np.fmax.reduce(np.abs({row}), axis=0)",
}
_NO_LOST_LABELS = "assert all(c.notna().all() for c in [{cells}]), 'Read the labels as text'"
_NO_LOST_ZEROS = "assert not pd.api.types.is_numeric_dtype({cells}), 'Read the labels as text'"
_NO_LOST_ANSWERS = "assert {cells}.notna().all(), 'Read the answers with keep_default_na=False'"
_NO_RESULTS = "np.full(len(table), np.nan)"
_SCALE = '''

@np.errstate(all="ignore")  # a value with no result gives NaN
def scale({arguments}):
    """Return a scaled copy of a pandas DataFrame. Made by ScaleLab."""
    table = table.copy()
'''
_TIMES = (
    "# `times` has each row's date or number, as pd.to_datetime(table['Date']) does. With None,",
    "# the rows are in time order already.",
)


def _has_labels_like_blanks(groups: GroupLabels) -> bool:
    """Whether pandas, which reads `NA` as a blank, would take one group for another."""
    columns = (pa.array(set(labels), pa.string()) for labels in zip(*groups, strict=True))
    return any(is_missing(labels).sum() > 1 for labels in columns)


def as_python(recipe: Recipe) -> str:
    form = _Python(recipe)
    CodeGenerator(recipe).write(form)
    lines = form.lines
    if target := recipe.optional_target:
        lines = _with_stand_in(target, lines)
    elif (source := recipe.target_column) and not recipe.scaled_target and source.missing_codes:
        form.blank_codes(CellRules.of(source))
    if form.replacements:  # last, as it moves the columns that are found by their position
        lines = [*lines, "table = replaced(table, {", *form.replacements, "})"]
    if names := recipe.dropped_names:
        lines = [
            *lines,
            f"table = table.drop(columns={_keys_of(recipe, names)!r}, errors='ignore')",
        ]
    body = "".join(f"    {line}\n" if line else "\n" for line in lines)
    imports = ["import re"] if functions.LABEL in form.functions else []
    if "NormalDist()" in body:
        imports.append("from statistics import NormalDist")
    helpers = functions.OPENING + "".join(dict.fromkeys(form.functions))
    opening = "\n".join([*imports, "", helpers]) if imports else helpers
    arguments = "table, times" if form.needs_times else "table"
    return f"{opening}{_SCALE.format(arguments=arguments)}\n{body}    return table\n"


def _with_stand_in(target: SourceColumn, lines: list[str]) -> list[str]:
    """Give a table that lacks the target a blank one, for as long as these lines take."""
    name = target.heading.text
    if not name or target.heading.occurrence:  # it goes by its position, so it must be there
        return lines
    return [
        f"target = {_key(target)}",
        "lacks_target = target not in table",
        "if lacks_target:",
        f"    table.insert(min({target.position}, table.shape[1]), target, np.nan)",
        "",
        *lines,
        "if lacks_target:",
        "    del table[target]",
    ]


def _keys_of(recipe: Recipe, names: Sequence[str]) -> list[str | int]:
    """Give what pandas calls these columns."""
    written, wanted, keys = recipe.written_names, set(names), list[str | int]()
    uses = Counter[str]()
    for position, (text, shown) in enumerate(
        zip(written, unique_names(with_default_names(written)), strict=True)
    ):
        key = f"{text}.{uses[text]}" if text and uses[text] else text or f"Unnamed: {position}"
        uses[text] += 1
        if recipe.names.get(position, shown) in wanted:
            keys.append(key if recipe.source.header else position)
    return keys


class _Python(RecipeForm):
    syntax, blank, equals, round_down = _SYNTAX, "np.nan", "==", "np.floor"
    knows_time = reads_spelled = True

    def __init__(self, recipe: Recipe) -> None:
        super().__init__(recipe)
        self.lines: list[str] = []
        self.functions: list[str] = []
        self.replacements: list[str] = []
        self._count = 0
        self._groups: dict[GroupColumns, str] = {}  # their variables
        ranked = (column.score.groups for column in recipe.scores if column.score)
        series = [recipe.rows.groups_of(s.step) for s in recipe.steps if s.step.follows_time]
        groupings = list(dict.fromkeys(filter(None, (*self.groupings, *ranked, *series))))
        if groupings or any(column.labels is not None for column in recipe.columns):
            self.functions.append(functions.LABEL)
            self.lines.append("# Read the labels as text: dtype=str, keep_default_na=False.")
        for by in groupings:
            self._read_groups(by)
        self.needs_times = bool(series) and recipe.rows.time != FILE_ORDER
        self.lines += _TIMES if self.needs_times else ()
        self._timelines = {by: self._timeline(by) for by in dict.fromkeys(series)}

    def _timeline(self, by: GroupColumns) -> Value:
        self.functions.append(functions.TIMELINE)
        groups = f", {self._groups[by]}" if by else ""
        return self._variable(f"Timeline(table, {'times' if self.needs_times else None}{groups})")

    def _read_groups(self, by: GroupColumns) -> None:
        columns = [self.sources[position] for position in by]
        cells = ", ".join(map(_cells, columns))
        details = [sorted(column.label_details) for column in columns]
        self._groups[by] = name = f"groups{len(self._groups) + 1 if self._groups else ''}"
        self.functions.append(functions.GROUPS)
        self.lines.append(f"{name} = Groups([{cells}], differ_by={details!r})")
        if _has_labels_like_blanks(self.recipe.groups.get(by, ())):
            self.lines.append(_NO_LOST_LABELS.format(cells=cells))
        for column in columns:
            self._check_zeros(column)
        self.lines.append("")

    def _check_zeros(self, column: SourceColumn) -> None:
        if "zeros" in column.label_details:
            self.lines.append(_NO_LOST_ZEROS.format(cells=_cells(column)))

    def all_of(self, tests: Sequence[str]) -> str:
        return " & ".join(f"({test})" for test in tests)

    def expression_of(self, column: ColumnCode) -> str:
        if not (pending := column.pending):
            return column.start.text
        self.lines.append(f"x = {column.start}")
        if pending.by:
            self.functions.append(functions.BY_GROUP)
            self.lines.append(f"x = by_group(x, {self._groups[pending.by]}, {{")
            for group, chain in pending.chains.items():
                steps = ", ".join(f"lambda x: {step('x')}" for step in chain)
                self.lines.append(f"    {self.recipe.groups[pending.by][group]!r}: [{steps}],")
            self.lines.append("})")
        else:
            spelled = [step("x") for step in pending.chains[0]] if pending.chains else [_NO_RESULTS]
            self.lines += (f"x = finite({step})" for step in spelled if step != "x")
        return "x"

    def stored(self, expression: str) -> Value:
        return self._variable(f"finite({_NO_RESULTS if expression == self.blank else expression})")

    def has(self, value: Value) -> str:
        return f"np.isfinite({value})"

    def by_group(self, by: GroupColumns, numbers: Mapping[int, str]) -> str:
        self.functions.append(functions.FOR_GROUP)
        pairs = (f"{self.recipe.groups[by][group]!r}: {x}" for group, x in numbers.items())
        return f"for_group(table, {self._groups[by]}, {{{', '.join(pairs)}}})"

    def numbers(self, cells: CellRules) -> Value:
        codes = f", {cells.codes_in_any_precision!r}" if cells.numeric_codes else ""
        if cells.has_answers_like_blanks:
            self.lines.append(_NO_LOST_ANSWERS.format(cells=_cells(cells.column)))
        reading = f"numbers({self._plain(cells)}{codes})"
        return Value(reading) if self.is_plain else self._variable(reading)

    def _plain(self, cells: CellRules) -> str:
        """Give its cells, with plain numbers in the place of answers and durations."""
        text = _cells(cells.column)
        if cells.answers:
            self.functions += functions.WORDS, functions.ANSWERS
            text = f"answers({text}, {cells.answers!r})"
        if cells.column.is_spelled:
            self.functions.append(functions.SPELLED)
            text = f"spelled({text})"
        return text

    def label_numbers(self, cells: CellRules, numbers: Mapping[str, int], unmet: int) -> Value:
        self.functions += functions.WORDS, functions.LABEL_PLACES
        self._check_zeros(cells.column)
        known = numbers, unmet, sorted(cells.column.label_details), f"(?:{cells.no_label_pattern})"
        arguments = ", ".join([_cells(cells.column), *map(repr, known)])
        return self._variable(f"label_places({arguments})")

    def may_be_filled(self, cells: CellRules, with_undetected: bool) -> str:
        name = "may_be_filled_or_undetected" if with_undetected else "may_be_filled"
        pattern = fillable_pattern(with_undetected=with_undetected)
        self.functions += (
            functions.WORDS,
            functions.MAY_BE_FILLED.format(name=name, pattern=f"(?:{pattern})"),
        )
        codes = f", {cells.word_codes!r}" if cells.word_codes else ""
        return f"{name}({self._plain(cells)}{codes})"

    def limits(self, cells: CellRules) -> Value:
        self.functions += functions.WORDS, functions.LIMITS
        return self._variable(f"limits({_cells(cells.column)})")

    def times(self, by: GroupColumns) -> Value:
        return Value(f"{self._timelines[by]}.times")

    def neighbour(
        self, x: Value, by: GroupColumns, how: Neighbour, limit: int | None = None
    ) -> Value:
        found = f"{self._timelines[by]}.of({x}).{how}({f'limit={limit}' if limit else ''})"
        return self._variable(f"{found}.sort_index().to_numpy()")

    def blank_codes(self, cells: CellRules) -> None:
        """Leave a column as it is but for its missing codes, if the table has it."""
        self.functions.append(functions.WORDS)
        own = _cells(cells.column)
        numbers = f"pd.to_numeric({self._plain(cells)}, errors='coerce')"
        numbers += f".isin({cells.codes_in_any_precision!r})"
        is_code = f"{numbers} | words({own}).isin({cells.word_codes!r})"
        self.lines += f"if ({_key(cells.column)}) in table:", f"    {own} = {own}.mask({is_code})"

    def across(self, values: Sequence[Value]) -> str:
        return self._variable(f"np.array({_listed(values)}, float)").text

    def aggregate(self, kind: RowAggregate, row: str) -> str:
        return _FIGURES[kind].format(row=row)

    def percentiles(self, row: str, shares: Sequence[Value]) -> list[Value]:
        self.functions.append(functions.PERCENTILES)
        return self._each(f"percentiles({row}, {_listed(shares)})", len(shares))

    def ranks(self, row: str, values: Sequence[Value]) -> list[Value]:
        return self._each(f"pd.DataFrame({row}).rank().to_numpy() - 1", len(values))

    def rank(self, value: Value, by: GroupColumns) -> Value:
        self.functions += [functions.RANKS, functions.RANKS_WITHIN] if by else [functions.RANKS]
        ranks = f"ranks_within({value}, {self._groups[by]})" if by else f"ranks({value})"
        return self._variable(ranks)

    def put(self, column: ColumnRecipe, expression: str) -> Value:
        kept = self._variable(expression) if self.recipe.scores else Value(expression)
        if column.score and len(self.recipe.columns) > _MANY_COLUMNS:
            self.lines.append("table = table.copy()")
        place = f"table[{column.name!r}]" if column.score else _cells(column)
        self.lines += f"{place} = {kept}", ""
        return kept

    def put_words(
        self, column: ColumnRecipe, x: Value, words: Mapping[float, str], own: Value | None = None
    ) -> None:
        texts = f"pd.Series({x}, table.index).map({words!r})"
        if own:
            texts = f"{_cells(column)}.astype(object).where({self.has(own)}, {texts})"
        self.put(column, texts)

    def put_instead(self, column: ColumnRecipe, made: Mapping[str, str]) -> None:
        self.functions.append(functions.REPLACED)
        key = repr(column.name) if column.score else _key(column)
        new = [f"        {name!r}: {x}," for name, x in made.items()]
        self.replacements += [f"    {key}: {{", *new, "    },"] if new else [f"    {key}: {{}},"]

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
