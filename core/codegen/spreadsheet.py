"""A recipe as a row of spreadsheet formulas, ready to paste beside the table."""

import re
from collections.abc import Iterable, Mapping, Sequence

from core.base.messages import Refusal, error, excerpt, phrase
from core.codegen.cell_rules import (
    LIMIT_SIGNS,
    LIMIT_WORDS,
    MISSING_SIGNS,
    MISSING_WORDS,
    UNDETECTED_WORDS,
    CellRules,
)
from core.codegen.generator import CodeGenerator
from core.codegen.nesting import nested
from core.codegen.recipe_form import RecipeForm
from core.numbers.marks import DecimalMark
from core.plan.plan import RESULT_ENDING
from core.plan.score import ROUNDING_NOISE
from core.recipe.recipe import ColumnRecipe, Recipe
from core.recipe.source import SourceShape
from core.steps import Syntax
from core.steps.form import ColumnCode, GroupColumns, RowAggregate, Value
from core.table.area import cell_name, column_letters
from core.table.labels import PLAIN_NUMBER

_SYNTAX = Syntax("IF({test},{then},{otherwise})", nothing=None)
_LONGEST = 7900  # Excel takes 8,192 characters in a formula
_MOST_COLUMNS = 16_384  # in Excel and LibreOffice
_FIGURES: dict[RowAggregate, str] = {
    "count": "COUNT({row})",
    "sum": "SUM({row})",
    "sizes": '(SUMIF({row},">0")-SUMIF({row},"<0"))',
    "squares": "SUMSQ({row})",
    "largest": "MAX(MAX({row}),-MIN({row}))",
}
_TOO_LARGE = error(
    "This recipe needs more formulas, or longer ones, than a spreadsheet takes. Choose Python "
    "instead."
)


def as_formulas(recipe: Recipe, decimal: DecimalMark) -> str:
    """Give the lines from the header's row down to the first row of data."""
    _check_has_no_groups(recipe)
    if (source := recipe.source).turned:
        wording = phrase("Formulas cannot follow a table that was turned. Export the data instead.")
        raise Refusal(error(wording))
    if source.plates:
        message = error(
            "Formulas cannot follow grids that were read as a list of wells. Export the data "
            "instead, as grids if you like."
        )
        raise Refusal(message)
    if any(
        c.position in source.attached_positions for c in (*recipe.columns, *recipe.needed_inputs)
    ):
        wording = phrase("Formulas cannot reach an attached sheet. Export the data instead.")
        raise Refusal(error(wording))
    generator = CodeGenerator(recipe)
    form = _Sheet(recipe, generator.result_count)
    generator.write(form)
    formulas = "\t".join(_formula(cell, decimal) for cell in (*form.results, *form.workings))
    if not source.header:
        return f"{formulas}\n"
    names = [*form.titles, *(f"working {number + 1}" for number in range(len(form.workings)))]
    titles = "\t".join(map(_as_text, names))
    return titles + "\n" * min(source.first_row - source.header_row, 1000) + f"{formulas}\n"


def _check_has_no_groups(recipe: Recipe) -> None:
    for saved in recipe.steps:
        if recipe.groups_of(saved.step):
            wording = phrase(
                "One formula cannot hold the numbers that {method} has for each group. Choose "
                "Python or SQL, or look the numbers up in the table of learned numbers."
            )
            raise Refusal(error(wording, method=saved.step.short_label))
    for column in recipe.scores:
        if column.score and column.score.groups:
            wording = phrase(
                "{column} is a rank within groups, which formulas cannot give. Choose Python or "
                "SQL."
            )
            raise Refusal(error(wording, column=excerpt(column.name)))


def place_to_paste(source: SourceShape) -> str:
    """Name the first free cell beside the table's top row."""
    row = source.header_row if source.header else source.first_row
    return cell_name(row - 1, source.first_column + source.width)


