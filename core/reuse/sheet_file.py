"""The Columns sheet as a file, or as pasted cells."""

import csv
import io
import math
import re
from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa

from core.base import limits
from core.base.messages import Message, Refusal, error, excerpt, listed
from core.numbers.format import format_exact
from core.numbers.marks import DecimalMark
from core.plan.sheet.block import Block
from core.plan.sheet.sheet import NAME_HEADING, Fact, Sheet, SheetRow
from core.reading.grid import Grid
from core.reading.opening import read_grid
from core.reading.read import table_in
from core.table.cells import text_of
from core.table.column import Column
from core.table.names import FORMULA_START, folded
from core.table.origin import Origin, title_of
from core.table.read_options import DELIMITERS, ONE_COLUMN, ReadOptions
from core.table.source import Dialect
from core.writing.read_back import guarded_texts
from core.writing.text import as_lines

_ROWS_SEARCHED = 20  # for the headings, under a title
_FACTS = {fact.heading: fact for fact in Fact}
_GUARD = re.compile(rf"^'(?={FORMULA_START})")
_NO_HEADINGS = error(
    "{sheet} is no Columns sheet, as it has no heading “column”. Put that above the columns' "
    "names, and beside it any of: {headings}."
).with_kind("no_headings")
_UNKNOWN = error("{heading} is no heading of a Columns sheet. Those are: column, {headings}.")
_TWICE = error("The heading {heading} is there twice. Keep one of them.")
_NO_NAME = error("It has no name under “column”. Add the name, or delete the row.")
_NO_CELLS = error("The clipboard holds one long text. Copy cells in your spreadsheet instead.")
_TOO_LONG = error(
    "{sheet} has {rows:,} rows, and a Columns sheet takes up to {limit:,}. Give each column of the "
    "table one row."
)
_NO_ROWS = error("{sheet} lists no columns. Add a row for each, under the headings.")


def read_sheet(origin: Origin) -> Sheet:
    sheet = Sheet((), title_of(origin))
    grid, header = _headed_grid(origin, title_of(origin))
    if (last := int(grid.cells.index[-1])) == header:
        raise Refusal(_NO_ROWS.with_values(sheet=sheet.title))
    # Every row is wanted, even that of a score named Total.
    options = ReadOptions(keep_totals=True)
    if header:
        options = replace(options, header_row=header, first_row=header + 1, last_row=last)
    table = table_in(grid, options, needs_numbers=False)
    if table.height > (limit := limits.MAX_SHEET_ROWS):
        raise Refusal(_TOO_LONG.with_values(sheet=sheet.title, rows=table.height, limit=limit))
    columns = dict[str, list[str]]()
    for name, written, column in zip(table.names, table.written_names, table.columns, strict=True):
        key = _key(written)
        cells = _texts(column, is_number=key in _FACTS and _FACTS[key].is_number)
        if key in columns:
            raise sheet.refusal(_TWICE.with_values(heading=excerpt(name)), header or None)
        if key == NAME_HEADING or key in _FACTS:
            columns[key] = cells
        elif key or any(cells):
            problem = _UNKNOWN.with_values(heading=excerpt(name), headings=listed(_FACTS))
            raise sheet.refusal(problem, header or None)
    names, rows = columns.pop(NAME_HEADING), []
    facts = [_FACTS[key] for key in columns]
    for number, name, *cells in zip(table.cells.index, names, *columns.values(), strict=True):
        if name:
            rows.append(SheetRow(name, dict(zip(facts, cells, strict=True)), int(number)))
        elif any(cells):
            raise sheet.refusal(_NO_NAME, int(number))
    return replace(sheet, rows=tuple(rows))


def sheet_text(
    sheet: Sheet, delimiter: str, decimal: DecimalMark, facts: Sequence[Fact] = tuple(Fact)
) -> str:
    """Write it for a spreadsheet. No cell can run as a formula."""
    columns = [[NAME_HEADING, *(row.name for row in sheet.rows)]]
    columns += ([fact.heading, *_written(sheet, fact, decimal)] for fact in facts)
    return _lines(columns, delimiter)


def block_text(sheet: Sheet, decimal: DecimalMark, facts: Sequence[Fact]) -> str:
    """Write only its cells, for the clipboard."""
    return _lines([_written(sheet, fact, decimal) for fact in facts], "\t")


def pasted_block(text: str) -> Block | None:
    """Cut a spreadsheet's clipboard into cells. Give None if they are a sheet with headings."""
    for line in text.splitlines()[:_ROWS_SEARCHED]:
        keys = {_key(cell.strip('" ')) for cell in re.split(r"[\t,;]", line)}
        if NAME_HEADING in keys and len(keys) > 1:
            return None
    try:
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter="\t"))
    except csv.Error:
        raise Refusal(_NO_CELLS) from None
    return [[_GUARD.sub("", cell).strip() for cell in row] or [""] for row in rows]


def _written(sheet: Sheet, fact: Fact, decimal: DecimalMark) -> list[str]:
    texts = [row.cells.get(fact, "") for row in sheet.rows]
    return [text.replace(".", decimal) for text in texts] if fact.is_number else texts


def _lines(columns: Sequence[Sequence[str]], delimiter: str) -> str:
    guarded = [guarded_texts(pa.array(column, pa.string())) for column in columns]
    return as_lines(guarded, Dialect(delimiter=delimiter))


def _headed_grid(origin: Origin, title: Message) -> tuple[Grid, int]:
    """Find the headings' row, on any of a workbook's sheets. A sheet has few numbers by which
    to guess its separator, so the others are tried too. Row 0 is names apart from the cells."""
    first = read_grid(origin, ReadOptions())
    others = [ReadOptions(sheet=name) for name in first.sheets if name != first.sheet]
    if first.dialect:
        others = [ReadOptions(delimiter=d) for d in (*DELIMITERS, ONE_COLUMN) if d != " "]
    usual = [] if first.dialect and first.dialect.delimiter == " " else [None]
    for options in (*usual, *others):
        try:
            grid = read_grid(origin, options) if options else first
        except Refusal:
            continue
        if NAME_HEADING in map(_key, grid.names or ()):
            return grid, 0
        for place, number in enumerate(grid.cells.index[:_ROWS_SEARCHED]):
            if NAME_HEADING in map(_key, grid.cells.row_text(place)):
                return grid, int(number)
    raise Refusal(_NO_HEADINGS.with_values(sheet=title, headings=listed(_FACTS)))


def _key(heading: str) -> str:
    return " ".join(re.split(r"[\s_-]+", folded(heading)))


def _texts(column: Column, *, is_number: bool) -> list[str]:
    """Give numbers with a point, whatever marks the file writes them with."""
    texts = [_GUARD.sub("", t).strip() for t in text_of(column.cells).fill_null("").to_pylist()]
    if not is_number:
        return texts
    values = column.values.tolist()
    return [t if math.isnan(v) else format_exact(v) for t, v in zip(texts, values, strict=True)]
