"""From grids to a list of wells, where a file has plates or the user says so."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
import pandas as pd
import pyarrow as pa

from core.base import limits
from core.base.arrays import Indices, Mask
from core.base.messages import Message, Refusal, error, excerpt, note, truncated_list, warning
from core.reading.grid import Grid, NotInParts
from core.reading.layout.profile import RowProfile
from core.reading.plates.finding import WellGrid, find_grids, numbers_outside
from core.reading.plates.naming import NamedPlate, arrange
from core.table.cell_store import Cells
from core.table.read_options import ReadOptions
from core.table.source import PlateGrids
from core.table.wells import MOST_COLUMNS, PLACE_NAMES, ROW_LETTERS, well_name

# The first grid must start here, so that no other file pays for the search.
_OPENING_ROWS, _OPENING_COLUMNS = 250, 64
_WELL_NAMES = np.array(
    [well_name(row, column) for row in range(len(ROW_LETTERS)) for column in range(MOST_COLUMNS)]
)
_OFFER = note(
    "The cells from row {row} look like the wells of a plate, but are read as a table, column by "
    "column. If they are wells, read them as plates."
).with_option("plates")
_AS_PLATES = note(
    "The grids are read as {count:,} plates: {names}. If they are readings of one plate, read "
    "them as that."
).with_option("grids readings")
_AS_READINGS = note(
    "The grids are read as {count:,} readings of each well: {names}. If each grid is a plate of "
    "its own, read them as that."
).with_option("grids plates")
_AS_BOTH = note(
    "The grids are read as {count:,} plates, each with these readings: {names}. If each grid is a "
    "plate of its own, read them as that."
).with_option("grids plates")
_NO_RESULTS = warning(
    "The grids have formulas without a result, which read as blanks. Open the workbook in your "
    "spreadsheet program and save it, which computes them."
)
_LEFT_OUT = note(
    (
        "A number outside the grids is left out, in row {rows}.",
        "{count:,} numbers outside the grids, such as the reader's settings, are left out. Their "
        "rows are: {rows}.",
    )
)
_WORDS_LEFT_OUT = note("These columns beside the grids are left out: {columns}.")


def as_wells(grid: Grid, options: ReadOptions) -> Grid:
    """Give the list of wells, or else the same cells, with an offer if they may be plates."""
    if options.plates is False or grid.names is not None:
        return grid
    is_asked = options.asks_for_plates
    if options.lays_out_a_table:
        if is_asked:
            message = error(
                "Plates are read whole. Leave out the choice of a table, a header, a first or "
                "last row and transposing, or read the grids as a table."
            )
            raise Refusal(message, "plates")
        return grid
    profile = _opening(grid)
    if not (grids := find_grids(profile)):
        return grid
    if profile.words.shape != grid.cells.shape and (is_asked or _are_sure(profile, grids)):
        if grid.is_part:
            raise NotInParts
        if grid.cells.size > limits.MAX_GRID_CELLS:
            message = error(
                "{file} has more than {limit:,} cells, which is too many to read as plates. Split "
                "it into smaller files, or read the grids as a table.",
                file=grid.origin.name,
                limit=limits.MAX_GRID_CELLS,
            )
            raise Refusal(message, "plates")
        profile = _profile(grid.cells)
        grids = find_grids(profile)
    if grids and (is_asked or _are_sure(profile, grids)):
        return _listed(grid, profile, grids, options)
    if likely := [found for found in grids if _is_likely(profile, found)]:
        offer = _OFFER.with_values(row=grid.cells.index[likely[0].top])
        return replace(grid, notices=(*grid.notices, offer))
    return grid


def may_be_plates(grid: Grid) -> bool:
    profile = _opening(grid)
    return any(_is_likely(profile, found) for found in find_grids(profile))


def no_plates(grid: Grid) -> Refusal:
    message = error(
        "{file} has no grid of wells in its first {rows} rows. A grid has the headings 1, 2, 3… "
        "above its columns, or just a plate's shape. Choose another sheet, or read it as a table.",
        file=grid.origin.name,
        rows=_OPENING_ROWS,
    )
    return Refusal(message, "plates")


def _opening(grid: Grid) -> RowProfile:
    return _profile(grid.cells.columns(slice(_OPENING_COLUMNS)).take(slice(_OPENING_ROWS)))


def _profile(cells: Cells) -> RowProfile:
    return RowProfile.of(cells, np.arange(len(cells)))


def _are_sure(profile: RowProfile, grids: list[WellGrid]) -> bool:
    """Whether there is a whole plate with its letters, and no larger table around it."""
    if not (whole := [grid for grid in grids if grid.is_whole and grid.has_letters]):
        return False
    others, first = numbers_outside(profile, grids), whole[0]
    inside = sum(profile.number[grid.cells].sum() for grid in grids)
    is_most = others.sum() < max(4 * inside, len(first.rows) * len(first.columns))
    return bool(is_most) and not _continues_below(others, first)


def _continues_below(numbers: Mask, grid: WellGrid) -> bool:
    """Whether rows of numbers go on straight under it, as in any table."""
    below = numbers[grid.lines[-1] + 1 :][: len(grid.rows), grid.cells[1]]
    return bool(2 * below.sum() > len(grid.rows) * len(grid.columns) and below[0].any())


def _is_likely(profile: RowProfile, grid: WellGrid) -> bool:
    if grid.has_letters:
        is_unbroken = len(grid.rows) > 1 and bool((np.diff(grid.rows) == 1).all())
        return is_unbroken and not _continues_below(profile.number, grid)
    has_labels = (
        grid.file_columns.start and profile.text[grid.lines, grid.file_columns.start - 1].all()
    )
    lacks_headings = grid.top == grid.lines[0]
    has_names = lacks_headings and grid.top and profile.text[grid.top - 1, grid.cells[1]].all()
    return grid.is_whole and not has_labels and not has_names


def _listed(grid: Grid, profile: RowProfile, grids: list[WellGrid], options: ReadOptions) -> Grid:
    while len(grids) > 1 and _is_unfilled_map(profile, grids[-1]):
        grids = grids[:-1]
    plates, readings = arrange(profile, grids, options.grids)
    wells = [np.unique(np.concatenate([*map(_wells, p.grids.values())], axis=None)) for p in plates]
    limits.check_shape(grid.origin.name, sum(map(len, wells)), len(PLACE_NAMES) + len(readings))
    rows = grid.cells.index[np.unique(np.concatenate([found.lines for found in grids]))]
    left = min(found.file_columns.start for found in grids)
    right = max(found.file_columns.stop for found in grids)
    notices = [*grid.notices, *_notices(grid, numbers_outside(profile, grids), plates, readings)]
    if beside := _columns_of_words(profile, grids):
        notices.append(
            _WORDS_LEFT_OUT.with_values(columns=truncated_list(list(map(excerpt, beside[:6]))))
        )
    formattings = grid.formatting.columns[left:right] if grid.formatting else ()
    if any(rows.isin(formatting.formulas_without_result).any() for formatting in formattings):
        notices.append(_NO_RESULTS)
    columns = range(grid.first_column + left, grid.first_column + right)
    return replace(
        grid,
        cells=_cells(grid, profile, plates, wells),
        names=(*PLACE_NAMES, *readings),
        first_column=0,
        formatting=None,
        plates=PlateGrids(len(plates), max(map(len, wells)), len(readings), rows, columns),
        notices=tuple(notices),
    )


def _is_unfilled_map(profile: RowProfile, grid: WellGrid) -> bool:
    """Whether every well has just a dash, as in the maps that a reader adds after its results."""
    return all(str(cell).strip() == "-" for cell in profile.words[grid.cells].flat)


def _cells(
    grid: Grid, profile: RowProfile, plates: Sequence[NamedPlate], wells: Sequence[Indices]
) -> Cells:
    """Give a row to each of the plates' wells, with its cells as the file has them."""
    counts, every = list(map(len, wells)), np.concatenate(wells)
    are_texts = grid.cells.are_text.all()
    cells = profile.words if are_texts else grid.cells.objects()
    values = np.full((max(max(plate.grids) for plate in plates) + 1, len(every)), None, object)
    for plate, plate_wells, start in zip(plates, wells, np.cumsum([0, *counts]), strict=False):
        for reading, found in plate.grids.items():
            values[reading, start + np.searchsorted(plate_wells, _wells(found))] = cells[
                found.cells
            ]
    values[pd.isna(values)] = None
    rows, columns = np.divmod(every, MOST_COLUMNS)
    names = np.repeat([plate.name for plate in plates], counts)
    places = names, _WELL_NAMES[every], np.array(ROW_LETTERS)[rows]
    if are_texts:
        texts = *places, (columns + 1).astype(str), *values
        return Cells.of([pa.array(column, pa.string()) for column in texts])
    return Cells.of(column.astype(object) for column in (*places, columns + 1.0, *values))


