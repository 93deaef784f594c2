"""Mending the quotes of delimited text, so that a strict parser loses nothing."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from core.base.arrays import containing, end_to_end, flags
from core.base.messages import Message, first_few, phrase, warning
from core.base.pieces import blocks, runs
from core.base.progress import Progress, stop_if_cancelled
from core.table.cells import text_of

QUOTED = rb'"(?:[^"]++|"")*+"'
_LINE_END = re.compile(rb"\r\n?|\n")


def mend_quotes(data: bytearray, delimiter: bytes, progress: Progress) -> bytearray:
    """Make every quote either wrap a whole cell or belong to its text.

    Parsers take a quote at the start of a cell to open it. A stray one would lose its quotes,
    as in `"Big" Joe`, or swallow the rows below.
    """
    inside = rb"[^%s\r\n]" % re.escape(delimiter)
    start, end = rb"(?<!%s)" % inside, rb"(?!%s)" % inside
    # Two ditto marks, each alone in its cell, look like one cell that runs over a line's end.
    sign = re.escape(delimiter)
    dittos = rb'"(?=[^"]*[\r\n])(?:%s[^"]*+(?<=[%s\r\n])|[\r\n][^"]*+(?<=%s))"(?!")' % (
        sign,
        sign,
        sign,
    )
    quoted = rb"(?!%s)%s" % (dittos, QUOTED)
    # Each match is kept short, as no other thread can run during one.
    sound = re.compile(rb'(?:[^"]{1,256}+|%s%s%s){0,5000}+' % (start, quoted, end))
    padded = re.compile(rb" *+(%s) *+%s" % (quoted, end))
    whole_cell = re.compile(inside + b"*+")

    result = bytearray()
    copied = cell_start = position = 0
    while position < len(data):
        progress(position / len(data))
        if (reached := _end(sound, data, position)) > position:
            position = reached
            continue
        floor = cell_start
        cell_start = max(
            floor, *(data.rfind(edge, floor, position) + 1 for edge in (delimiter, b"\r", b"\n"))
        )
        if wrapped := padded.match(data, cell_start):
            position, mended = wrapped.end(), wrapped[1]
        else:
            position = _end(whole_cell, data, cell_start)
            mended = b'"%s"' % data[cell_start:position].replace(b'"', b'""')
        _extend(result, data, copied, cell_start)
        result += mended
        copied = cell_start = position
    if not copied:
        return data
    _extend(result, data, copied, len(data))
    return result


def _extend(result: bytearray, data: bytearray, start: int, end: int) -> None:
    for run in runs(end - start, 2**22):
        result += data[start + run.start : start + run.stop]


def whole_rows(data: bytearray, size: int) -> Iterator[slice]:
    """Cut text into pieces of about that size, each at a line's end that lies outside quotes."""
    start = 0
    while start < len(data):
        stop_if_cancelled()
        end, quotes = start, 0
        while end < len(data) and (end == start or quotes % 2):
            line_end = _LINE_END.search(data, max(end, start + size))
            earlier, end = end, line_end.end() if line_end else len(data)
            if data.find(b'"', earlier, end) >= 0:  # far quicker than counting none
                quotes += data.count(b'"', earlier, end)
        yield slice(start, end)
        start = end


def swallowed_rows(cells: pd.DataFrame, delimiter: str) -> tuple[Message, ...]:
    """Warn of a cell that reads like several rows: two stray quotes can make a valid one."""
    sign = re.escape(delimiter)
    suspects: set[int] = set()
    for block in blocks(range(cells.shape[1]), len(cells)):
        text = end_to_end([text_of(cells[position]) for position in block])
        broken = np.flatnonzero(containing(text, "\n"))
        text = text.take(broken)
        row_like = flags(pc.greater_equal(pc.count_substring(text, delimiter), cells.shape[1] - 1))
        row_like &= flags(
            pc.match_substring_regex(text, rf"{sign}-?\d[\d.,]*\r?\n|\n-?\d[\d.,]*{sign}")
        )
        suspects.update(cells.index[broken[row_like] % len(cells)])
    wording = phrase(
        "Row {rows} has a quoted cell that runs over several lines and looks like rows of data. "
        "If its quotes are there by mistake, remove them from the file."
    )
    return (warning(wording, rows=first_few(sorted(suspects))),) if suspects else ()


def _end(pattern: re.Pattern[bytes], data: bytearray, position: int) -> int:
    found = pattern.match(data, position)
    return found.end() if found else position
