"""A recipe as a row of spreadsheet formulas, ready to paste beside the table."""

from xlsxwriter.utility import xl_rowcol_to_cell

from core.base.messages import Refusal, error, phrase
from core.codegen.expression import chain_expression
from core.methods import Syntax
from core.numbers.marks import DecimalMark
from core.scaling.plan import RESULT_ENDING
from core.scaling.recipe import ColumnRecipe, Recipe, SourceShape

_SYNTAX = Syntax("IF({test},{then},{otherwise})", nothing=None)
_LONGEST = 7900  # Excel takes 8,192 characters in a formula


def as_formulas(recipe: Recipe, decimal: DecimalMark) -> str:
    """Give the lines from the header's row down to the first row of data."""
    if recipe.groups:
        wording = phrase(
            "One formula cannot hold the numbers of each group. Choose Python or SQL, or look the "
            "numbers up in the table of learned numbers."
        )
        raise Refusal(error(wording))
    if (source := recipe.source).turned:
        wording = phrase("Formulas cannot follow a table that was turned. Export the data instead.")
        raise Refusal(error(wording))
    formulas = "\t".join(_formula(column, source) for column in recipe.columns)
    if decimal == ",":
        formulas = formulas.translate(str.maketrans(",.", ";,"))
    if not source.header:
        return f"{formulas}\n"
    titles = "\t".join(_as_text(column.name + RESULT_ENDING) for column in recipe.columns)
    return titles + "\n" * min(source.first_row - source.header_row, 1000) + f"{formulas}\n"


def place_to_paste(source: SourceShape) -> str:
    """Name the first free cell beside the table's top row."""
    row = source.header_row if source.header else source.first_row
    return str(xl_rowcol_to_cell(row - 1, source.first_column + source.width))


def _formula(column: ColumnRecipe, source: SourceShape) -> str:
    cell = xl_rowcol_to_cell(source.first_row - 1, source.first_column + column.position)
    x = f"ROUND({cell}*100,12)" if column.in_percent else cell
    tests = [f"ISNUMBER({cell})"]
    for value in dict.fromkeys((cell, x)):  # a code may be written without the percent sign
        tests += [f"{value}<>{_SYNTAX.number(code)}" for code in column.numeric_codes]
    test = f"AND({','.join(tests)})" if column.numeric_codes else tests[0]
    scaled = _SYNTAX.where(test, chain_expression(column, 0, x, _SYNTAX, _LONGEST), '""')
    return f'=IFERROR({scaled},"")'.replace(" ", "")


def _as_text(title: str) -> str:
    """Keep a pasted title from being taken for a formula, or for several cells."""
    title = " ".join(title.split())
    return title if title[0].isalnum() else '="{}"'.format(title.replace('"', '""'))
