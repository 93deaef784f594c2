"""Delimited text to a grid, with every cell's text kept."""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from core.base import limits
from core.base.messages import Refusal, error, phrase, warning
from core.base.pieces import batches
from core.base.progress import Progress, no_progress, stage, stop_if_cancelled
from core.reading.gathering import join_pieces
from core.reading.grid import Grid
from core.reading.text import decoding
from core.reading.text.aligned import with_tabs
from core.reading.text.cutting import Bytes, RowTooLong, opening_of, whole_lines
from core.reading.text.delimiter import Delimiters, rank_delimiters
from core.reading.text.parser import rows_in_pieces
from core.reading.text.quoting import multiline_cell_notices, with_valid_quotes
from core.table.origin import Origin, Snippet
from core.table.read_options import DELIMITERS, ONE_COLUMN, ReadOptions
from core.table.source import Dialect

# Excel's first line `sep=;`, which a spreadsheet may have quoted and padded with empty cells.
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n|\r|\n)', re.IGNORECASE)
_MARKUP = re.compile(r"\s*<(\?xml|!doctype|html|table)[\s>]", re.IGNORECASE)
_NEAR_TIE = warning(
    "The cells are taken to be separated by {used}, but {other} fit as well, and give other "
    "numbers. Check the columns, and choose the separator if they are wrong."
).with_option("delimiter")
_ABSENT_FROM_TEXT = b"\x1f"  # the parser needs a delimiter even for one column
_OPENING_BYTES = 3 * 2**20
_PIECE_BYTES = 2**20  # no other thread can run while a piece is searched or decoded


@dataclass
class _TextFacts:
    """What is noted about a text while it is encoded as UTF-8."""

    accented_word: str | None = None
    has_quotes: bool = False

    def encoded(self, piece: str) -> bytes:
        self.accented_word = self.accented_word or decoding.accented_word(piece)
        self.has_quotes |= '"' in piece
        return piece.encode()


def text_grids(
    origin: Origin, options: ReadOptions, progress: Progress, part_bytes: int | None
) -> Iterator[Grid]:
    encoding, facts = _encoding(origin, options), _TextFacts()
    data = whole_lines(map(facts.encoded, _decoded(origin, encoding, progress)))
    try:
        dialect, ranked, data = _dialect_of(data, origin, options, encoding)
        delimiter = dialect.delimiter
        separator = {ONE_COLUMN: _ABSENT_FROM_TEXT, " ": b"\t"}.get(delimiter, delimiter.encode())
        data = with_valid_quotes(with_tabs(data) if delimiter == " " else data, separator)
        size = len(origin.text) if isinstance(origin, Snippet) else origin.stat().st_size
        pieces = rows_in_pieces(data, size, separator, origin.name)
        for part in join_pieces(pieces, origin.name, part_bytes):
            limits.check_bytes(origin.name, max(part.cells.sizes), limits.MAX_COLUMN_BYTES)
            cells = part.cells.with_index(part.cells.index + part.start + dialect.has_sep_line)
            notices = (
                multiline_cell_notices(cells, delimiter) if facts.has_quotes and delimiter else ()
            )
            is_guess = options.encoding is None and not encoding.startswith("utf")
            word = facts.accented_word if is_guess else None
            # One column has its own notice.
            if ranked.is_near_tie and delimiter and ranked.others[0]:
                used, other = DELIMITERS[delimiter], DELIMITERS[ranked.others[0]]
                notices += (_NEAR_TIE.with_values(used=used, other=other),)
            grid = Grid(
                origin, cells, dialect, word, notices=notices, other_delimiters=ranked.others
            )
            yield replace(grid, is_part=part.is_part, has_more=part.has_more)
    except RowTooLong as failure:
        message = error(
            "{file} has a row of more than {limit} MB, which is more than ScaleLab takes. Check "
            "that it is a table, with one row to a line.",
            file=origin.name,
            limit=limits.MAX_ROW_BYTES // 2**20,
        )
        raise Refusal(message) from failure


