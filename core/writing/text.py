"""A table as delimited text."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, groupby, islice
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.base.arrays import Texts, containing, flags, text_bytes
from core.base.messages import Refusal, error, excerpt
from core.base.pieces import in_parallel
from core.base.progress import Progress
from core.numbers.format import are_fractions, write_rows
from core.numbers.marks import DecimalMark
from core.pipeline.output import Output, OutputColumn, completed_texts, text_by_column
from core.reading.text.delimiter import rank_delimiters
from core.table.source import DELIMITERS, ENCODINGS, ONE_COLUMN, Dialect
from core.writing.safely import write_ahead

_FIRST_ROWS = slice(200)
_BETWEEN_NUMBERS = DELIMITERS.keys()  # the user may name a sign that numbers have too
_FEW_COLUMNS = 20  # more leave no doubt


def write_text(
    output: Output,
    later: Iterable[Output],
    file: BinaryIO,
    dialect: Dialect,
    decimal: DecimalMark | None,
    progress: Progress,
) -> None:
    """Write a table, or the first part of one and then the later ones."""
    opening = "\ufeff" if dialect.byte_order_mark else ""
    if dialect.announced:
        opening += f"sep={dialect.delimiter}{dialect.line_end}"
    if output.header:
        for_header = replace(dialect, trailing_delimiters=dialect.trailing_in_header)
        opening += name_line(output.columns, for_header)
    file.write(_encoded(opening, dialect.encoding))
    quotes_all = _would_be_cut_wrongly(output, opening, dialect, decimal)

    def lines(job: tuple[Output, slice]) -> bytes | memoryview:
        part, rows = job
        text = _lines_of(part.columns, rows, dialect, decimal, quotes_all=quotes_all)
        return (
            text if dialect.encoding == "utf-8" else _encoded(str(text, "utf-8"), dialect.encoding)
        )

    jobs = ((part, rows) for part in chain([output], later) for rows in part.slices(progress))
    write_ahead(file, in_parallel(lines, jobs))


def _would_be_cut_wrongly(
    output: Output, opening: str, dialect: Dialect, decimal: DecimalMark | None
) -> bool:
    """Whether its separator would be mistaken, as that of `0,1` is for a decimal comma."""
    if dialect.announced or not 1 < len(output.columns) <= _FEW_COLUMNS:
        return False
    sample = opening + as_lines(text_by_column(output.columns, _FIRST_ROWS, decimal), dialect)
    return rank_delimiters(sample).best != (dialect.delimiter or ";")


def name_line(columns: Sequence[OutputColumn], dialect: Dialect) -> str:
    names = pa.array([column.name for column in columns], pa.string())
    return as_lines([names.slice(place, 1) for place in range(len(names))], dialect)


def as_lines(columns: Sequence[Texts], dialect: Dialect) -> str:
    """Join columns of cells into lines, quoting only the cells that need it.

    Arrow's own writer quotes every text, and pandas' is ten times slower.
    """
    delimiter = _delimiter(dialect, len(columns))
    return str(_joined(_quoted(columns, delimiter, len(columns)), delimiter, dialect), "utf-8")


def _lines_of(
    columns: Sequence[OutputColumn],
    rows: slice,
    dialect: Dialect,
    decimal: DecimalMark | None,
    *,
    quotes_all: bool,
) -> memoryview:
    """Give lines of UTF-8. Adjacent columns of fractions are written in one go, for speed."""
    delimiter = _delimiter(dialect, len(columns))
    scaled = np.array([column.scaled(rows) for column in columns])
    is_bare = np.asarray(are_fractions(scaled).all(axis=1))
    is_bare &= delimiter in _BETWEEN_NUMBERS and not quotes_all

    def mark_if_bare(column: OutputColumn, bare: bool) -> DecimalMark | None:
        mark = decimal or column.column.decimal
        return mark if bare and not column.pads_fractions and mark != delimiter else None

    marks = list(map(mark_if_bare, columns, is_bare.tolist()))
    others = [place for place, mark in enumerate(marks) if mark is None]
    texts = completed_texts([columns[place] for place in others], scaled[others], rows, decimal)
    cells = iter(_quoted(texts, delimiter, len(columns), every_cell=quotes_all))
    fields = list[Texts]()
    for mark, run in groupby(range(len(columns)), marks.__getitem__):
        places = list(run)
        if mark is None:
            fields += islice(cells, len(places))
        else:
            fields.append(write_rows(scaled[places[0] : places[-1] + 1].T, mark, delimiter))
    return _joined(fields, delimiter, dialect)


def _delimiter(dialect: Dialect, width: int) -> str:
    is_added_to = dialect.delimiter == ONE_COLUMN and width > 1  # a scaled column beside it
    return ";" if is_added_to else dialect.delimiter


def _quoted(
    columns: Sequence[Texts], delimiter: str, width: int, *, every_cell: bool = False
) -> list[Texts]:
    if not columns:
        return []
    cells, height = pa.concat_arrays(list(columns)), len(columns[0])
    needs_quotes = containing(cells, f'"\r\n{delimiter}') | every_cell
    if delimiter == " " or width == 1:  # these would vanish into a gap, or a blank line
        needs_quotes |= containing(cells, "\t") | flags(pc.equal(cells, ""))
    if not needs_quotes.any():
        return list(columns)
    doubled = pc.replace_substring(cells.filter(needs_quotes), '"', '""')
    quoted = pc.binary_join_element_wise('"', doubled, '"', "")
    cells = pc.replace_with_mask(cells, needs_quotes, quoted)
    return [cells.slice(index * height, height) for index in range(len(columns))]


def _joined(fields: Sequence[Texts], delimiter: str, dialect: Dialect) -> memoryview:
    *parts, last = fields
    ending = delimiter * dialect.trailing_delimiters + dialect.line_end
    last = pc.binary_join_element_wise(last, ending, "")
    return text_bytes(pc.binary_join_element_wise(*parts, last, delimiter)).data


def _encoded(text: str, encoding: str) -> bytes:
    try:
        return text.encode(encoding)
    except UnicodeEncodeError as failure:
        message = error(
            "The encoding {encoding} has no letter “{letter}”, which the table has in {place}. "
            "Export it as Unicode (UTF-8) instead.",
            encoding=ENCODINGS.get(encoding, encoding),
            letter=text[failure.start],
            place=excerpt(text[max(failure.start - 12, 0) : failure.start + 12]),
        )
        raise Refusal(message) from failure
