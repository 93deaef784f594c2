"""A sheet of an Excel or OpenDocument workbook as a grid, with each cell's type kept."""

import datetime as dt
import io
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import replace
from functools import cache
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from core.base import limits
from core.base.arrays import Objects
from core.base.messages import Refusal, error, excerpt, note, phrase, truncated_list
from core.base.progress import Progress
from core.numbers.excel_errors import ErrorValue
from core.reading.grid import Grid
from core.reading.layout.choice import Assessment, assess_sheet, choose
from core.reading.sheets.compound import COMPOUND_SIGNATURE
from core.reading.sheets.formats import Scan
from core.reading.sheets.formatting import with_merges, with_sheet_formatting
from core.reading.sheets.ods import convert_durations
from core.reading.sheets.package import DAMAGE, ZIP_SIGNATURE, check_unpacked_size
from core.reading.sheets.preloading import preloaded
from core.reading.sheets.scan import unformatted_xlsx
from core.reading.sheets.span import check_before_loading, check_span
from core.reading.sheets.times import convert_times
from core.reading.sheets.xls import unformatted_xls
from core.table.cell_store import Cells
from core.table.read_options import ReadOptions


def is_workbook(opening: bytes) -> bool:
    return opening.startswith((ZIP_SIGNATURE, COMPOUND_SIGNATURE))


def read_workbook(path: Path, options: ReadOptions, progress: Progress) -> Grid:
    """Read the sheet that the options name, or else the first that holds a table."""
    try:
        _check_unpacked_size(path)
        workbook, scans = _opened(path)
        with workbook, ThreadPoolExecutor(1) as aside:

            @cache
            def scanning(name: str) -> Future[Scan] | None:
                """The other core can go through a sheet while its values are read."""
                return aside.submit(copy_context().run, scans[name]) if name in scans else None

            grid = _chosen_sheet(workbook, path, options, progress, scanning)
            return _with_formatting(grid, workbook, path, scanning(grid.sheet or ""))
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
    scanning: Callable[[str], Future[Scan] | None],
) -> Grid:
    sheets = [s for s in workbook.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in sheets)
    if options.sheet is None:
        sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        candidates = [sheet.name for sheet in sheets]
    else:
        candidates = [_sheet_named(options.sheet, names, path)]
    if not candidates:
        raise Refusal(error("{file} is empty: it has no sheet of cells.", file=path.name))
    grids, assessments = list[Grid](), list[Assessment]()

    def weigh_each() -> Iterator[Assessment]:
        for name in candidates:
            try:
                check_before_loading(path, name)
                cells, first_column = _cells(workbook, name, path, progress, scanning(name))
            except Refusal:
                if any(assessment.has_measurements for assessment in assessments):
                    return
                raise
            grids.append(Grid(path, cells, sheet=name, sheets=names, first_column=first_column))
            assessments.append(assess_sheet(cells, name) if len(candidates) > 1 else Assessment())
            yield assessments[-1]

    grid = grids[place := choose(weigh_each())]
    others = [
        excerpt(n) for n, w in zip(candidates[:place], assessments, strict=False) if w.numbers > 1
    ]
    if not others:
        return grid
    wording = phrase(
        "The sheet {sheet} is read, as there seems to be no table of measurements in {others}."
    )
    notice = note(wording, sheet=excerpt(candidates[place]), others=truncated_list(others))
    return replace(grid, notices=(notice.with_option("sheet"),))


def _with_formatting(
    grid: Grid, workbook: CalamineWorkbook, path: Path, scan: Future[Scan] | None
) -> Grid:
    if scan:
        grid = with_sheet_formatting(grid, path, scan.result())
        if scan.result().around_cells:  # which list its merged cells
            return grid
    try:
        sheet = workbook.get_sheet_by_name(grid.sheet or "", load_merged_cells=True)
    except MergedCellsNotSupported:  # in ods
        return with_merges(grid, ())
    return with_merges(grid, sheet.merged_cell_ranges or ())


def _opened(path: Path) -> tuple[CalamineWorkbook, Mapping[str, Callable[[], Scan]]]:
    """Open it without its formats if we can read those of every sheet."""
    content = path.read_bytes()
    unformatted = (
        unformatted_xlsx(path, content)
        if content.startswith(ZIP_SIGNATURE)
        else unformatted_xls(content)
    )
    if unformatted is None:
        return _loaded(content, path), {}
    workbook = _loaded(unformatted.content, path)
    if not unformatted.scans.keys() >= set(workbook.sheet_names):
        workbook = _loaded(content, path)
    return workbook, unformatted.scans


def _loaded(content: bytes, path: Path) -> CalamineWorkbook:
    try:  # by its content, as its extension may be wrong
        return CalamineWorkbook.from_filelike(io.BytesIO(content))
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
        names=truncated_list([excerpt(name) for name in names], 12),
    )
    raise Refusal(message)


def _cells(
    workbook: CalamineWorkbook, name: str, path: Path, progress: Progress, scan: Future[Scan] | None
) -> tuple[Cells, int]:
    """Give a sheet's cells, and the column in which they start."""
    sheet = scan and preloaded(path, name)
    sheet = sheet or workbook.get_sheet_by_name(name, load_merged_cells=False)
    limits.check_shape(path.name, sheet.height, sheet.width, limits.MAX_WORKBOOK_CELLS)
    if sheet.start is None or sheet.end is None:
        return Cells.of([np.array([None])]), 0
    cells = chain.from_iterable(_rows(sheet, path, progress))
    above = sheet.start[0] * sheet.width  # blank cells, which get no room until they are checked
    objects = np.fromiter(islice(cells, above, None), object, sheet.height * sheet.width)
    check_span(path, name, int(pd.notna(objects).sum()), *sheet.end)
    objects = np.append(np.full(above, None), objects) if above else objects
    objects = objects.reshape(-1, sheet.width)
    if {CellError, dt.datetime} & set(map(type, objects.flat)):  # quicker than column by column
        for column in objects.T:
            _tidy(column)
    if scan:
        for column, formats in scan.result().formats.items():
            if sheet.start[1] <= column <= sheet.end[1]:
                convert_times(objects[:, column - sheet.start[1]], formats, scan.result().epoch)
    else:
        convert_durations(objects, path)
    return Cells.of(objects.T), sheet.start[1]


def _rows(sheet: CalamineSheet, path: Path, progress: Progress) -> Iterator[Sequence[object]]:
    """Refuse the times that calamine fails on, in a workbook whose formats it reads itself."""
    try:
        for count, row in enumerate(sheet.iter_rows(preserve_errors=True, empty_as_none=True), 1):
            if count % 1000 == 0:
                progress(min(count / sheet.height, 1))
            yield row
    except BaseException as failure:  # a panic in Rust is no Exception, and cannot be imported
        if type(failure).__name__ not in ("OverflowError", "PanicException"):
            raise
        message = error(
            "The sheet {sheet} of {file} has a date or a time that is too large to read. Save the "
            "workbook as xlsx in your spreadsheet program, and open that.",
            sheet=excerpt(sheet.name),
            file=path.name,
        )
        raise Refusal(message) from failure


def _tidy(column: Objects) -> None:
    """Spell errors as the sheet does, and give a column of times one type."""
    kinds = set(map(type, column))
    if CellError in kinds:
        column[:] = [ErrorValue(c.value) if isinstance(c, CellError) else c for c in column]
    if dt.datetime in kinds:  # the reader gives a time of midnight as a bare date
        column[:] = [dt.datetime.combine(c, dt.time()) if type(c) is dt.date else c for c in column]