def _columns_of_words(profile: RowProfile, grids: Sequence[WellGrid]) -> list[str]:
    """Give the headings of further columns, such as each row's treatment."""
    names = list[str]()
    for top, on_line in groupby(grids, lambda found: found.top):
        beside = list(on_line)
        is_further = profile.text[top] & (profile.text[beside[0].lines].mean(axis=0) > 0.5)
        for found in beside:
            is_further[found.file_columns.start - found.has_letters : found.file_columns.stop] = (
                False
            )
        names += profile.words[top, is_further].tolist()
    return list(dict.fromkeys(names))


def _wells(grid: WellGrid) -> Indices:
    """Give a number to each of a grid's wells, by which they sort row by row."""
    return np.asarray(grid.rows[:, None] * MOST_COLUMNS + np.array(grid.columns))


def _notices(
    grid: Grid, others: Mask, plates: Sequence[NamedPlate], readings: Sequence[str]
) -> Iterator[Message]:
    if len(readings) > 1:
        wording, count = (_AS_BOTH, plates) if len(plates) > 1 else (_AS_READINGS, readings)
        yield wording.with_values(
            count=len(count), names=truncated_list(list(map(excerpt, readings[:6])))
        )
    elif len(plates) > 1:
        names = truncated_list([excerpt(plate.name) for plate in plates[:6]])
        yield _AS_PLATES.with_values(count=len(plates), names=names)
    if others.any():
        rows = grid.cells.index[np.flatnonzero(others.any(axis=1))[:6]]
        yield _LEFT_OUT.with_values(count=int(others.sum()), rows=truncated_list(list(rows)))
