"""How a file is to be read."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from core.base.messages import phrase
from core.numbers.marks import DecimalMark
from core.table.origin import Origin

if TYPE_CHECKING:  # the start page loads this module, and must not wait for it
    from core.table.area import Area

DELIMITERS = {
    ",": phrase("commas"),
    ";": phrase("semicolons"),
    "\t": phrase("tabs"),
    "|": phrase("bars"),
    " ": phrase("spaces"),
}
ONE_COLUMN = ""  # the delimiter of a file that has none
NO_HEADER = 0  # the header row of a file that has none
GridMode = Literal["plates", "readings"]

ENCODINGS = {
    "utf-8": phrase("Unicode (UTF-8)"),
    "utf-16-le": phrase("Unicode (UTF-16)"),
    "utf-16-be": phrase("Unicode (UTF-16, big-endian)"),
    "cp1252": phrase("Western European"),
    "cp1250": phrase("Central European"),
    "cp1251": phrase("Cyrillic"),
    "cp1253": phrase("Greek"),
    "cp1254": phrase("Turkish"),
    "cp1255": phrase("Hebrew"),
    "cp1256": phrase("Arabic and Persian"),
    "cp1257": phrase("Baltic"),
    "cp1258": phrase("Vietnamese"),
    "cp874": phrase("Thai"),
    "gb18030": phrase("Chinese"),
    "cp950": phrase("Traditional Chinese"),
    "cp932": phrase("Japanese"),
    "cp949": phrase("Korean"),
}


@dataclass(frozen=True)
class Attachment:
    """A sample sheet or a plate map, whose columns are added to a table."""

    origin: Origin | None = None  # None for the table's own workbook
    sheet: str | None = None
    keys: tuple[tuple[str, str], ...] = ()  # the table's and the sheet's columns; none to propose


@dataclass(frozen=True)
class ReadOptions:
    """The user's corrections to our guesses. None leaves a guess to us; rows count from 1."""

    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    decimal: DecimalMark | None = None
    missing: tuple[str, ...] = ()
    table: int | None = None  # among several
    area: "Area | None" = None  # the only cells to look at
    header_row: int | None = None
    header_height: int = 1
    first_row: int | None = None
    last_row: int | None = None
    keep_blank_rows: bool = False
    keep_codes: bool = False  # take even -9999 for a number
    keep_totals: bool = False
    skip_hidden_rows: bool = False
    plates: bool | None = None  # whether grids are read as wells
    grids: GridMode | None = None  # each a plate of its own, or all readings of one
    transpose: bool = False
    samples: tuple[str, ...] = ()  # the columns to transpose: names, patterns, ranges, `!` for not
    drop_features: tuple[str, ...] = ()  # rules like `Reverse=+`, on the other columns
    turns_all: bool = False  # transpose as 2.0.0 did, for what it stored
    names: tuple[str, ...] = ()  # for a table without a header
    attached: Attachment | None = None

    @property
    def header_rows(self) -> range:
        row = self.header_row or NO_HEADER
        return range(row, row + self.header_height if row else row)

    @property
    def asks_for_plates(self) -> bool:
        return bool(self.grids if self.plates is None else self.plates)

    @property
    def lays_out_a_table(self) -> bool:
        chosen = self.table, self.header_row, self.first_row, self.last_row
        return self.transpose or any(choice is not None for choice in chosen)
