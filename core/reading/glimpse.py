"""The first rows of a large file, to look at while the rest is read."""

from dataclasses import dataclass, replace
from pathlib import Path

from core.base.messages import Refusal
from core.base.progress import unwatched
from core.reading.formats.archive import TEXT_SUFFIXES
from core.reading.formats.parquet import is_parquet, parquet_grids
from core.reading.grid import Grid
from core.reading.opening import read_grid
from core.reading.read import table_in
from core.reading.text.decoding import guess_encoding
from core.table.cells import text_of
from core.table.source import ReadOptions, Snippet, title_of

LARGE_BYTES = 15 * 10**6  # a smaller file is open before anyone could read its first rows
_ENDINGS = *TEXT_SUFFIXES, ".parquet"
_OPENING_BYTES = 2**19
_ROWS, _COLUMNS = 100, 40


@dataclass(frozen=True)
class Glimpse:
    file: str
    names: tuple[str, ...]
    columns: list[list[str]]


def glimpse_of(path: Path) -> Glimpse | None:
    """Read the top of a text or Parquet file. What is wrong with it is for the reading to say."""
    try:
        is_large = path.is_file() and path.stat().st_size >= LARGE_BYTES
        if not is_large or path.suffix.lower() not in _ENDINGS:
            return None
        grid = _top_of(path)
        grid = replace(grid, cells=grid.cells.iloc[:_ROWS, :_COLUMNS], is_part=False)
        table = table_in(replace(grid, names=grid.names and grid.names[:_COLUMNS]), ReadOptions())
    except (Refusal, OSError):
        return None
    cells = (text_of(column.cells).fill_null("").to_pylist() for column in table.columns)
    return Glimpse(path.name, table.names, list(cells))


def _top_of(path: Path) -> Grid:
    with path.open("rb") as file:
        opening = file.read(_OPENING_BYTES)
    if is_parquet(opening):
        return next(parquet_grids(path, unwatched, part_bytes=1))
    text = opening.decode(guess_encoding([opening], path.name), "ignore")
    return read_grid(Snippet(text[: text.rfind("\n") + 1], title_of(path)), ReadOptions())
