"""Text whose columns are set apart by spaces, turned into text with tabs."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

from core.reading.text.cutting import Bytes, whole_rows
from core.reading.text.quoting import QUOTED

_LINES_JUDGED = 2000
_PIECE_BYTES = 2**18
_ONE_WORD, _WORDS = re.compile(r'"[^"]*"|\S+'), re.compile(r'"[^"]*"|\S+(?: \S+)*')
_QUOTED_CELL = rb"(?<![^ \t\r\n])(%s)(?![^ \t\r\n])" % QUOTED  # with a gap on either side
_MARGINS = rb"(?<![^\r\n])[ \t]++|(?<![ \t])[ \t]++(?![^\r\n])"  # at a line's start or end


def with_tabs(data: Iterable[Bytes]) -> Iterator[bytes]:
    pieces = (_uncommented(piece.decode()) for piece in whole_rows(data, _PIECE_BYTES))
    opening = ""
    while opening.count("\n") < _LINES_JUDGED and (piece := next(pieces, "")):
        opening += piece
    head = _lines(opening)[:_LINES_JUDGED] if "  " in opening and "\n" in opening else []
    # Where wide gaps cut the lines more evenly than all gaps, one space belongs to a name.
    cell = _WORDS if _usual_count(head, _WORDS)[1] > _usual_count(head, _ONE_WORD)[1] else _ONE_WORD
    starts = _column_starts(head, cell)

    gap = rb"[ \t]+" if cell is _ONE_WORD else rb"[ \t]{2,}|\t"
    for text in chain([opening], pieces):
        if starts:
            text = "".join(_with_blanks_marked(line, cell, starts) for line in _lines(text))
        trimmed = re.sub(_QUOTED_CELL + b"|" + _MARGINS, rb"\1", text.encode())
        yield re.sub(_QUOTED_CELL + b"|" + gap, lambda found: found[1] or b"\t", trimmed)


def _uncommented(text: str) -> str:
    """A comment sign before a header, as NumPy and gnuplot write it, is no column."""
    return re.sub(r"(?<![^\r\n])#( +)(?=\S)", r"\1#", text)


def _lines(text: str) -> list[str]:
    return re.split(r"(?<=\n)", text)


def _usual_count(lines: list[str], cell: re.Pattern[str]) -> tuple[int, int]:
    """Give the commonest number of cells above one, and how many lines have it."""
    counts = Counter(count for line in lines if (count := len(cell.findall(line))) > 1)
    return max(counts.items(), key=lambda pair: pair[0] * pair[1], default=(0, 0))


def _column_starts(lines: list[str], cell: re.Pattern[str]) -> list[int]:
    """Give where each column starts, if the full rows of numbers really stand in columns."""
    width = _usual_count(lines, cell)[0]
    rows = [[found.span() for found in cell.finditer(line)] for line in lines if _has_digit(line)]
    columns = list(zip(*(row for row in rows[len(rows) // 2 :] if len(row) == width), strict=True))
    starts = [min(start for start, _ in column) for column in columns]
    ends = [max(end for _, end in column) for column in columns]
    return starts if all(map(int.__lt__, ends, starts[1:])) else []


def _with_blanks_marked(line: str, cell: re.Pattern[str], starts: list[int]) -> str:
    """Write an empty cell in each hole of a row, or its later cells would slide to the left."""
    found = list(cell.finditer(line))
    if not 0 < len(found) < len(starts) or not _has_digit(line):
        return line
    placed = {max(bisect_right(starts, match.end() - 1) - 1, 0): match[0] for match in found}
    if len(placed) < len(found):
        return line
    cells = (placed.get(column, '""') for column in range(max(placed) + 1))
    return "  ".join(cells) + line[len(line.rstrip("\r\n")) :]


def _has_digit(line: str) -> bool:
    return re.search(r"(?<!\S)[+-]?[.,]?\d", line) is not None
