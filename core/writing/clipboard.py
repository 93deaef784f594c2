"""Cells as the text that spreadsheets paste."""

from collections.abc import Sequence

import pyarrow as pa

from core.base.arrays import Rows
from core.base.messages import Message, Refusal, error
from core.base.pieces import are_whole
from core.numbers.format import write_numbers
from core.numbers.marks import DecimalMark
from core.scaling.learned_numbers import LearnedNumbers
from core.scaling.result import OutputColumn, text_by_column
from core.table.source import Dialect, Snippet
from core.table.table import Table
from core.writing.read_back import guarded_texts, safe_as_text
from core.writing.text import as_lines, name_line

MAX_COPIED_CELLS = 5_000_000

_FOR_SPREADSHEETS = Dialect(delimiter="\t")


def clipboard_mark(table: Table, system: DecimalMark) -> DecimalMark:
    """Give the mark that the user's spreadsheet expects: the system's, or that of pasted cells."""
    is_pasted = table.source.options.keep_blank_rows and isinstance(table.source.origin, Snippet)
    shows_its_mark = is_pasted and not all(are_whole(column.values) for column in table.columns)
    return table.source.decimal if shows_its_mark else system


def for_clipboard(
    columns: Sequence[OutputColumn], rows: Rows, decimal: DecimalMark, *, header: bool
) -> tuple[str, list[Message]]:
    """Give cells as the tab-separated text that spreadsheets paste."""
    cells = len(columns) * len(columns[0].column.values[rows])
    if cells > MAX_COPIED_CELLS:
        message = error(
            "That is {cells:,} cells, and the clipboard takes up to {limit:,}. Export them to a "
            "file instead.",
            cells=cells,
            limit=MAX_COPIED_CELLS,
        )
        raise Refusal(message)
    columns, notices = safe_as_text(columns, decimal)
    names = name_line(columns, _FOR_SPREADSHEETS) if header else ""
    return names + as_lines(text_by_column(columns, rows, decimal), _FOR_SPREADSHEETS), notices


def numbers_as_text(numbers: LearnedNumbers, delimiter: str, decimal: DecimalMark) -> str:
    dialect, titles = Dialect(delimiter), guarded_texts(pa.array(numbers.titles))
    columns = [*map(guarded_texts, numbers.texts), write_numbers(numbers.values, decimal)]
    heading = as_lines([titles[place : place + 1] for place in range(len(titles))], dialect)
    return heading + as_lines(columns, dialect)
