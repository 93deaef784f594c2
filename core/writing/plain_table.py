"""A table of our own making: on the screen, on the clipboard and in a file."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.base.arrays import ALL, Floats, Texts, from_floats, swap_decimal_marks, to_mask
from core.base.messages import Message, Refusal, error
from core.base.pieces import are_whole
from core.base.progress import Progress
from core.numbers.excel_dates import EPOCH_1900
from core.numbers.format import rounded, write_numbers
from core.numbers.marks import DecimalMark
from core.pipeline.output import Output
from core.pipeline.output_column import OutputColumn
from core.pipeline.output_columns import OutputColumns, text_by_column
from core.table.column import Column
from core.table.source import Dialect, Source
from core.writing import html
from core.writing.clipboard import MAX_HTML_CELLS, Copied, table_as_text
from core.writing.copy_layout import MAX_COPIED_CELLS
from core.writing.formats import FileFormat, dialect_for_excel
from core.writing.read_back import guarded_texts, safe_as_text
from core.writing.safely import SAVED, atomic_write, check_not_source
from core.writing.text import write_text

_MOST_PLACES = 6  # with more, Arrow writes an exponent
_LARGEST_FIXED = 1e15
_TOO_MANY = error(
    "That table has more than {limit:,} cells, which is too many to copy. Export it instead.",
    limit=MAX_COPIED_CELLS,
)
_OTHER_FORMAT = error("This table cannot be saved as {suffix}. End the name in .xlsx or .csv.")


@dataclass(frozen=True, eq=False)
class TextColumn:
    title: str
    cells: Texts

    def shown(self, rows: slice) -> Texts:
        return self.cells[rows].fill_null("")

    def as_output(self, decimal: DecimalMark, *, as_text: bool) -> OutputColumn:
        blank, has_text = np.full(len(self.cells), np.nan), to_mask(pc.is_valid(self.cells))
        column = Column(_series(self.cells), blank, has_text, decimal)
        return OutputColumn(self.title, column, typed_source=True, holds_codes=True)


@dataclass(frozen=True, eq=False)
class NumberColumn:
    title: str
    values: Callable[[slice], Floats]  # so that a long table needs no copy of its columns
    places: int | None  # that are shown. None is all.

    @classmethod
    def of(cls, title: str, values: Floats, places: int | None = None) -> "NumberColumn":
        return cls(title, values.__getitem__, places_for(values) if places is None else places)

    def shown(self, rows: slice) -> Texts:
        return _with_places(self.values(rows), self.places, ".")

    def as_output(self, decimal: DecimalMark, *, as_text: bool) -> OutputColumn:
        """A text file gets every digit. A workbook and HTML keep them behind the places shown."""
        values = self.values(ALL)
        cells = _with_places(values, None if as_text else self.places, decimal)
        column = Column(_series(cells), values, np.zeros(len(values), bool), decimal)
        title = guarded_texts(pa.array([self.title]))[0].as_py() if as_text else self.title
        return OutputColumn(title, column)


@dataclass(frozen=True, eq=False)
class PlainTable:
    title: str
    columns: Sequence[TextColumn | NumberColumn]
    height: int
    remarks: Sequence[Message] = ()

    def copied(self, decimal: DecimalMark) -> Copied:
        """Give the cells as they are shown. No text can run as a formula."""
        if (size := self.height * len(self.columns)) > MAX_COPIED_CELLS:
            raise Refusal(_TOO_MANY)
        columns = [column.as_output(decimal, as_text=False) for column in self.columns]
        guarded, notices = safe_as_text(columns, decimal)
        titles = [column.title for column in self.columns]
        text = table_as_text(titles, text_by_column(guarded, ALL, decimal))
        if size > MAX_HTML_CELLS:
            return Copied(text, None, notices)
        names = html.name_cells(columns, EPOCH_1900)
        cells = [
            pa.concat_arrays([names.slice(place, 1), html.column_cells(own, decimal, EPOCH_1900)])
            for place, own in enumerate(columns)
        ]
        return Copied(text, html.as_table(cells), notices)

    def save(self, target: Path, source: Source, progress: Progress) -> list[Message]:
        """Write a workbook or text, with every digit and the source's decimal mark."""
        is_text, decimal = format_of_plain(target) is FileFormat.TEXT, source.decimal
        for origin in source.inputs:
            check_not_source(origin, target)
        columns = OutputColumns.of(own.as_output(decimal, as_text=is_text) for own in self.columns)
        notices = list[Message]()
        with atomic_write(target) as file:
            if is_text:
                columns, notices = safe_as_text(columns, decimal)
                output, dialect = Output(columns, self.height, True), self._dialect(target, decimal)
                write_text(output, [], file, dialect, decimal, progress)
            else:
                from core.writing.sheets.template import Template
                from core.writing.workbook import write_workbook

                are_numbers = [isinstance(column, NumberColumn) for column in self.columns]
                output = Output(columns, self.height, True)
                template = Template.presentable(output, are_numbers)
                write_workbook(output, file, self.title, progress, template=template)
        return [SAVED.with_values(path=target), *notices]

    def _dialect(self, target: Path, decimal: DecimalMark) -> Dialect:
        words = [column.cells for column in self.columns if isinstance(column, TextColumn)]
        words.append(pa.array([column.title for column in self.columns]))
        return dialect_for_excel(target, decimal, words)


def format_of_plain(target: Path) -> FileFormat:
    if (file_format := FileFormat.of(target)).is_typed:
        raise Refusal(_OTHER_FORMAT.with_values(suffix=target.suffix))
    return file_format


def places_for(values: Floats) -> int | None:
    """Give the decimal places that show four digits of the numbers' range."""
    if are_whole(values):
        return 0
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    places = 3 - math.floor(math.log10(0.99 * min(high - low or abs(high), _LARGEST_FIXED)))
    return max(places, 0) if places <= _MOST_PLACES else None


def _with_places(values: Floats, places: int | None, decimal: DecimalMark) -> Texts:
    if places is not None:
        values = rounded(values, places)
    if not places or places > _MOST_PLACES or (np.abs(values) >= _LARGEST_FIXED).any():
        return write_numbers(values, decimal).fill_null("")
    cells = from_floats(values).cast(pa.decimal128(38, places)).cast(pa.string())
    return cells.fill_null("") if decimal == "." else swap_decimal_marks(cells.fill_null(""))


def _series(cells: Texts) -> pd.Series:
    return pd.Series(pd.arrays.ArrowExtensionArray(cells))
