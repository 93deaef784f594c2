"""What a workbook records about a sheet besides its values. Rows go by their numbers in it."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class ColumnLook:
    is_hidden: bool = False
    is_padded: bool = False  # its format shows 7 as 0007
    formulas_without_result: Sequence[int] = ()


@dataclass(frozen=True)
class Merge:
    """Cells that show as one."""

    rows: range
    positions: range  # in the grid


@dataclass(frozen=True, eq=False)
class SheetLook:
    columns: Sequence[ColumnLook]  # by position in the grid
    hidden_rows: Sequence[int] = ()
    merges: Sequence[Merge] = ()
