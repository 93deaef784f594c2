"""A sheet of an Excel or OpenDocument workbook as a grid, with each cell's type kept."""

import datetime as dt
import zipfile
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from core.base import limits
from core.base.messages import Refusal, error, excerpt, first_few, note, phrase
from core.base.progress import Progress
from core.reading.grid import Grid
from core.reading.sheets.cover import count_numbers, holds_a_table
from core.reading.sheets.look import with_look, with_merges
from core.reading.sheets.package import DAMAGE, check_unpacked_size, sheet_part
from core.reading.sheets.scan import Scan, scan_sheet
from core.reading.sheets.span import check_before_loading, check_span
from core.table.source import ReadOptions

_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(opening: bytes) -> bool:
    return opening.startswith((_ZIP, _COMPOUND_FILE))


def read_workbook(path: Path, options: ReadOptions, progress: Progress) -> Grid:
    """Read the sheet that the options name, or else the first that holds a table."""
    try:
        _check_unpacked_size(path)
        with _opened(path) as workbook, ThreadPoolExecutor(1) as aside:

            @cache
            def scanning(name: str) -> Future[Scan | None]:
                return aside.submit(copy_context().run, _scanned, path, name)

            grid = _chosen_sheet(workbook, path, options, progress, scanning)
            return _with_look(grid, workbook, path, scanning(grid.sheet or "").result())
    except PasswordError as failure:
        wording = phrase(
            "{file} is protected by a password. Save a copy without one, and open that."
        )
        raise Refusal(error(wording, file=path.name)) from failure
    except (CalamineError, *DAMAGE) as failure:
        if "limit exceeded" in str(failure):
            raise limits.too_many_cells(path.name, limits.MAX_WORKBOOK_CELLS) from failure
        wording = phrase(
            "{file} is damaged, or is not a workbook. If your spreadsheet program opens it, save "
            "it again from there. If it is a ZIP archive, unpack it first."
        )
        raise Refusal(error(wording, file=path.name)) from failure


def _chosen_sheet(
    workbook: CalamineWorkbook,
    path: Path,
    options: ReadOptions,
    progress: Progress,
    expect: Callable[[str], object],
) -> Grid:
    sheets = [s for s in workbook.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in sheets)
    if options.sheet is None:
        sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        candidates = [sheet.name for sheet in sheets]
    else:
        candidates = [_sheet_named(options.sheet, names, path)]
    passed_over = list[Grid]()
    for name in candidates:
        check_before_loading(path, name)
        if not passed_over:  # the first is nearly always the one
            expect(name)
        cells, first_column = _cells(workbook, name, path, progress)
        grid = Grid(path, cells, sheet=name, sheets=names, first_column=first_column)
        if len(candidates) == 1 or holds_a_table(grid):
            return _instead_of(passed_over, grid)
        passed_over.append(grid)
    if not passed_over:
        raise Refusal(error("{file} is empty: it has no sheet of cells.", file=path.name))
    fullest = max(passed_over, key=count_numbers)
    return _instead_of(passed_over[: passed_over.index(fullest)], fullest)


def _scanned(path: Path, sheet: str) -> Scan | None:
    """Go through an xlsx sheet's XML, which the other core can do while its values are read."""
    if (part := sheet_part(path, sheet)) is None:
        return None
    with zipfile.ZipFile(path) as archive:
        return scan_sheet(archive, part)


def _with_look(grid: Grid, workbook: CalamineWorkbook, path: Path, scan: Scan | None) -> Grid:
    name = grid.sheet or ""
    if scan:
        return with_look(grid, path, scan)
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # in ods
        return with_merges(grid, ())
    return with_merges(grid, sheet.merged_cell_ranges or ())


def _instead_of(passed_over: Sequence[Grid], grid: Grid) -> Grid:
    """Say so if an earlier sheet has numbers too."""
    others = [excerpt(other.sheet or "") for other in passed_over if count_numbers(other) > 1]
    if not others:
        return grid
    wording = phrase("The sheet {sheet} is read, as there seems to be no table in {others}.")
    notice = note(wording, sheet=excerpt(grid.sheet or ""), others=first_few(others))
    return replace(grid, notices=(notice.settled_by("sheet"),))


def _opened(path: Path) -> CalamineWorkbook:
    try:
        with path.open("rb") as file:  # by its content, as its extension may be wrong
            return CalamineWorkbook.from_filelike(file)
    except CalamineError:  # only by its name does the reader tell a password from damage
        return CalamineWorkbook.from_path(path)


def _check_unpacked_size(path: Path) -> None:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            check_unpacked_size(archive, path.name)


def _sheet_named(wanted: str, names: tuple[str, ...], path: Path) -> str:
    for name in names:
        if name.strip().casefold() == wanted.strip().casefold():
            return wanted if wanted in names else name
    message = error(
        "{file} has no sheet named {sheet}. Its sheets are: {names}.",
        file=path.name,
        sheet=excerpt(wanted),
        names=first_few([excerpt(name) for name in names], 12),
    )
    raise Refusal(message)


def _cells(
    workbook: CalamineWorkbook, name: str, path: Path, progress: Progress
) -> tuple[pd.DataFrame, int]:
    """Give a sheet's cells, and the column in which they start."""
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    limits.check_shape(path.name, sheet.height, sheet.width, limits.MAX_WORKBOOK_CELLS)
    if sheet.start is None or sheet.end is None:
        return pd.DataFrame([[None]], index=[1], dtype=object), 0
    rows: list[Sequence[object]] = []
    filled, blank = 0, list[object]([None] * sheet.width)
    for row in sheet.iter_rows(preserve_errors=True, empty_as_none=True):
        count = len(row) - row.count(None)
        rows.append(row if count else blank)
        filled += count
        if len(rows) % 1000 == 0:
            progress(min(len(rows) / sheet.height, 1))
    check_span(path, name, filled, *sheet.end)
    objects = np.fromiter(chain.from_iterable(rows), object).reshape(len(rows), -1)
    if {CellError, dt.datetime} & set(map(type, objects.flat)):  # quicker than column by column
        for column in objects.T:
            _tidy(column)
    cells = pd.DataFrame(objects, index=range(1, len(rows) + 1), dtype=object, copy=False)
    return cells, sheet.start[1]


def _tidy(column: NDArray[np.object_]) -> None:
    """Spell errors as the sheet does, and give a column of times one type."""
    kinds = set(map(type, column))
    if CellError in kinds:
        column[:] = [cell.value if isinstance(cell, CellError) else cell for cell in column]
    if dt.datetime in kinds:  # the reader gives a time of midnight as a bare date
        column[:] = [dt.datetime.combine(c, dt.time()) if type(c) is dt.date else c for c in column]
