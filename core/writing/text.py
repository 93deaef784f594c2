"""A table as delimited text."""

from collections.abc import Sequence
from dataclasses import replace
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from core.base.arrays import Texts, containing, flags, text_bytes
from core.base.messages import Refusal, error, excerpt
from core.base.pieces import in_parallel
from core.base.progress import Progress
from core.numbers.marks import DecimalMark
from core.reading.text.delimiter import guess_delimiter
from core.scaling.result import Output, OutputColumn, text_by_column
from core.table.source import ENCODINGS, ONE_COLUMN, Dialect
from core.writing.safely import write_ahead

_FIRST_ROWS = slice(200)
_FEW_COLUMNS = 20  # more leave no doubt


def write_text(
    output: Output,
    file: BinaryIO,
    dialect: Dialect,
    decimal: DecimalMark | None,
    progress: Progress,
) -> None:
    opening = "\ufeff" * dialect.byte_order_mark
    if dialect.announced:
        opening += f"sep={dialect.delimiter}{dialect.line_end}"
    if output.header:
        for_header = replace(dialect, trailing_delimiters=dialect.trailing_in_header)
        opening += name_line(output.columns, for_header)
    file.write(_encoded(opening, dialect.encoding))
    quotes_all = _would_be_cut_wrongly(output, opening, dialect, decimal)

    def lines(rows: slice) -> bytes:
        cells = text_by_column(output.columns, rows, decimal)
        return _encoded(as_lines(cells, dialect, quotes_all=quotes_all), dialect.encoding)

    write_ahead(file, in_parallel(lines, output.slices(progress)))


def _would_be_cut_wrongly(
    output: Output, opening: str, dialect: Dialect, decimal: DecimalMark | None
) -> bool:
    """Whether its separator would be mistaken, as that of `0,1` is for a decimal comma."""
    if dialect.announced or not 1 < len(output.columns) <= _FEW_COLUMNS:
        return False
    sample = opening + as_lines(text_by_column(output.columns, _FIRST_ROWS, decimal), dialect)
    return guess_delimiter(sample) != (dialect.delimiter or ";")


def name_line(columns: Sequence[OutputColumn], dialect: Dialect) -> str:
    names = pa.array([column.name for column in columns], pa.string())
    return as_lines([names.slice(place, 1) for place in range(len(names))], dialect)


def as_lines(columns: Sequence[Texts], dialect: Dialect, *, quotes_all: bool = False) -> str:
    """Join columns of cells into lines, quoting only the cells that need it.

    Arrow's own writer quotes every text, and pandas' is ten times slower.
    """
    delimiter = dialect.delimiter
    if delimiter == ONE_COLUMN and len(columns) > 1:  # a scaled column was added beside it
        delimiter = ";"
    cells, height = pa.concat_arrays(list(columns)), len(columns[0])
    needs_quotes = containing(cells, f'"\r\n{delimiter}') | quotes_all
    if delimiter == " " or len(columns) == 1:  # these would vanish into a gap, or a blank line
        needs_quotes |= containing(cells, "\t") | flags(pc.equal(cells, ""))
    if needs_quotes.any():
        doubled = pc.replace_substring(cells.filter(needs_quotes), '"', '""')
        quoted = pc.binary_join_element_wise('"', doubled, '"', "")
        cells = pc.replace_with_mask(cells, needs_quotes, quoted)
    *parts, last = (cells.slice(index * height, height) for index in range(len(columns)))
    ending = delimiter * dialect.trailing_delimiters + dialect.line_end
    last = pc.binary_join_element_wise(last, ending, "")
    return str(text_bytes(pc.binary_join_element_wise(*parts, last, delimiter)).data, "utf-8")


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
