"""Cutting a stream of UTF-8 text between its lines, or between its rows."""

import re
from collections.abc import Iterable, Iterator

from core.base import limits
from core.base.progress import stop_if_cancelled

Bytes = bytes | bytearray
_LINE_END = re.compile(rb"\n|\r(?=[^\n])")  # a last \r may be half of one


class RowTooLong(Exception):
    """No line ends within the limit."""


def whole_lines(pieces: Iterable[Bytes]) -> Iterator[Bytes]:
    """Move each piece's unfinished line to the next."""
    rest: Bytes = b""
    for piece in pieces:
        data = rest + piece if rest else piece
        end = data.rfind(b"\n") + 1 or data.rfind(b"\r", 0, -1) + 1
        if len(rest := data[end:]) > limits.MAX_ROW_BYTES:
            raise RowTooLong
        yield data[:end]
    yield rest


def opening_of(pieces: Iterator[Bytes], size: int) -> Bytes:
    """Take the first pieces, joined until they have that size."""
    opening = bytearray()
    while len(opening) < size and (piece := next(pieces, None)) is not None:
        opening += piece
    return opening


def whole_rows(pieces: Iterable[Bytes], size: int) -> Iterator[Bytes]:
    """Give pieces of about that size, each up to a line's end that lies outside quotes."""
    data = bytearray()
    for piece in pieces:
        data += piece
        while end := _row_end(data, size):
            stop_if_cancelled()
            yield data[:end]
            del data[:end]
    if data:
        yield data


def _row_end(data: bytearray, size: int) -> int:
    """Give where the row at that place ends, or 0 if that is yet to come."""
    end, quotes = 0, 0
    while not end or quotes % 2:
        closing = data.find(b'"', end) if end else size
        if closing < 0 or not (line_end := _LINE_END.search(data, closing)):
            is_stray = len(data) > size + limits.MAX_ROW_BYTES
            return end if is_stray else 0
        earlier, end = end, line_end.end()
        if data.find(b'"', earlier, end) >= 0:  # far quicker than counting none
            quotes += data.count(b'"', earlier, end)
    return end
