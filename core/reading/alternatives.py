"""The other likely ways to read a file, for a person to choose from."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from core.base.limits import MAX_COLUMNS
from core.base.messages import Message, Refusal, excerpt, note
from core.reading.grid import Grid
from core.reading.layout.find import find_layout
from core.reading.opening import read_grid
from core.reading.plates.listing import as_wells, may_be_plates
from core.reading.read import table_in
from core.reading.samples import MOST_SAMPLES_GUESSED
from core.reading.transposing import offer_to_transpose
from core.table.origin import Origin
from core.table.read_options import DELIMITERS, NO_HEADER, ReadOptions
from core.table.source import PlateGrids

_ROWS_JUDGED = 200


class Alternative(NamedTuple):
    options: ReadOptions
    description: Message


def other_readings(
    origin: Origin, options: ReadOptions, grid: Grid | None = None
) -> list[Alternative]:
    """Give the runners-up for plates, the table, the header, the separator and the sheet.

    Pass the grid if it has been read with these options. A reading may still be refused.
    """
    grid = grid or read_grid(origin, options)
    if grid.names is not None:
        return []
    reset = replace(
        options, table=None, area=None, header_row=None, header_height=1, first_row=None,
        last_row=None, names=(), samples=(), drop_features=(), plates=None, grids=None,
    )  # fmt: skip
    found = list[Alternative]()
    with suppress(Refusal):
        cells = grid.within(options.area) if options.area else grid
        if plates := as_wells(cells, options).plates:
            found += _other_plates(plates, options)
        else:
            if may_be_plates(cells):
                wells = replace(reset, area=options.area, transpose=False, plates=True)
                found.append(Alternative(wells, note("As the wells of plates")))
            with suppress(Refusal):
                found += _other_orientation(grid, options)
            found += _other_layouts(cells, options, reset)
    for delimiter in grid.other_delimiters:
        words = (
            note("Separated by {separator}", separator=DELIMITERS[delimiter])
            if delimiter
            else note("One column")
        )
        found.append(Alternative(replace(reset, delimiter=delimiter, decimal=None), words))
    for sheet in grid.sheets:
        if sheet != grid.sheet:
            words = note("The sheet {sheet}", sheet=excerpt(sheet))
            found.append(Alternative(replace(reset, sheet=sheet), words))
    return found


def _other_orientation(grid: Grid, options: ReadOptions) -> Iterator[Alternative]:
    plain = replace(
        options, transpose=False, samples=(), drop_features=(), turns_all=False, attached=None
    )
    if options.transpose:
        yield Alternative(plain, note("Not transposed"))
        return
    top = replace(grid, cells=grid.cells.take(slice(_ROWS_JUDGED)))
    height, width = grid.cells.shape
    is_possible = height < MAX_COLUMNS and width <= MOST_SAMPLES_GUESSED
    if is_possible and offer_to_transpose(table_in(top, plain, needs_numbers=False)):
        yield Alternative(replace(plain, transpose=True), note("Swap rows and columns (transpose)"))


def _other_plates(plates: PlateGrids, options: ReadOptions) -> Iterator[Alternative]:
    if plates.readings > 1:
        yield Alternative(replace(options, grids="plates"), note("Each grid as a plate"))
    if plates.count > 1:
        yield Alternative(replace(options, grids="readings"), note("As readings of one plate"))
    yield Alternative(replace(options, plates=False, grids=None), note("As a table"))


def _other_layouts(grid: Grid, options: ReadOptions, reset: ReadOptions) -> Iterator[Alternative]:
    layout, rows = find_layout(grid, options), grid.cells.index
    for number, span in enumerate(layout.tables, 1):
        if not span.top <= layout.rows[0] <= span.bottom:
            words = note(
                "Table {number}, in rows {first} to {last}",
                number=number,
                first=rows[span.top],
                last=rows[span.bottom],
            )
            yield Alternative(replace(reset, table=number), words)
    same_table = replace(options, header_height=1, first_row=None, names=())
    headers = [*layout.other_headers, *layout.header[1:], int(layout.rows[0])]
    for row in dict.fromkeys(rows[headers].tolist()):
        words = note("Row {row} as the header", row=row)
        yield Alternative(replace(same_table, header_row=row), words)
    if layout.header:
        yield Alternative(replace(same_table, header_row=NO_HEADER), note("No header"))
