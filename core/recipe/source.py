"""What a recipe remembers of the table that it was made for."""

from dataclasses import dataclass, replace

from core.table.column import MissingCode
from core.table.labels import NO_DETAILS, Details
from core.table.read_options import NO_HEADER, GridMode, ReadOptions
from core.table.table import Heading, Table


@dataclass(frozen=True, eq=False)
class SourceColumn:
    """A column of the table that a recipe was made for."""

    name: str
    heading: Heading
    position: int
    missing_codes: tuple[MissingCode, ...] = ()
    in_percent: bool = False  # written as `12%`
    has_unit: bool = False  # written as `12 kg`, or `1.2K`
    label_details: Details = NO_DETAILS
    identifies: bool = False  # it holds IDs or names
    words: tuple[str, ...] = ()  # its answers, which count as 1, 2, 3 and so on
    is_spelled: bool = False  # written as `8:15`, or `1 = never`


@dataclass(frozen=True)
class SourceShape:
    """The table that a recipe was made for, and where a spreadsheet would show it."""

    header: bool
    width: int
    names: tuple[str, ...]  # as written. Empty where unknown, or without a header.
    header_row: int  # 0 without a header
    first_row: int
    first_column: int  # from 0
    turned: bool = False
    tidy: bool = False  # pandas reads the columns in use as we do
    attached: int = 0  # how many of the last columns came from an attached sheet
    # How it was transposed. See `ReadOptions`.
    samples: tuple[str, ...] = ()
    drop_features: tuple[str, ...] = ()
    turns_all: bool = False
    plates: bool | None = None  # whether grids were read as wells, if it had any to decide on
    grids: GridMode | None = None

    def reading(self, options: ReadOptions) -> ReadOptions:
        """Read grids as the recipe's own were read, unless the options say how."""
        if options.plates is False or options.lays_out_a_table:
            return options
        plates = options.asks_for_plates or self.plates
        return replace(options, plates=plates, grids=options.grids or self.grids)

    @property
    def attached_positions(self) -> range:
        return range(self.width - self.attached, self.width)

    @classmethod
    def of(cls, table: Table) -> "SourceShape":
        source, has_header = table.source, table.header is not None
        header_row = max(source.header_rows, default=NO_HEADER)
        first_row = int(table.cells.index[0])
        if source.dialect and source.dialect.has_sep_line:  # Excel hides its `sep=` line
            header_row, first_row = max(header_row - 1, 0), first_row - 1
        elif has_header and header_row == NO_HEADER:  # the names are kept apart from the rows
            header_row, first_row = 1, 2
        names = table.written_names if has_header else ()
        return cls(
            has_header,
            table.width,
            names,
            header_row,
            first_row,
            source.columns.start,
            source.options.transpose,
            attached=table.width - table.original_width,
            samples=source.transposed.patterns if source.transposed else (),
            drop_features=source.options.drop_features if source.transposed else (),
            turns_all=source.options.turns_all,
            plates=bool(source.plates) if source.plates or source.options.plates is False else None,
            grids=source.options.grids if source.plates else None,
        )
