"""The first rows of a large file, to look at while the rest is read."""

from dataclasses import dataclass, replace
from pathlib import Path

from core.base.messages import Refusal
from core.base.progress import no_progress
from core.base.scratch import scratch_folder
from core.reading.formats.endings import TEXT_SUFFIXES
from core.reading.formats.parquet import is_parquet, parquet_grids
from core.reading.grid import Grid
from core.reading.opening import read_grid
from core.reading.read import table_in
from core.reading.sheets.package import DAMAGE
from core.reading.sheets.shortening import write_shortened
from core.reading.sheets.workbook import is_workbook
from core.reading.text.decoding import guess_encoding
from core.table.cells import text_of
from core.table.origin import Snippet, title_of
from core.table.read_options import ReadOptions

_LARGE_BYTES = 2 * 10**6  # a smaller file is open before anyone could read its first rows
_ENDINGS = *TEXT_SUFFIXES, ".parquet", ".xlsx", ".xlsm"
_OPENING_BYTES = 2**22
_LINES_READ, _LETTERS_READ = 1000, 10_000  # the second in each line
_ROWS, _COLUMNS = 100, 40


@dataclass(frozen=True)
class Glimpse:
    file: str
    names: tuple[str, ...]
    columns: list[list[str]]
    rows: list[int]  # their numbers in the file


def glimpse_of(path: Path) -> Glimpse | None:
    """Read the top of text, Parquet or xlsx. What is wrong with it is for the reading to say."""
    try:
        is_large = path.is_file() and path.stat().st_size >= _LARGE_BYTES
        if not is_large or path.suffix.lower() not in _ENDINGS:
            return None
        grid = _top_of(path)
        grid = replace(
            grid, cells=grid.cells.columns(slice(_COLUMNS)).take(slice(_ROWS)), is_part=False
        )
        table = table_in(replace(grid, names=grid.names and grid.names[:_COLUMNS]), ReadOptions())
    except (Refusal, OSError, RuntimeError, *DAMAGE):  # a part with a password is a RuntimeError
        return None
    cells = (text_of(column.cells).fill_null("").to_pylist() for column in table.columns)
    return Glimpse(path.name, table.names, list(cells), table.cells.index.tolist())


def _top_of(path: Path) -> Grid:
    with path.open("rb") as file:
        opening = file.read(_OPENING_BYTES)
    if is_parquet(opening):
        return next(parquet_grids(path, no_progress, part_bytes=1))
    if is_workbook(opening):
        with scratch_folder() as folder:
            write_shortened(path, copy := folder / path.name)
            return read_grid(copy, ReadOptions())
    text = opening.decode(guess_encoding([opening], path.name), "ignore")
    lines = (line[:_LETTERS_READ] for line in text.split("\n", _LINES_READ)[:-1])
    return read_grid(Snippet("\n".join(lines) + "\n", title_of(path)), ReadOptions())
