"""All the cells of a file or sheet, before the table among them is found."""

from dataclasses import dataclass

import pandas as pd

from core.base.messages import Message
from core.table.codebook import Variable
from core.table.looks import SheetLook
from core.table.source import Dialect, Origin, PandasNotes


@dataclass(frozen=True, eq=False)
class Grid:
    origin: Origin
    cells: pd.DataFrame  # indexed by row number in the file; null where a row ends early
    dialect: Dialect | None = None
    accented_word: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    names: tuple[str, ...] | None = None  # where the format keeps them apart from the cells
    first_column: int = 0  # in its sheet
    pandas: PandasNotes | None = None
    variables: tuple[Variable, ...] = ()
    look: SheetLook | None = None
    suffix: str | None = None  # of the format to give it back in, if neither text nor workbook
    notices: tuple[Message, ...] = ()