def _dialect_of(
    data: Iterator[Bytes], origin: Origin, options: ReadOptions, encoding: str
) -> tuple[Dialect, Delimiters, Iterator[Bytes]]:
    """Tell how a text is written, and give it without the marks that open it."""
    head = opening_of(data, _OPENING_BYTES)
    opening = head[:_OPENING_BYTES].decode(errors="ignore")  # the cut may go through a letter
    marked, opening = opening.startswith("\ufeff"), opening.removeprefix("\ufeff")
    sep_line = _SEP_LINE.match(opening)
    sep_text = sep_line[0] if sep_line else ""
    head = head.removeprefix(codecs.BOM_UTF8).removeprefix(sep_text.encode())
    opening = opening.removeprefix(sep_text)
    if not opening.strip() and len(head) < _OPENING_BYTES:
        raise Refusal(error("{file} is empty. Choose a file with a table in it.", file=origin.name))
    if _MARKUP.match(opening):
        wording = phrase(
            "{file} is a web page or XML, not a plain table. Open it in your spreadsheet program "
            "and save it as .xlsx or CSV."
        )
        raise Refusal(error(wording, file=origin.name))

    ranked = rank_delimiters(opening)
    given = sep_line[1] if sep_line and options.delimiter is None else options.delimiter
    if given is not None:
        ranked = Delimiters(given, tuple(d for d in (ranked.best, *ranked.others) if d != given))
    delimiter = ranked.best
    if len(delimiter.encode()) > 1 or delimiter in ('"', "\r", "\n", "\0"):
        message = error("“{text}” cannot separate cells. Choose one plain sign.", text=delimiter)
        raise Refusal(message, "delimiter")
    line_end = re.search(r"\r\n|\r|\n", re.sub(r'"[^"]*"', "", opening, count=limits.MAX_COLUMNS))
    dialect = Dialect(
        delimiter, encoding, marked, line_end[0] if line_end else "\n", bool(sep_line)
    )
    return dialect, ranked, chain([head], data)


def read_lines(path: Path, options: ReadOptions, progress: Progress) -> Iterator[str]:
    """Give a text file's lines, whatever its encoding."""
    pieces = _decoded(path, _encoding(path, options), stage(progress, 0, 0.1))
    data = io.BytesIO(b"".join(map(str.encode, pieces)))
    size, lines = len(data.getbuffer()), io.TextIOWrapper(data, "utf-8-sig")
    while some := lines.readlines(_PIECE_BYTES):
        progress(0.1 + 0.9 * data.tell() / size)
        yield from some


def _encoding(origin: Origin, options: ReadOptions) -> str:
    if isinstance(origin, Snippet):
        return "utf-8"
    encoding = options.encoding or decoding.guess_encoding(_pieces(origin), origin.name)
    with origin.open("rb") as file:
        return decoding.exact_encoding(encoding, file.read(2))


def _decoded(origin: Origin, encoding: str, progress: Progress) -> Iterator[str]:
    if isinstance(origin, Snippet):
        yield from (origin.text[batch] for batch in batches(len(origin.text), _PIECE_BYTES))
        return
    done = 0
    try:
        for piece in codecs.iterdecode(_pieces(origin, progress), encoding):
            done += 1
            yield piece
    except UnicodeDecodeError as failure:
        above = islice(codecs.iterdecode(_pieces(origin), encoding), done)
        lines = sum(piece.count("\n") for piece in above)
        raise decoding.undecodable(failure, lines, encoding, origin.name) from failure


def _pieces(path: Path, progress: Progress = no_progress) -> Iterator[bytes]:
    """Read a file in pieces that end with a line."""
    size = max(path.stat().st_size, 1)
    with path.open("rb") as file:
        while piece := file.read(_PIECE_BYTES) + file.readline(_PIECE_BYTES):
            stop_if_cancelled()
            progress(min(file.tell() / size, 1))
            yield piece
