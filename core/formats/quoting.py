"""Mending the quotes of delimited text, so that a strict parser loses nothing."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import flags
from core.cells import blocks, text_of
from core.messages import Message, first_few, warning
from core.progress import Progress

QUOTED = rb'"(?:[^"]++|"")*+"'


def mend_quotes(data: bytes, delimiter: bytes, progress: Progress) -> bytes:
    """Make every quote either wrap a whole cell or belong to its text.

    Parsers take a quote at the start of a cell to open it. A stray one would lose its quotes,
    as in `"Big" Joe`, or swallow the rows below.
    """
    if b'"' not in data:
        return data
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
    sound = re.compile(rb'(?:[^"]++|%s%s%s){0,50000}+' % (start, quoted, end))
    padded = re.compile(rb" *+(%s) *+%s" % (quoted, end))
    whole_cell = re.compile(inside + b"*+")

    pieces = []
    copied = cell_start = position = 0
    while (position := _end(sound, data, position)) < len(data):
        progress(position / len(data))
        if data[position] != ord('"'):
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
        pieces += [data[copied:cell_start], mended]
        copied = cell_start = position
    return b"".join([*pieces, data[copied:]])


def swallowed_rows(cells: pd.DataFrame, delimiter: str) -> tuple[Message, ...]:
    """Warn of a cell that reads like several rows: two stray quotes can make a valid one."""
    sign = re.escape(delimiter)
    suspects: set[int] = set()
    for block in blocks(range(cells.shape[1]), len(cells)):
        text = pa.concat_arrays([text_of(cells[position]) for position in block])
        broken = np.flatnonzero(flags(pc.match_substring(text, "\n")))
        text = text.take(broken)
        row_like = flags(pc.greater_equal(pc.count_substring(text, delimiter), cells.shape[1] - 1))
        row_like &= flags(
            pc.match_substring_regex(text, rf"{sign}-?\d[\d.,]*\r?\n|\n-?\d[\d.,]*{sign}")
        )
        suspects.update(cells.index[broken[row_like] % len(cells)])
    wording = (
        "Row {rows} has a quoted cell that runs over several lines and looks like rows of data. "
        "If its quotes are there by mistake, remove them from the file."
    )
    return (warning(wording, rows=first_few(sorted(suspects))),) if suspects else ()


def _end(pattern: re.Pattern[bytes], data: bytes, position: int) -> int:
    found = pattern.match(data, position)
    return found.end() if found else position
