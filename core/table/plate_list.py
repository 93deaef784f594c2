"""A table as a list of wells: the plate of each row, and its place on that plate."""

from collections.abc import Iterable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa

from core.base.arrays import Indices
from core.base.cache import lazy, shared
from core.table.cells import text_of
from core.table.column import Column
from core.table.groups import Groups
from core.table.table import Table
from core.table.wells import (
    MOST_COLUMNS,
    PlateSize,
    parse_wells,
    plate_column,
    size_holding,
    well_column,
    well_name,
)

NO_WELL = -1
_HAVE_WELLS = WeakKeyDictionary[Table, bool]()  # the window asks after every change


def has_wells(table: Table) -> bool:
    if table not in _HAVE_WELLS:
        _HAVE_WELLS[table] = well_column(table) is not None
    return _HAVE_WELLS[table]


def well_codes(names: Column | Iterable[str]) -> Indices:
    """Number wells row by row, alike on plates of any size and however they are spelled."""
    texts = text_of(names.cells) if isinstance(names, Column) else pa.array(names, pa.string())
    rows, columns = parse_wells(texts)
    return np.where(rows < 0, NO_WELL, rows * MOST_COLUMNS + columns)


def well_names(codes: Iterable[int]) -> tuple[str, ...]:
    return tuple(well_name(*divmod(code, MOST_COLUMNS)) for code in sorted(codes))


@dataclass(frozen=True, eq=False)
class PlateList:
    well: int  # the positions of those two columns
    plate: int | None
    codes: Indices  # each row's well
    groups: Groups | None  # the plates, unless no column tells them apart

    @classmethod
    def of(cls, table: Table) -> "PlateList":
        well, plate = well_column(table), plate_column(table)
        assert well is not None
        plates = None if plate is None else table.columns[plate]
        listed: PlateList = shared(cls._made, well, plate, table.columns[well], plates)
        return listed

    @classmethod
    def _made(
        cls, well: int, plate: int | None, wells: Column, plates: Column | None
    ) -> "PlateList":
        return cls(well, plate, well_codes(wells), Groups.of([plates]) if plates else None)

    def __len__(self) -> int:
        return len(self.groups) if self.groups else 1

    @lazy
    def names(self) -> list[str]:
        return self.groups.labels[0].to_pylist() if self.groups else [""]

    @lazy
    def shape(self) -> PlateSize:
        return size_holding(*np.divmod(self.codes[self.codes != NO_WELL], MOST_COLUMNS))

    def rows_of(self, plate: int) -> Indices:
        """Give those of a plate's rows that name a well."""
        rows = self.groups.rows_of(plate) if self.groups else np.arange(len(self.codes))
        return np.compress(self.codes[rows] != NO_WELL, rows)

    def well_indices(self, rows: Indices) -> Indices:
        """Count these rows' wells row by row, on a plate of its shape."""
        lines, columns = np.divmod(self.codes[rows], MOST_COLUMNS)
        return np.asarray(lines * self.shape.columns + columns)
