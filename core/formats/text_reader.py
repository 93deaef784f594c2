"""Delimited text to a grid, with every cell's text kept."""

import re
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from core.cells import frame_of
from core.formats import decoding, limits
from core.formats.aligned import with_tabs
from core.formats.delimiter import guess_delimiter
from core.formats.grid import Grid
from core.formats.quoting import mend_quotes, swallowed_rows
from core.messages import Refusal, error
from core.progress import Progress, stage, unwatched
from core.source import ONE_COLUMN, Dialect, Origin, ReadOptions, Snippet

_BYTE_ORDER_MARK = "\ufeff"
_ANNOUNCEMENT = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n|\r|\n)', re.IGNORECASE)
_MARKUP = re.compile(r"\s*<(\?xml|!doctype|html|table)[\s>]", re.IGNORECASE)
_ABSENT_FROM_TEXT = b"\x1f"  # the parser needs a delimiter even for one column
_SAMPLE_BYTES = 2**17


def read_text(origin: Origin, options: ReadOptions, progress: Progress) -> Grid:
    text, encoding = _text_of(origin, options)
    marked = text.startswith(_BYTE_ORDER_MARK)
    text = text.removeprefix(_BYTE_ORDER_MARK)
    announcement = _ANNOUNCEMENT.match(text)
    text = text[announcement.end() :] if announcement else text
    if not text or text.isspace():
        raise Refusal(error("{file} is empty. Choose a file with a table in it.", file=origin.name))
    if _MARKUP.match(text):
        wording = (
            "{file} is a web page or XML, not a plain table. Open it in your spreadsheet program "
            "and save it as .xlsx or CSV."
        )
        raise Refusal(error(wording, file=origin.name))

    delimiter = options.delimiter
    if delimiter is None and announcement:
        delimiter = announcement[1]
    if delimiter is None:
        delimiter = guess_delimiter(text)
    if len(delimiter.encode()) > 1 or delimiter in ('"', "\r", "\n", "\0"):
        message = error("“{text}” cannot separate cells. Choose one plain sign.", text=delimiter)
        raise Refusal(message, "delimiter")
    line_end = re.search(r"\r\n|\r|\n", re.sub(r'"[^"]*"', "", text[: limits.MAX_ROW_BYTES // 4]))
    dialect = Dialect(
        delimiter, encoding, marked, line_end[0] if line_end else "\n", bool(announcement)
    )
    guessed = options.encoding is None and not encoding.startswith("utf")
    word = decoding.accented_word(text) if guessed else None

    data = with_tabs(text) if delimiter == " " else text.encode()
    del text
    cells = frame_of(_split(data, delimiter, origin.name, progress))
    cells.index += bool(announcement)
    has_long_cells = b'"' in data and len(cells) < data.count(b"\n") + (not data.endswith(b"\n"))
    notices = swallowed_rows(cells, delimiter) if has_long_cells and delimiter else ()
    return Grid(origin, cells, dialect, word, notices=notices)


def _text_of(origin: Path | Snippet, options: ReadOptions) -> tuple[str, str]:
    if isinstance(origin, Snippet):
        return origin.text, "utf-8"
    data = origin.read_bytes()
    encoding = options.encoding or decoding.guess_encoding(data, origin.name)
    encoding = decoding.exact_encoding(encoding, data)
    return decoding.decode(data, encoding, origin.name), encoding


def _split(data: bytes, delimiter: str, name: str, progress: Progress) -> list[pa.ChunkedArray]:
    """Cut text into columns as wide as its longest row, with null where a row ends early."""
    separator = {ONE_COLUMN: _ABSENT_FROM_TEXT, " ": b"\t"}.get(delimiter, delimiter.encode())
    data = mend_quotes(data, separator, stage(progress, 0, 0.2))
    try:
        lengths = _row_lengths(data, separator)
        usual = max(lengths, key=lambda length: length * lengths[length], default=1)
        limits.check_shape(name, 1, usual)
        regular, others = _parse(data, separator, usual, stage(progress, 0.2, 0.9))
    except pa.ArrowInvalid as failure:
        message = error(
            "{file} has a row of more than {limit} MB, which is more than ScaleLab takes. Check "
            "that it is a table, with one row to a line.",
            file=name,
            limit=limits.MAX_ROW_BYTES // 2**20,
        )
        raise Refusal(message) from failure
    height = len(regular) + len(others)
    limits.check_shape(name, height, max([usual, *(row.actual_columns for row in others)]))
    limits.check_bytes(name, max(c.nbytes for c in regular.columns), limits.MAX_COLUMN_BYTES)
    if not others:
        return list(regular.columns)

    by_length = defaultdict(list)
    for row in others:
        by_length[row.actual_columns].append(row)
    parts = [regular]
    for length, rows in by_length.items():
        # After a blank line, a row that starts with a byte-order mark keeps it.
        text = "".join(f"\n{row.text}" for row in rows)
        parts.append(_parse(text.encode(), separator, length)[0][1:])
    places = np.array([row.number - 1 for rows in by_length.values() for row in rows])
    order = np.argsort(np.concatenate([np.delete(np.arange(height), places), places]))
    return list(pa.concat_tables(parts, promote_options="default").take(order).columns)


def _row_lengths(data: bytes, separator: bytes) -> Counter[int]:
    """Count the first rows that have several cells, by how many."""
    return Counter(row.actual_columns for row in _parse(_head(data), separator, 1)[1])


def _head(data: bytes) -> bytes:
    """Take enough whole lines to judge the rest by."""
    line_end = re.compile(rb"[\r\n]").search(data, _SAMPLE_BYTES)
    return data[: line_end.start()] if line_end else data


def _parse(
    data: bytes, separator: bytes, width: int, progress: Progress = unwatched
) -> tuple[pa.Table, list[csv.InvalidRow]]:
    """Parse the rows that have `width` cells, and hand back the others with their numbers."""
    others: list[csv.InvalidRow] = []

    def set_aside(row: csv.InvalidRow) -> str:
        others.append(row)
        return "skip"

    names = [str(position) for position in range(width)]
    reader = csv.open_csv(
        pa.BufferReader(data or b"\n"),
        # Arrow numbers the rows only when it reads them in order.
        csv.ReadOptions(column_names=names, use_threads=False, block_size=limits.MAX_ROW_BYTES),
        csv.ParseOptions(
            delimiter=separator.decode(),
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    batches = []
    for batch in reader:
        batches.append(batch)
        progress(min(len(batches) * limits.MAX_ROW_BYTES / max(len(data), 1), 1))
    return pa.Table.from_batches(batches, reader.schema), others