class _Sheet(RecipeForm):
    """The results come first. What they are worked out from has cells of its own, after them."""

    syntax, blank, round_down = _SYNTAX, '""', "INT"

    def __init__(self, recipe: Recipe, result_count: int) -> None:
        super().__init__(recipe)
        self.titles: list[str] = []
        self.results: list[str] = []
        self.workings: list[str] = []
        self._places: dict[Value, int] = {}  # of the added cells
        self._result_count = result_count

    def all_of(self, tests: Sequence[str]) -> str:
        return f"AND({','.join(tests)})" if len(tests) > 1 else tests[0]

    def expression_of(self, column: ColumnCode) -> str:
        if not column.pending:
            return self.given(column.start.text, column.start)
        steps = nested(column, _LONGEST).get(0, self.blank)
        return self.given(steps, column.start, *column.pending.needs)

    def stored(self, expression: str) -> Value:
        return self._added(expression, self.workings, self._result_count)

    def has(self, value: Value) -> str:
        # Comparing an error, such as #N/A, with a missing code gives that error.
        return f"ISNUMBER({value})" if value in self._places else f"IFERROR({value.test},FALSE())"

    def by_group(self, by: GroupColumns, numbers: Mapping[int, str]) -> str:
        raise NotImplementedError  # such a recipe is refused before

    def numbers(self, cells: CellRules) -> Value:
        cell = self._cell(cells.column.position)
        if cells.answers:
            text = f"LOWER(TRIM({cell}))"
            places = (f"{n}*EXACT({text},LOWER({_literal(w)}))" for w, n in cells.answers.items())
            place = "+".join(places)
            answer = _SYNTAX.where(f"{place}>0", place, self.blank)
            cell = self.stored(_SYNTAX.where(f"ISNUMBER({cell})", cell, answer)).text
        x = f"ROUND({cell}*100,12)" if cells.column.in_percent else cell
        tests = [f"ISNUMBER({cell})"]
        for value in dict.fromkeys((cell, x)):  # a code may be written without the percent sign
            tests += [f"{value}<>{_SYNTAX.number(code)}" for code in cells.numeric_codes]
        return Value(x, self.all_of(tests))

    def label_numbers(self, cells: CellRules, numbers: Mapping[str, int], unmet: int) -> Value:
        column, cell = cells.column, self._cell(cells.column.position)
        if "zeros" in column.label_details:
            wording = phrase(
                "{column} has labels like 01 and 1, which a spreadsheet takes for one, so {method} "
                "has no formula. Choose Python or SQL."
            )
            method = self.recipe.steps_of(column.position)[0].step.method
            raise Refusal(error(wording, column=excerpt(column.name), method=method.short_label))
        heeds_case = "case" in column.label_details
        # A sum, as a formula cannot nest a hundred tests.
        matches = (
            f"{unmet - n}*{_is_label(cell, label, heeds_case)}" for label, n in numbers.items()
        )
        tests = self._missing_tests(cells)
        tests += (f"AND(ISNUMBER({cell}),{cell}={_SYNTAX.number(c)})" for c in cells.numeric_codes)
        place = "-".join([str(unmet), *matches])
        return self.stored(_SYNTAX.where(f"OR({','.join(tests)})", self.blank, place))

    def may_be_filled(self, cells: CellRules, with_undetected: bool) -> str:
        cell = self._cell(cells.column.position)
        text, tests = f"LOWER(TRIM({cell}))", [f"ISNUMBER({cell})", *self._missing_tests(cells)]
        if with_undetected:
            tests += _is_among(text, UNDETECTED_WORDS), f"ISNUMBER({self.limits(cells)})"
            tests.append(_is_among(self._after_limit_sign(cells), LIMIT_WORDS))
        return f"IFERROR(OR({','.join(tests)}),TRUE())"

    def limits(self, cells: CellRules) -> Value:
        text = f'SUBSTITUTE({self._after_limit_sign(cells)},",",".")'
        return Value(f'IFERROR(NUMBERVALUE({text},"."),"")')

    def across(self, values: Sequence[Value]) -> str:
        first = self._places.get(values[0], 0)
        if [self._places.get(x) for x in values] != list(range(first, first + len(values))):
            values = [self.named(x.text, x) for x in values]
        return f"{values[0]}:{values[-1]}"

    def aggregate(self, kind: RowAggregate, row: str) -> str:
        return _FIGURES[kind].format(row=row)

    def percentiles(self, row: str, shares: Sequence[Value]) -> list[Value]:
        return [self.named(f"PERCENTILE({row},{share})", share) for share in shares]

    def ranks(self, row: str, values: Sequence[Value]) -> list[Value]:
        return [
            self.named(f"(RANK({x},{row},1)-RANK({x},{row})+COUNT({row})-1)/2", x) for x in values
        ]

    def rank(self, value: Value, by: GroupColumns) -> Value:
        letters = column_letters(self.recipe.source.first_column + self._places[value])
        bar = f"{value}+ABS({value})*{_SYNTAX.number(ROUNDING_NOISE)}"
        return self.named(f'COUNTIF({letters}:{letters},">"&({bar}))+1', value)

    def put(self, column: ColumnRecipe, expression: str) -> Value:
        self.titles.append(column.name + ("" if column.score else RESULT_ENDING))
        return self._added(expression, self.results, 0)

    def put_words(
        self, column: ColumnRecipe, x: Value, words: Mapping[float, str], own: Value | None = None
    ) -> None:
        parts = (self.only_if(f"{x}={n}", _literal(word)) for n, word in words.items())
        text = "&".join(parts) or self.blank
        cell = self._cell(column.position)
        self.put(column, _SYNTAX.where(self.has(own), cell, text) if own else text)

    def put_instead(self, column: ColumnRecipe, made: Mapping[str, str]) -> None:
        for name, expression in made.items():
            self.titles.append(name)
            self._added(expression, self.results, 0)

    def _added(self, expression: str, formulas: list[str], before: int) -> Value:
        source = self.recipe.source
        place = source.width + before + len(formulas)
        is_too_long = not self.is_plain and len(expression.replace(" ", "")) > _LONGEST
        if is_too_long or source.first_column + place >= _MOST_COLUMNS:
            raise Refusal(_TOO_LARGE)
        formulas.append(expression)
        value = Value(self._cell(place), f"ISNUMBER({self._cell(place)})")
        self._places[value] = place
        return value

    def _cell(self, position: int) -> str:
        source = self.recipe.source
        return cell_name(source.first_row - 1, source.first_column + position)

    def _missing_tests(self, cells: CellRules) -> list[str]:
        text = f"LOWER(TRIM({self._cell(cells.column.position)}))"
        signs = (sign * times for sign in MISSING_SIGNS for times in (1, 2, 3))
        is_marked = _is_among(text, ["", *MISSING_WORDS, *signs])
        return [is_marked, *(f"{text}={_literal(code)}" for code in cells.word_codes)]

    def _after_limit_sign(self, cells: CellRules) -> str:
        """Give the rest of a cell like `<LOD`, and for any other cell a text that is no limit."""
        text = f"LOWER(TRIM({self._cell(cells.column.position)}))"
        rest = f'TRIM(SUBSTITUTE(MID({text},2,99),"=",""))'
        return _SYNTAX.where(_is_among(f"LEFT({text})", LIMIT_SIGNS), rest, '"x"')


