"""Delimited text to a grid, with every cell's text kept."""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from core.base import limits
from core.base.messages import Refusal, error, phrase
from core.base.progress import Progress, stage
from core.reading.grid import Grid
from core.reading.text import decoding
from core.reading.text.aligned import with_tabs
from core.reading.text.delimiter import guess_delimiter
from core.reading.text.parser import split_cells
from core.reading.text.quoting import mend_quotes, swallowed_rows
from core.table.cells import frame_of
from core.table.source import ONE_COLUMN, Dialect, Origin, ReadOptions, Snippet

_ANNOUNCEMENT = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n|\r|\n)', re.IGNORECASE)
_MARKUP = re.compile(r"\s*<(\?xml|!doctype|html|table)[\s>]", re.IGNORECASE)
_ABSENT_FROM_TEXT = b"\x1f"  # the parser needs a delimiter even for one column
_OPENING_BYTES = 3 * 2**20
_PIECE_BYTES = 2**20  # no other thread can run while a piece is searched or decoded


@dataclass
class _Text:
    """A whole text in UTF-8, with what was noticed on the way through it."""

    data: bytearray = field(default_factory=bytearray)
    accented_word: str | None = None
    has_quotes: bool = False

    def add(self, piece: str) -> None:
        self.data += piece.encode()
        self.accented_word = self.accented_word or decoding.accented_word(piece)
        self.has_quotes |= '"' in piece

    def opening(self, size: int) -> str:
        return self.data[:size].decode(errors="ignore")  # the cut may go through a letter


def read_text(origin: Origin, options: ReadOptions, progress: Progress) -> Grid:
    text, encoding = _decoded(origin, options, stage(progress, 0, 0.25))
    marked = text.data.startswith(codecs.BOM_UTF8)
    del text.data[: len(codecs.BOM_UTF8) * marked]
    announcement = _ANNOUNCEMENT.match(text.opening(100))
    del text.data[: len(announcement[0].encode()) if announcement else 0]
    opening = text.opening(_OPENING_BYTES)
    if not opening.strip() and len(text.data) <= _OPENING_BYTES:
        raise Refusal(error("{file} is empty. Choose a file with a table in it.", file=origin.name))
    if _MARKUP.match(opening):
        wording = phrase(
            "{file} is a web page or XML, not a plain table. Open it in your spreadsheet program "
            "and save it as .xlsx or CSV."
        )
        raise Refusal(error(wording, file=origin.name))

    delimiter = options.delimiter
    if delimiter is None:
        delimiter = announcement[1] if announcement else guess_delimiter(opening)
    if len(delimiter.encode()) > 1 or delimiter in ('"', "\r", "\n", "\0"):
        message = error("“{text}” cannot separate cells. Choose one plain sign.", text=delimiter)
        raise Refusal(message, "delimiter")
    line_end = re.search(r"\r\n|\r|\n", re.sub(r'"[^"]*"', "", opening, count=limits.MAX_COLUMNS))
    dialect = Dialect(
        delimiter, encoding, marked, line_end[0] if line_end else "\n", bool(announcement)
    )

    separator = {ONE_COLUMN: _ABSENT_FROM_TEXT, " ": b"\t"}.get(delimiter, delimiter.encode())
    if delimiter == " ":
        text.data = with_tabs(text.data)
    if text.has_quotes or delimiter == " ":
        text.data = mend_quotes(text.data, separator, stage(progress, 0.25, 0.4))
    columns = split_cells(text.data, separator, origin.name, stage(progress, 0.4, 1)).columns
    cells = frame_of(columns)
    cells.index += bool(announcement)
    notices = swallowed_rows(cells, delimiter) if text.has_quotes and delimiter else ()
    is_guess = options.encoding is None and not encoding.startswith("utf")
    return Grid(origin, cells, dialect, text.accented_word if is_guess else None, notices=notices)


def read_lines(path: Path, options: ReadOptions, progress: Progress) -> Iterator[str]:
    """Give a text file's lines, whatever its encoding."""
    data = io.BytesIO(_decoded(path, options, stage(progress, 0, 0.1))[0].data)
    size, lines = len(data.getbuffer()), io.TextIOWrapper(data, "utf-8-sig")
    while some := lines.readlines(_PIECE_BYTES):
        progress(0.1 + 0.9 * data.tell() / size)
        yield from some


def _decoded(origin: Origin, options: ReadOptions, progress: Progress) -> tuple[_Text, str]:
    text = _Text()
    if isinstance(origin, Snippet):
        text.add(origin.text)
        return text, "utf-8"
    encoding = options.encoding or decoding.guess_encoding(
        _pieces(origin, stage(progress, 0, 0.3)), origin.name
    )
    with origin.open("rb") as file:
        encoding = decoding.exact_encoding(encoding, file.read(2))
    try:
        for piece in codecs.iterdecode(_pieces(origin, stage(progress, 0.3, 1)), encoding):
            text.add(piece)
    except UnicodeDecodeError as failure:
        lines = text.data.count(b"\n")
        raise decoding.undecodable(failure, lines, encoding, origin.name) from failure
    return text, encoding


def _pieces(path: Path, progress: Progress) -> Iterator[bytes]:
    """Read a file in pieces that end with a line."""
    size = max(path.stat().st_size, 1)
    with path.open("rb") as file:
        while piece := file.read(_PIECE_BYTES) + file.readline(_PIECE_BYTES):
            progress(min(file.tell() / size, 1))
            yield piece
