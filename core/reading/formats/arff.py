"""Weka's ARFF as a grid, under the names of its attributes."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

import pyarrow as pa

from core.base import limits
from core.base.messages import Refusal, error, phrase
from core.base.progress import Progress, stage
from core.reading.grid import NO_ROWS, Grid
from core.reading.text.reader import read_lines
from core.table.cell_store import Cells
from core.table.read_options import ReadOptions

_Lines = Iterator[tuple[int, str]]  # each with its number in the file
_OPENING = re.compile(
    rb"""(?xi) (?:\xef\xbb\xbf)?  # a byte-order mark
    (?:\s | %[^\r\n]*+)*+         # blank lines and comments
    @relation\s"""
)
# In either kind of quotes, within which a backslash escapes: 'it\'s'.
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
# The name and the kind in `@attribute age numeric`. A brace opens a list of classes.
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{|\w+)", re.IGNORECASE)
_VALUE = re.compile(rf"{_QUOTED}|%.*|[^\s,%]+")  # or the comment that ends a line
_QUOTE_OR_COMMENT = re.compile("['\"%]")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_NUMBERS = pa.int64(), pa.float64()
_TYPES = dict.fromkeys(("numeric", "real", "integer"), _NUMBERS) | {
    "date": (pa.date32(), pa.timestamp("s"))
}
_CELLS_AT_ONCE = 2**18
_UNUSUAL = phrase(
    "{file} is a sparse or relational ARFF file, which ScaleLab does not read. Save it from Weka "
    "as CSV, and open that."
)


def is_arff(opening: bytes) -> bool:
    return bool(_OPENING.match(opening))


def read_arff(path: Path, options: ReadOptions, progress: Progress) -> Grid:
    stripped = enumerate(map(str.strip, read_lines(path, options, stage(progress, 0, 0.9))), 1)
    lines = ((number, line) for number, line in stripped if line and line[0] != "%")
    names, kinds = _attributes(lines, path.name)
    width = len(names)
    pieces, height = list[list[pa.Array]](), 0
    while width and (some := list(islice(lines, _CELLS_AT_ONCE // width))):
        limits.check_shape(path.name, height := height + len(some), width)
        rows = [_row(line, number, width, path.name) for number, line in some]
        pieces.append([pa.array(cells, pa.string()) for cells in zip(*rows, strict=True)])
    if not pieces:
        raise Refusal(NO_ROWS.with_values(file=path.name))
    texts = map(pa.chunked_array, zip(*pieces, strict=True))
    columns = [_typed(text, _TYPES.get(kind, ())) for text, kind in zip(texts, kinds, strict=True)]
    return Grid(path, Cells.of(columns), names=tuple(names), suffix=".csv")


def _attributes(lines: _Lines, name: str) -> tuple[list[str], list[str]]:
    """Give the names and kinds that are declared between @relation and @data."""
    names, kinds = [], []
    for _, line in lines:
        if line.lower().startswith("@data"):
            break
        if attribute := _ATTRIBUTE.match(line):
            names.append(_unquoted(attribute[1]))
            kinds.append(attribute[2].lower())
    if "relational" in kinds:
        raise Refusal(error(_UNUSUAL, file=name))
    limits.check_shape(name, 1, len(names))
    return names, kinds


def _row(line: str, number: int, width: int, name: str) -> list[str | None]:
    if line[0] == "{":
        raise Refusal(error(_UNUSUAL, file=name))
    values = [value.strip() for value in line.split(",")]
    if len(values) == width and not _QUOTE_OR_COMMENT.search(line):
        return [None if value in ("?", "") else value for value in values]
    values = [value for value in _VALUE.findall(line) if value[0] != "%"]
    if len(values) != width:
        wording = phrase(
            "Line {line} of {file} does not have one value for each attribute ({found:,} for "
            "{width:,}). Correct that line, or download the file again."
        )
        raise Refusal(error(wording, line=number, file=name, found=len(values), width=width))
    return [None if value == "?" else _unquoted(value) for value in values]


def _unquoted(text: str) -> str:
    if not re.fullmatch(_QUOTED, text):
        return text
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text[1:-1])


def _typed(text: pa.ChunkedArray, types: Sequence[pa.DataType]) -> pa.ChunkedArray:
    """Take the first type that fits every cell, or else keep them as they are written."""
    for kind in types:
        with suppress(pa.ArrowInvalid):
            return text.cast(kind)
    return text
