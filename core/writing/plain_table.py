"""A small table of our own making, as the text that spreadsheets paste."""

from collections.abc import Sequence

import pyarrow as pa

from core.base.arrays import Texts
from core.table.source import Dialect
from core.writing.read_back import guarded_texts
from core.writing.text import as_lines


def cells_as_text(titles: Sequence[str], words: Sequence[list[str]], numbers: list[Texts]) -> str:
    """Write columns of words and then of numbers. No word can run as a formula."""
    dialect = Dialect(delimiter="\t")
    columns = [*(guarded_texts(pa.array(cells, pa.string())) for cells in words), *numbers]
    return as_lines([pa.array([title]) for title in titles], dialect) + as_lines(columns, dialect)
