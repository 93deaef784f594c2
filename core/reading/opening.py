"""From a file of any format, or pasted cells, to a grid."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from core.base import limits
from core.base.messages import Refusal, error, phrase
from core.base.progress import Progress, unwatched
from core.reading.formats.parquet import is_parquet, read_parquet
from core.reading.grid import Grid
from core.reading.sheets.workbook import is_workbook, read_workbook
from core.reading.text.reader import read_text
from core.table.source import Origin, ReadOptions, Snippet

_COMPRESSED = b"\x1f\x8b", b"BZh9", b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!\x1a"


def read_grid(origin: Origin, options: ReadOptions, progress: Progress = unwatched) -> Grid:
    """Read every cell. The file's first bytes tell its format, whatever its extension."""
    with refusing_trouble(origin):
        if isinstance(origin, Snippet):
            return read_text(origin, options, progress)
        limits.check_bytes(origin.name, origin.stat().st_size, limits.MAX_FILE_BYTES)
        if not origin.is_file():
            raise Refusal(error("{file} is a folder or a device. Choose a file.", file=origin.name))
        with origin.open("rb") as file:
            opening = file.read(8)
        if opening.startswith(_COMPRESSED):
            raise Refusal(error("{file} is compressed. Unpack it first.", file=origin.name))
        if is_workbook(opening):
            return read_workbook(origin, options, progress)
        if is_parquet(opening):
            return read_parquet(origin, progress)
        return read_text(origin, options, progress)


@contextmanager
def refusing_trouble(origin: Path | Snippet) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as failure:
        wording = phrase("{file} was not found. Check whether it was moved or renamed.")
        raise Refusal(error(wording, file=origin.name)) from failure
    except OSError as failure:
        wording = phrase(
            "{file} cannot be read ({cause}). If another program has it open, close it there."
        )
        raise Refusal(error(wording, file=origin.name, cause=failure.strerror)) from failure
    except MemoryError as failure:
        wording = phrase(
            "{file} does not fit in this computer's memory. Split it into smaller files."
        )
        raise Refusal(error(wording, file=origin.name)) from failure
