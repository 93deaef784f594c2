"""Finding grids of wells among a file's cells."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from core.base.arrays import Indices, Mask
from core.reading.layout.profile import RowProfile
from core.table.wells import MOST_COLUMNS, ROW_LETTERS, SIZES, PlateSize

_ROW_OF = {letter: row for row, letter in enumerate(ROW_LETTERS)}
_ROWS_UNDER = {size.columns: size.rows for size in SIZES}
_MOST_LINES = 12  # for one letter, where a reader writes a line for each wavelength


@dataclass(frozen=True, eq=False)
class WellGrid:
    """One reading of one plate. `lines` and `file_columns` count among the file's cells."""

    top: int  # the line of its headings, or its first if it has none
    lines: Indices
    file_columns: range
    rows: Indices  # of the plate, from 0, for each line
    columns: range  # of the plate, for each of `file_columns`
    has_letters: bool = False
    label: str = ""  # after its lines, if they alternate with other readings

    @property
    def is_whole(self) -> bool:
        size = PlateSize(len(self.rows), len(self.columns))
        return size in SIZES and self.rows[-1] == size.rows - 1 and self.columns[0] == 0

    @property
    def cells(self) -> tuple[Indices, slice]:
        return self.lines, slice(self.file_columns.start, self.file_columns.stop)


def find_grids(profile: RowProfile) -> list[WellGrid]:
    """Give the grids in reading order: those with letters, or else with headings, or else bare."""
    headings = list(_headings(profile))
    return (
        _under(headings, profile, need_letters=True)
        or _under(headings, profile, need_letters=False)
        or list(_without_headings(profile))
    )


def numbers_outside(profile: RowProfile, grids: list[WellGrid]) -> Mask:
    """Mark the numbers that are in no grid, nor among its headings and labels."""
    numbers = profile.number.copy()
    for grid in grids:
        start, stop = grid.file_columns.start, grid.file_columns.stop
        numbers[grid.top, max(start - 1, 0) : stop] = False
        numbers[grid.lines, start : stop + bool(grid.label)] = False
    return numbers


def _runs(flags: Mask) -> Iterator[tuple[int, range]]:
    """Give each stretch of true values in a matrix, with its line."""
    edges = np.argwhere(np.diff(flags, axis=1, prepend=False, append=False)).reshape(-1, 4)
    return ((line, range(start, stop)) for line, start, _, stop in edges.tolist())


def _headings(profile: RowProfile) -> Iterator[tuple[int, range]]:
    """Give each stretch of cells that count up by one, as a plate's columns do."""
    values = profile.values
    fits = np.isin(values, range(1, MOST_COLUMNS + 2))  # one more shows that it runs on
    steps = fits[:, :-1] & fits[:, 1:] & (values[:, 1:] == values[:, :-1] + 1)
    for line, run in _runs(steps):
        if values[line, run.stop] <= MOST_COLUMNS:
            yield line, range(run.start, run.stop + 1)


def _under(
    headings: list[tuple[int, range]], profile: RowProfile, *, need_letters: bool
) -> list[WellGrid]:
    grids, end = list[WellGrid](), -1
    for top, on_line in groupby(headings, lambda heading: heading[0]):
        if top <= end:  # wells may count up too
            continue
        beside = list[WellGrid]()
        for _, span in on_line:
            first = int(profile.values[top, span.start]) - 1
            columns = range(first, first + len(span))
            if lettered := _with_letters(profile, top, span, columns):
                beside += lettered
            elif beside and columns == beside[-1].columns:  # it shares its neighbour's letters
                beside.append(replace(beside[-1], file_columns=span, has_letters=False, label=""))
            elif not (need_letters or first) and (count := _height(profile, top, span)):
                rows = np.arange(count)
                beside.append(WellGrid(top, top + 1 + rows, span, rows, columns))
        grids += beside
        end = max((int(grid.lines[-1]) for grid in beside), default=end)
    return grids


def _with_letters(profile: RowProfile, top: int, span: range, columns: range) -> list[WellGrid]:
    if top + 1 == len(profile):
        return []
    start = top + 1 if profile.filled[top + 1].any() else top + 2
    if not span.start:  # R writes no corner, so the headings stand one cell to the left
        span = range(1, span.stop + 1)
    below = profile.words[start : start + len(ROW_LETTERS) * _MOST_LINES, span.start - 1]
    lines, rows = list[int](), list[int]()
    for line, word in enumerate(map(str.strip, below), start):
        if not word and lines:
            continue
        row = _ROW_OF.get(word.upper(), -1)
        is_uneven = len(lines) > 1 and line - lines[-1] != lines[1] - lines[0]
        if row <= (rows[-1] if rows else -1) or is_uneven:
            break
        lines.append(line)
        rows.append(row)
    if not lines or span.stop > profile.words.shape[1]:
        return []
    grid = WellGrid(top, np.array(lines), span, np.array(rows), columns, has_letters=True)
    if profile.words[top, span.start - 1] in _ROW_OF and not grid.is_whole:
        return []  # a list of wells, in which a reading happens to follow its column's number
    stride = lines[1] - lines[0] if len(lines) > 1 else 1
    readings = (replace(grid, lines=grid.lines + n) for n in range(min(stride, _MOST_LINES)))
    found = [r for r in readings if r.lines[-1] < len(profile) and profile.filled[r.cells].any()]
    if len(found) < 2:
        return found or [grid]
    after = profile.words[:, span.stop : span.stop + 1]
    return [replace(r, label="".join(after[r.lines[0]]).strip()) for r in found]


def _height(profile: RowProfile, top: int, span: range) -> int:
    """Count the lines of wells under headings, or give 0 if they run on past any such plate."""
    is_data = len(span) < 3 or profile.number[top, span.stop : span.stop + 1].any()
    if is_data:
        return 0
    most = next(size.rows for size in SIZES[1:] if len(span) <= size.columns)
    lines, columns = slice(top + 1, top + most + 2), slice(span.start, span.stop)
    numbers = profile.number[lines, columns].sum(axis=1)
    words = profile.text[lines, columns].sum(axis=1)
    is_heading = np.asarray(
        (profile.values[lines, columns] == profile.values[top, columns]).all(axis=1)
    )
    is_map = 2 * words[:1].sum() > len(span)
    are_wells = (words > 1 if is_map else numbers > words) & ~is_heading
    if len(are_wells) > most and are_wells.all():
        return 0
    # Words end it, and an empty line does not: that may be a row which was not read.
    breaks = np.flatnonzero(is_heading | (profile.text[lines].any(axis=1) & ~are_wells))
    return int(np.flatnonzero(are_wells[: breaks.min(initial=most)]).max(initial=-1)) + 1


def _without_headings(profile: RowProfile) -> Iterator[WellGrid]:
    """Give the blocks of numbers that have just the shape of a plate."""
    are_wells = np.asarray(profile.number.sum(axis=1) > profile.text.sum(axis=1))
    for _, lines in _runs(np.atleast_2d(are_wells)):
        for _, span in _runs(np.atleast_2d(profile.filled[lines.start : lines.stop].any(axis=0))):
            if _ROWS_UNDER.get(len(span)) == len(lines):
                rows = np.arange(len(lines))
                yield WellGrid(lines.start, lines.start + rows, span, rows, range(len(span)))
