"""A block of cells, in a spreadsheet's notation."""

import re
from dataclasses import dataclass

from xlsxwriter.utility import xl_cell_to_rowcol, xl_col_to_name


@dataclass(frozen=True)
class Area:
    """A block of a file's cells. Rows count from 1, and columns from 0 for A."""

    rows: range
    columns: range

    @classmethod
    def read(cls, text: str) -> "Area | None":
        """Read a spreadsheet's notation, such as B5:O204."""
        if not (
            found := re.fullmatch(r"([A-Z]{1,3})(\d{1,9}):([A-Z]{1,3})(\d{1,9})", text.upper())
        ):
            return None
        left, right = sorted(xl_cell_to_rowcol(f"{letters}1")[1] for letters in found.group(1, 3))
        top, bottom = sorted(map(int, found.group(2, 4)))
        return cls(range(top, bottom + 1), range(left, right + 1))

    def __str__(self) -> str:
        return ":".join(f"{xl_col_to_name(self.columns[end])}{self.rows[end]}" for end in (0, -1))
