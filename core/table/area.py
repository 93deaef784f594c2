"""A block of cells, in a spreadsheet's notation."""

import re
from dataclasses import dataclass

_CELL = re.compile(r"\$?([A-Z]{1,3})\$?(\d+)")


def column_letters(column: int) -> str:
    """Give A for 0, and AA for 26."""
    before, last = divmod(column, 26)
    return (column_letters(before - 1) if before > 0 else "") + chr(ord("A") + last)


def cell_name(row: int, column: int) -> str:
    """Both count from 0."""
    return f"{column_letters(column)}{row + 1}"


def cell_place(name: str) -> tuple[int, int]:
    """Give the row and the column of a cell such as B5, from 0."""
    if not (found := _CELL.match(name)):
        raise ValueError(name)
    column = 0
    for letter in found[1]:
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(found[2]) - 1, column - 1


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
        left, right = sorted(cell_place(f"{letters}1")[1] for letters in found.group(1, 3))
        top, bottom = sorted(map(int, found.group(2, 4)))
        return cls(range(top, bottom + 1), range(left, right + 1))

    def __str__(self) -> str:
        return ":".join(f"{column_letters(self.columns[end])}{self.rows[end]}" for end in (0, -1))
