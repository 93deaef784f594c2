"""A table as delimited text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.base.arrays import Texts, containing, equal_runs, text_bytes, to_mask
from core.base.messages import Refusal, error, excerpt
from core.base.pieces import batches, in_parallel
from core.base.progress import Progress
from core.numbers.format import are_fractions, write_rows
from core.numbers.marks import DecimalMark
from core.pipeline.output import SLICE_CELLS, Output
from core.pipeline.output_columns import OutputColumns, text_by_column
from core.reading.text.delimiter import rank_delimiters
from core.table.read_options import DELIMITERS, ENCODINGS, ONE_COLUMN
from core.table.source import Dialect
from core.writing.safely import write_pieces

_FIRST_ROWS = slice(200)
_BETWEEN_NUMBERS = DELIMITERS.keys()  # the user may name a sign that numbers have too
_CELLS_IN_A_JOB = 4 * SLICE_CELLS  # each has a cost for each block
_JOBS_IN_A_PART = 3
_CELLS_FOR_A_FIELD = 100  # in one call
_MOST_ODD = 0.5  # with more blanks and whole numbers, it is quicker to go cell by cell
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
    if dialect.has_sep_line:
        opening += f"sep={dialect.delimiter}{dialect.line_end}"
    if output.header:
        for_header = replace(dialect, trailing_delimiters=dialect.trailing_in_header)
        opening += name_line(output.columns, for_header)
    file.write(_encoded(opening, dialect.encoding))
    quotes_all = _would_be_cut_wrongly(output, opening, dialect, decimal)

    def lines(job: tuple[Output, slice]) -> list[bytes | memoryview]:
        part, rows = job
        texts = _lines_of(part.columns, rows, dialect, decimal, quotes_all=quotes_all)
        encoding = dialect.encoding
        return [t if encoding == "utf-8" else _encoded(str(t, "utf-8"), encoding) for t in texts]

    cells, parts = _CELLS_IN_A_JOB, chain([output], later)
    if output.has_more:  # or each job that waits would hold a whole part of long texts
        cells = min(cells, output.height * len(output.columns) // _JOBS_IN_A_PART)
    jobs = ((part, rows) for part in parts for rows in part.slices(progress, cells))
    write_pieces(file, chain.from_iterable(in_parallel(lines, jobs)))


def _would_be_cut_wrongly(
    output: Output, opening: str, dialect: Dialect, decimal: DecimalMark | None
) -> bool:
    """Whether its separator would be mistaken, as that of `0,1` is for a decimal comma."""
    if dialect.has_sep_line or not 1 < len(output.columns) <= _FEW_COLUMNS:
        return False
    sample = opening + as_lines(text_by_column(output.columns, _FIRST_ROWS, decimal), dialect)
    return rank_delimiters(sample).best != (dialect.delimiter or ";")


def name_line(columns: OutputColumns, dialect: Dialect) -> str:
    delimiter = _delimiter(dialect, len(columns))
    (names,) = _quoted([pa.array(columns.names, pa.string())], delimiter, len(columns))
    return delimiter.join(names.to_pylist()) + _ending(delimiter, dialect)


def as_lines(columns: Sequence[Texts], dialect: Dialect) -> str:
    """Join columns of cells into lines, quoting only the cells that need it.

    Arrow's own writer quotes every text, and pandas' is ten times slower.
    """
    delimiter = _delimiter(dialect, len(columns))
    return str(_joined(_quoted(columns, delimiter, len(columns)), delimiter, dialect), "utf-8")


def _lines_of(
    columns: OutputColumns,
    rows: slice,
    dialect: Dialect,
    decimal: DecimalMark | None,
    *,
    quotes_all: bool,
) -> Iterator[memoryview]:
    """Give lines of UTF-8. Adjacent columns of mostly fractions are written in one go."""
    width, scaled, marks = len(columns), columns.scaled(rows), columns.marks(decimal)
    delimiter, is_odd = _delimiter(dialect, width), ~are_fractions(scaled)
    is_bulk, is_plain = np.asarray(~is_odd.any(axis=1)), columns.is_usual & columns.is_scaled
    if not is_bulk[is_plain].all() and is_odd[is_plain].mean() < _MOST_ODD:
        is_bulk |= is_plain
    is_bulk &= (marks != delimiter) & (delimiter in _BETWEEN_NUMBERS and not quotes_all)
    is_bulk[[place for place, column in columns.special.items() if column.pads_fractions]] = False
    others = np.flatnonzero(~is_bulk)
    unquoted = columns[others].texts(scaled[others], rows, decimal)
    texts = iter(_quoted(unquoted, delimiter, width, every_cell=quotes_all))

    def in_bulk(run: slice) -> Callable[[slice], Texts]:
        lines, odd, mark = scaled[run], is_odd[run], marks.item(run.start)
        fillers, before = pa.array([], pa.string()), np.zeros(lines.shape[1] + 1, np.intp)
        if odd.any():
            fillers = columns[run].texts_at(odd, lines, rows, mark)
            fillers = _quoted([fillers], delimiter, width)[0]
            lines[odd] = np.nan
            before[1:] = np.cumsum(odd.sum(axis=0))
        return lambda some: write_rows(
            lines[:, some].T, mark, delimiter, fillers[before[some.start] : before[some.stop]]
        )

    fields = list[Callable[[slice], Texts]]()
    for run in equal_runs(np.where(is_bulk, marks, "")):
        if is_bulk[run.start]:
            fields.append(in_bulk(run))
        else:
            fields += (cells.__getitem__ for cells in islice(texts, run.stop - run.start))
    cells = max(SLICE_CELLS, _CELLS_FOR_A_FIELD * len(fields))
    for some in batches(scaled.shape[1], max(cells // width, 1)):
        yield _joined([field(some) for field in fields], delimiter, dialect)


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
        needs_quotes |= containing(cells, "\t") | to_mask(pc.equal(cells, ""))
    if not needs_quotes.any():
        return list(columns)
    doubled = pc.replace_substring(cells.filter(needs_quotes), '"', '""')
    quoted = pc.binary_join_element_wise('"', doubled, '"', "")
    cells = pc.replace_with_mask(cells, needs_quotes, quoted)
    return [cells.slice(index * height, height) for index in range(len(columns))]


def _ending(delimiter: str, dialect: Dialect) -> str:
    return delimiter * dialect.trailing_delimiters + dialect.line_end


def _joined(fields: Sequence[Texts], delimiter: str, dialect: Dialect) -> memoryview:
    *parts, last = fields
    last = pc.binary_join_element_wise(last, _ending(delimiter, dialect), "")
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
