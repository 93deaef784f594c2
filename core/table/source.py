"""How a file turned out to be written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from core.base.messages import Message
from core.numbers.marks import DecimalMark
from core.table.origin import Origin
from core.table.read_options import ReadOptions

if TYPE_CHECKING:  # the start page loads this module, and must not wait for these
    import pandas as pd

    from core.base.arrays import Mask
    from core.table.codebook import Codebook
    from core.table.column import Column
    from core.table.formatting import SheetFormatting
    from core.table.table import Table
    from core.table.transposed import Transposed


@dataclass(frozen=True, eq=False)
class PlateGrids:
    """The grids that a list of wells was made from."""

    count: int
    wells: int  # on the largest
    readings: int
    rows: "pd.Index"  # of the file
    columns: range


@dataclass(frozen=True)
class Dialect:
    """How a table is written as text."""

    delimiter: str = ","
    encoding: str = "utf-8"
    byte_order_mark: bool = False
    line_end: str = "\n"
    has_sep_line: bool = False  # the file opens with Excel's `sep=` line
    trailing_delimiters: int = 0
    trailing_in_header: int = 0


@dataclass(frozen=True)
class PandasMetadata:
    """What pandas records in a Parquet file, to get its own table back."""

    index: Sequence[str]  # the columns that label the rows
    columns: Mapping[str, Mapping[str, object]]  # its description of each, by name


@dataclass(frozen=True, eq=False)
class Attached:
    """What an `Attachment` added."""

    original: "Table"  # as it was without the added columns
    source: "Source"
    title: Message
    matched: "Mask"  # the table's rows that it has


@dataclass(frozen=True, eq=False)
class Source:
    """Where a table came from, and all that was decided in reading it."""

    origin: Origin
    options: ReadOptions
    header_rows: tuple[int, ...]  # those that the names come from
    rows: "pd.Index"  # those of the data, which are the table's own unless it is transposed
    columns: range  # from 0 for A
    decimal: DecimalMark
    dialect: Dialect | None = None  # None for workbooks and Parquet
    sheet: str | None = None
    sheet_count: int = 0
    accented_word: str | None = None  # shows whether a guessed encoding is right
    pandas: PandasMetadata | None = None
    tables: Sequence[range] = ()  # the rows of each, if there are several
    class_rows: int = 0  # how many of the first rows say what class each column is in
    formatting: "SheetFormatting | None" = None
    suffix: str | None = None  # of the format to give it back in, if neither text nor workbook
    is_part: bool = False  # the table has only some of the file's rows
    codebook: "Codebook | None" = None
    plates: PlateGrids | None = None  # if the table is a list of wells that the file has as grids
    pasted: "Sequence[Column]" = ()  # every cell that was pasted, in the table or not
    columns_without_text: frozenset[int] = frozenset()  # their numbers have lost it
    has_more: bool = False  # it is a part, and not the last
    transposed: "Transposed | None" = None
    attached: Attached | None = None

    @property
    def inputs(self) -> tuple[Origin, ...]:
        """All that the table was read from, which nothing may overwrite."""
        return (self.origin, self.attached.source.origin) if self.attached else (self.origin,)
