"""From a file of any format, or pasted cells, to a grid."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from core.base import limits
from core.base.memory import caps, too_little_memory
from core.base.messages import Refusal, error, phrase
from core.base.progress import Progress, no_progress, stage
from core.base.scratch import scratch_folder
from core.reading.formats.archive import is_archive, unpack
from core.reading.formats.arff import is_arff, read_arff
from core.reading.formats.parquet import is_parquet, parquet_grids
from core.reading.formats.records import read_records
from core.reading.formats.statistics import read_statistics, statistics_format
from core.reading.formats.unsupported import refuse_if_unsupported
from core.reading.grid import Grid
from core.reading.pasted.paste import read_paste
from core.reading.sheets.workbook import is_workbook, read_workbook
from core.reading.text.reader import text_grids
from core.table.origin import Origin, Paste, Snippet
from core.table.read_options import ReadOptions

_TOO_LARGE = error(
    "{file} does not fit in this computer's memory. Split it into smaller files."
).with_kind("memory")
_OPENING_BYTES = 2**18  # an ARFF file may open with pages of comments


def read_grid(origin: Origin, options: ReadOptions, progress: Progress = no_progress) -> Grid:
    """Read every cell."""
    (grid,) = read_grids(origin, options, progress, part_bytes=None)
    return grid


def read_grids(
    origin: Origin, options: ReadOptions, progress: Progress, part_bytes: int | None
) -> Generator[Grid, None, None]:
    """Give text and Parquet in parts of about that size, and any other format whole.

    The file's first bytes tell its format, whatever its extension.
    """
    with refusing_read_errors(origin):
        if isinstance(origin, Paste):
            yield read_paste(origin, options, progress)
            return
        if isinstance(origin, Snippet):
            yield from text_grids(origin, options, progress, part_bytes)
            return
        origin.stat()  # a file that is not there has its own message
        if not origin.is_file():
            raise Refusal(error("{file} is a folder or a device. Choose a file.", file=origin.name))
        yield from _read_file(origin, options, progress, part_bytes)


def _read_file(
    path: Path,
    options: ReadOptions,
    progress: Progress,
    part_bytes: int | None,
    *,
    was_packed: bool = False,
) -> Iterable[Grid]:
    with path.open("rb") as file:
        opening = file.read(_OPENING_BYTES)
    kind = statistics_format(opening)
    if part_bytes is None or kind or is_workbook(opening) or is_arff(opening):
        limits.check_bytes(path.name, path.stat().st_size, limits.MAX_FILE_BYTES)
    refuse_if_unsupported(path, opening)
    if is_archive(path, opening):
        if was_packed:
            wording = phrase("{file} holds another compressed file. Unpack it first.")
            raise Refusal(error(wording, file=path.name))
        return _read_packed(path, options, progress, part_bytes)
    if is_workbook(opening):
        return [read_workbook(path, options, progress)]
    if is_parquet(opening):
        return parquet_grids(path, progress, part_bytes)
    if kind:
        return [read_statistics(path, kind, options.encoding, progress)]
    if is_arff(opening):
        return [read_arff(path, options, progress)]
    records = read_records(path, opening, progress)
    return [records] if records else text_grids(path, options, progress, part_bytes)


def _read_packed(
    path: Path, options: ReadOptions, progress: Progress, part_bytes: int | None
) -> Iterator[Grid]:
    with scratch_folder() as folder:
        copy = folder / path.name  # so that messages name the user's file
        notices = unpack(path, copy, stage(progress, 0, 0.3))
        for grid in _read_file(copy, options, stage(progress, 0.3, 1), part_bytes, was_packed=True):
            yield replace(grid, origin=path, notices=(*notices, *grid.notices))


@contextmanager
def refusing_read_errors(origin: Path | Snippet) -> Iterator[None]:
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
        message = too_little_memory() if caps() else _TOO_LARGE.with_values(file=origin.name)
        raise Refusal(message) from failure
