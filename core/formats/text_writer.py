"""A table as delimited text."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Texts, flags
from core.messages import Refusal, error, excerpt
from core.numbers import DecimalMark
from core.output import Output
from core.progress import Progress
from core.source import ENCODINGS, ONE_COLUMN, Dialect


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
        opening += as_lines([pa.array([column.name]) for column in output.columns], for_header)
    file.write(_encoded(opening, dialect.encoding))
    for rows in output.slices(progress):
        lines = as_lines([column.text(rows, decimal) for column in output.columns], dialect)
        file.write(_encoded(lines, dialect.encoding))


def as_lines(columns: Sequence[Texts], dialect: Dialect) -> str:
    """Join columns of cells into lines, quoting only the cells that need it.

    Arrow's own writer quotes every text, and pandas' is ten times slower.
    """
    delimiter = dialect.delimiter
    if delimiter == ONE_COLUMN and len(columns) > 1:  # a scaled column was added beside it
        delimiter = ";"
    risky = r'["\r\n]' + (f"|{re.escape(delimiter)}" if delimiter else "")
    if delimiter == " " or len(columns) == 1:
        risky += r"|^$|\t"  # these would vanish into a gap, or make a blank line
    height = len(columns[0])
    cells = pa.concat_arrays(list(columns))
    needs_quotes = flags(pc.match_substring_regex(cells, risky))
    if needs_quotes.any():
        doubled = pc.replace_substring(cells.filter(needs_quotes), '"', '""')
        quoted = pc.binary_join_element_wise('"', doubled, '"', "")
        cells = pc.replace_with_mask(cells, needs_quotes, quoted)
    parts = (cells.slice(index * height, height) for index in range(len(columns)))
    lines = pc.binary_join_element_wise(*parts, delimiter)
    ending = delimiter * dialect.trailing_delimiters + dialect.line_end
    return ending.join(lines.to_pylist()) + ending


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