def _literal(text: str) -> str:
    return '"{}"'.format(" ".join(text.split()).replace('"', '""'))


def _is_label(cell: str, label: str, heeds_case: bool) -> str:
    """Test for a label, also where the spreadsheet has made a number, date or truth of it."""
    text, wanted = f"TRIM({cell})", _literal(label)
    same = f"EXACT({text},{wanted})" if heeds_case else f"EXACT(LOWER({text}),LOWER({wanted}))"
    if re.fullmatch(PLAIN_NUMBER, label):
        typed = _SYNTAX.number(float(label))
    elif label.upper() in ("TRUE", "FALSE"):
        typed = f"{label.upper()}()"
    elif any(map(str.isdigit, label)):
        typed = f"VALUE({wanted})"
    else:
        return same
    return f"OR({same},IFERROR({cell}={typed},FALSE()))"


def _is_among(text: str, words: Iterable[str]) -> str:
    return f'ISNUMBER(FIND("|"&{text}&"|",{_literal("|".join(["", *words, ""]))}))'


def _formula(expression: str, decimal: DecimalMark) -> str:
    # Spaces go. Beside a decimal comma, semicolons part the arguments.
    signs = str.maketrans(",.", ";," if decimal == "," else ",.", " ")
    parts = f'=IFERROR({expression},"")'.split('"')
    parts[::2] = (part.translate(signs) for part in parts[::2])  # the others lie within quotes
    return '"'.join(parts)


def _as_text(title: str) -> str:
    """Keep a pasted title from being taken for a formula, or for several cells."""
    title = " ".join(title.split())
    return title if title[:1].isalnum() else f"={_literal(title)}"
