"""Reading the numbers in a table's cells, and saying how."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import numpy as np
import pandas as pd

from core.base.arrays import Flags, Floats, Texts, are_empty, containing, end_to_end
from core.base.messages import Message, excerpt, first_few
from core.base.pieces import blocks, in_parallel, runs
from core.base.progress import Progress
from core.numbers.marks import DecimalMark
from core.numbers.parse import is_missing, read_numbers
from core.table.cells import is_text, stored_numbers, text_of, written_text
from core.table.column import Column

_CELLS_AT_ONCE = 2**16
# What there is to say of a column, its position, and the place of a cell that shows it.
Finding = tuple[Message, int, int]


def numeric_views(
    series: Sequence[pd.Series], marks: Sequence[DecimalMark], progress: Progress
) -> list[Column]:
    # One large allocation is quicker than many, and goes back to the system when the table closes.
    shape = len(series), len(series[0])
    values, stray = np.empty(shape), np.zeros(shape, bool)
    in_percent = np.zeros(len(series), bool)

    def read(block: Sequence[int]) -> int:
        cells = end_to_end([written_text(series[position]) for position in block])
        rows = slice(block[0], block[-1] + 1)
        numbers, words = values[rows], stray[rows]
        _read_written(cells, marks[block[0]], numbers.reshape(-1), words.reshape(-1))
        for position in block:
            if not is_text(series[position]):
                _add_stored(series[position], values[position], stray[position])
        if (percents := containing(cells, "%").reshape(numbers.shape)).any():
            in_percent[block] = 2 * percents.sum(axis=1) > (~np.isnan(numbers)).sum(axis=1)
        return len(block)

    alike = (list(run) for _, run in groupby(range(len(marks)), marks.__getitem__))
    done = 0
    for count in in_parallel(
        read, (block for positions in alike for block in blocks(positions, shape[1]))
    ):
        progress((done := done + count) / len(series))
    return list(map(Column, series, values, stray, marks, in_percent.tolist()))


def about_columns(
    findings: Iterable[Finding], columns: Sequence[Column], names: Sequence[str]
) -> Iterator[Message]:
    """Give each notice once, with all its columns and an example from the first."""
    found = defaultdict[Message, dict[int, int]](dict)
    for notice, position, place in findings:
        found[notice][position] = place
    for notice, places in found.items():
        position, place = next(iter(places.items()))
        example = text_of(columns[position].cells, rows=slice(place, place + 1))[0].as_py()
        listing = first_few([excerpt(names[position]) for position in places])
        yield notice.about(columns=listing, example=excerpt(example or ""))


def _read_written(cells: Texts, mark: DecimalMark, values: Floats, stray: Flags) -> None:
    """Fill in the numbers and the stray cells among the text."""
    if cells.null_count == len(cells):
        values[:] = np.nan
        return
    for run in runs(len(cells), _CELLS_AT_ONCE):
        values[run] = read_numbers(cells[run], mark)
        unread = np.isnan(values[run])
        if unread.any():
            unread &= ~are_empty(cells[run])
            stray[run][unread] = ~is_missing(cells[run].filter(unread))


def _add_stored(cells: pd.Series, values: Floats, stray: Flags) -> None:
    """Fill in what a workbook or Parquet column holds besides text."""
    stored = stored_numbers(cells)
    np.copyto(values, stored, where=~np.isnan(stored))
    if (unread := np.isnan(values)).any():
        stray[unread] = ~is_missing(text_of(cells[unread]))
