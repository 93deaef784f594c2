"""What an xlsx sheet's XML says besides its values, which are all that calamine gives."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

import numpy as np
import pyarrow as pa

from core.base.arrays import Flags, Indices
from core.base.progress import stop_if_cancelled
from core.reading.sheets.package import format_codes, link_to, link_to_book, parsed
from core.reading.sheets.tags import ABSENT, Tags
from core.table.looks import FormatRuns

_BYTES_AT_ONCE = 2**19  # so that the arrays made of them stay in the processor's cache
_ROOT = re.compile(rb"<([\w.-]+:)?worksheet\b")
_NO_CELLS = np.empty((3, 0), np.intp)


@dataclass(frozen=True, eq=False)
class Scan:
    """Rows count from 1, and columns from 0."""

    hidden_rows: list[int]
    formats: dict[int, FormatRuns]  # by column
    formulas_without_result: dict[int, list[int]]  # the rows, by column
    around_cells: bytes  # the XML before and after them


def scan_sheet(archive: zipfile.ZipFile, part: str) -> Scan:
    codes = pa.array([*_style_formats(archive), None], pa.string())  # the last for unknown styles
    has_formats = codes.null_count < len(codes)
    format_of_style = np.asarray(codes.dictionary_encode(null_encoding="encode").indices)
    hidden, changes, formulas = list[int](), [_NO_CELLS], [_NO_CELLS]
    around, last_row = list[bytes](), 0
    with archive.open(part) as file:
        for xml, prefix in _whole_rows(file, around):
            tags = Tags(xml, prefix)
            if not len(rows := tags.named(b"row")):
                continue
            stated = tags.numbers(tags.values(rows, b"r"))
            numbers = _counted_on(np.append(last_row, stated), np.append(True, stated > 0))[1:]
            last_row = numbers[-1]
            hiding = tags.values(rows, b"hidden")
            is_hidden = tags.start_with(hiding, b"1") | tags.start_with(hiding, b"true")
            hidden += numbers[is_hidden].tolist()
            if not has_formats and not len(tags.named(b"f")):
                continue
            cells = tags.named(b"c")
            styles = tags.numbers(tags.values(cells, b"s")).clip(max=len(codes) - 1)
            found = np.array([*_places(tags, cells, rows, numbers), format_of_style[styles]])
            changes.append(_changes_of_format(found))
            formulas.append(found[:, _lack_results(tags, cells)])
    distinct, formats = codes.unique(), {}
    for column, first_rows, kinds in _by_column(_changes_of_format(np.hstack(changes))):
        if (used := distinct.take(kinds)).null_count < len(used):
            formats[column] = FormatRuns(first_rows, used)
    lacking = {column: rows.tolist() for column, rows, _ in _by_column(np.hstack(formulas))}
    return Scan(hidden, formats, lacking, b"".join(around))


def _style_formats(archive: zipfile.ZipFile) -> list[str | None]:
    book = link_to_book(archive)
    styles = link_to(archive, book.part, "styles") if book else None
    return format_codes(parsed(archive, styles.part)) if styles else []


def _whole_rows(file: IO[bytes], around: list[bytes]) -> Iterator[tuple[bytes, bytes]]:
    """Give the rows in pieces, with their tags' prefix. What is not rows is added to `around`."""
    text = file.read(_BYTES_AT_ONCE)
    prefix = (root[1] or b"") if (root := _ROOT.search(text)) else b""
    row_start, row_end = b"<%brow" % prefix, b"</%brow>" % prefix
    is_first = True
    while text:
        stop_if_cancelled()
        more = file.read(max(_BYTES_AT_ONCE, len(text)))
        if (end := text.rfind(row_end)) >= 0:
            start = max(text.find(row_start), 0) if is_first else 0
            around.append(text[:start])
            end += len(row_end)
            yield text[start:end], prefix
            text, is_first = text[end:], False
        if not more:
            break
        text += more
    around.append(text)


def _counted_on(numbers: Indices, is_stated: Flags) -> Indices:
    """A row or a cell that does not say where it is follows the one before."""
    if is_stated.all():
        return numbers
    places = np.arange(len(numbers))
    last_stated = np.maximum.accumulate(np.where(is_stated, places, 0))
    return np.asarray(numbers[last_stated] + places - last_stated)


def _places(tags: Tags, cells: Indices, rows: Indices, numbers: Indices) -> tuple[Indices, Indices]:
    """Give each cell's column and row."""
    row_of_cell = np.searchsorted(rows, cells) - 1
    starts_row = np.diff(row_of_cell, prepend=ABSENT) != 0
    stated = tags.columns(tags.values(cells, b"r")).astype(np.intp)
    return _counted_on(stated.clip(min=1), starts_row | (stated > 0)) - 1, numbers[row_of_cell]


def _lack_results(tags: Tags, cells: Indices) -> Flags:
    """Mark the formulas that were never worked out. An empty text is a result too."""
    lacks = np.zeros(len(cells), bool)
    if not len(formulas := tags.named(b"f")) or not len(cells):
        return lacks
    lacks[np.searchsorted(cells, formulas) - 1] = True
    results = tags.named(b"v")
    owners = np.searchsorted(cells, results) - 1
    is_text = tags.start_with(tags.values(cells[owners], b"t"), b"str")
    lacks[owners[is_text | tags.hold_text(results)]] = False
    lacks[np.searchsorted(cells, tags.named(b"is")) - 1] = False
    return lacks


def _changes_of_format(cells: Indices) -> Indices:
    """Of cells given as (columns, rows, formats), keep those that differ from the one above."""
    cells = _sorted_by_column(cells)
    columns, _, formats = cells
    return cells[:, (np.diff(columns, prepend=-1) != 0) | (np.diff(formats, prepend=-1) != 0)]


def _sorted_by_column(cells: Indices) -> Indices:
    short = cells[0].astype(np.uint16)  # which NumPy sorts in linear time
    return cells.take(np.argsort(short, kind="stable"), axis=1)


def _by_column(cells: Indices) -> Iterator[tuple[int, Indices, Indices]]:
    cells = _sorted_by_column(cells)
    starts = np.flatnonzero(np.diff(cells[0], prepend=-1))
    for columns, rows, formats in np.split(cells, starts, axis=1)[1:]:
        yield int(columns[0]), rows, formats
