"""Mending the quotes and spacing of delimited text, so that a strict parser loses nothing."""

import re

from core.progress import Progress

_QUOTED = rb'"(?:[^"]++|"")*+"'


def mend_quotes(data: bytes, delimiter: bytes, progress: Progress) -> bytes:
    """Make every quote either wrap a whole cell or belong to its text.

    Parsers take a quote at the start of a cell to open it. A stray one would lose its quotes,
    as in `"Big" Joe`, or swallow the rows below.
    """
    if b'"' not in data:
        return data
    inside = rb"[^%s\r\n]" % re.escape(delimiter)
    start, end = rb"(?<!%s)" % inside, rb"(?!%s)" % inside
    padding = b"" if delimiter == b" " else b" *+"
    sound = re.compile(rb'(?:[^"]++|%s%s%s){0,50000}+' % (start, _QUOTED, end))
    padded = re.compile(rb"%s(%s)%s%s" % (padding, _QUOTED, padding, end))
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


def gaps_to_tabs(data: bytes, narrowest: int) -> bytes:
    """Turn each gap of that many spaces or more into one tab, outside of quotes."""
    quoted = rb'(?<![^ \t\r\n])("(?:[^"]++|"")*+")(?![^ \t\r\n])'
    margins = rb"(?<![^\r\n])[ \t]++|(?<![ \t])[ \t]++(?![^\r\n])"
    data = re.sub(quoted + b"|" + margins, rb"\1", data)
    # A comment sign before a header, as NumPy and gnuplot write it, is no column.
    data = re.sub(rb"(?<![^\r\n])# +", b"#", data)
    gap = rb"[ \t]{%d,}|\t" % narrowest
    return re.sub(quoted + b"|" + gap, lambda found: found[1] or b"\t", data)


def _end(pattern: re.Pattern[bytes], data: bytes, position: int) -> int:
    found = pattern.match(data, position)
    return found.end() if found else position
