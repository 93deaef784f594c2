"""All the cells of a file or sheet, before the table among them is found."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from core.base.messages import Message, Refusal, error, phrase
from core.table.area import Area
from core.table.cell_store import Cells
from core.table.codebook import Codebook, Variable
from core.table.formatting import Merge, SheetFormatting
from core.table.origin import Origin
from core.table.source import Dialect, PandasMetadata, PlateGrids

NO_ROWS = error("{file} is empty: it has no rows.")


class NotInParts(Exception):
    """The file must be read whole, as its parts alone could give a wrong table."""


@dataclass(frozen=True, eq=False)
class Grid:
    origin: Origin
    cells: Cells  # null where a row ends early
    dialect: Dialect | None = None
    accented_word: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    names: tuple[str, ...] | None = None  # where the format keeps them apart from the cells
    first_column: int = 0  # in its sheet
    pandas: PandasMetadata | None = None
    variables: tuple[Variable, ...] = ()
    codebook: Codebook | None = None
    formatting: SheetFormatting | None = None
    suffix: str | None = None  # of the format to give it back in, if neither text nor workbook
    class_columns: int = 0  # how many after the first hold class labels
    has_features: bool = False  # all columns after those
    were_hidden_rows: Collection[int] = ()  # the positions of such columns, once transposed
    plates: PlateGrids | None = None  # if the cells are a list of wells, made from its grids
    notices: tuple[Message, ...] = ()
    other_delimiters: tuple[str, ...] = ()  # the runners-up, best first
    # For a part of a long file:
    is_part: bool = False
    has_more: bool = False

    def within(self, area: Area) -> "Grid":
        """Keep a block of the cells."""
        first = self.first_column
        kept = slice(max(area.columns.start - first, 0), max(area.columns.stop - first, 0))
        cells = self.cells.columns(kept)
        cells = cells.take(cells.index.slice_indexer(area.rows.start, area.rows.stop - 1))
        if not cells.size:
            wording = phrase("{file} has no cells in {area}. Choose other cells.")
            raise Refusal(error(wording, file=self.origin.name, area=str(area)), "area")
        return replace(
            self,
            cells=cells,
            names=self.names and self.names[kept],
            first_column=first + kept.start,
            variables=self.variables[kept],
            formatting=self.formatting and _formatting_within(self.formatting, kept),
        )


def _formatting_within(formatting: SheetFormatting, kept: slice) -> SheetFormatting:
    def moved(merge: Merge) -> Merge:
        start, stop = merge.positions.start, merge.positions.stop
        return Merge(merge.rows, range(start - kept.start, stop - kept.start))

    return replace(
        formatting, columns=formatting.columns[kept], merges=list(map(moved, formatting.merges))
    )
