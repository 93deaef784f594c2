"""A table as a new Excel workbook. Text stays text: never a formula, a link or a number."""

import datetime as dt
import math
import re
import tempfile
from collections.abc import Callable
from decimal import Decimal
from functools import cache
from typing import IO, Any, BinaryIO

import numpy as np
import pandas as pd
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from core.base.messages import Refusal, error, excerpt
from core.base.progress import Progress, stage, stop_if_cancelled
from core.numbers.format import exact
from core.numbers.marks import OTHER_MARK, DecimalMark
from core.scaling.result import Output, OutputColumn
from core.table.cells import arrow_of, python_cells, text_of

MAX_ROWS, MAX_COLUMNS, MAX_CHARACTERS = 1_048_576, 16_384, 32_767
_MAX_TITLE = 31
_DIGITS_EXCEL_KEEPS = 15
_BYTES_PACKED_FOR_A_CELL = 14
_PAST_ANY_END = 2**40
_FIRST_SOUND_DATE = dt.date(1900, 3, 1)  # Excel has none before 1900, and a false leap day in it
_CLOCK_FORMATS = {
    dt.datetime: "yyyy-mm-dd hh:mm:ss",
    dt.date: "yyyy-mm-dd",
    dt.time: "hh:mm:ss",
    dt.timedelta: "[h]:mm:ss",
}

# A value for Excel, with the number format that shows it as it was written.
_Cell = tuple[Any, str | None]


class _AllDigits(float):
    """XlsxWriter formats numbers to 16 digits, and some need 17 to read back the same."""

    def __format__(self, spec: str) -> str:
        return exact(float(self)).upper()


class _Watched:
    """A file that reports its use, as XlsxWriter tells nothing in the long time that it packs."""

    def __init__(self, file: IO[Any], report: Callable[[], None]) -> None:
        self.is_given_up = False
        self._file, self._report = file, report

    def __getattr__(self, name: str) -> Any:
        if self.is_given_up:  # an abandoned archive still writes its index, and asks where it is
            return lambda *_: _PAST_ANY_END
        if name in ("read", "write"):
            self._report()
        return getattr(self._file, name)


def write_workbook(
    output: Output, file: BinaryIO, sheet_name: str | None, progress: Progress
) -> None:
    _check_fits(output)
    packing = stage(progress, 0.85, 1)
    size = output.height * len(output.columns) * _BYTES_PACKED_FOR_A_CELL
    with tempfile.TemporaryDirectory() as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        packed = _Watched(file, lambda: packing(min(file.tell() / size, 1)))
        workbook = xlsxwriter.Workbook(packed, options)
        sheet = workbook.add_worksheet(_sheet_title(sheet_name or "Scaled"))
        try:
            _fill(workbook, sheet, output, stage(progress, 0, 0.85))
            sheet.row_data_fh = _Watched(sheet.row_data_fh, stop_if_cancelled)
            workbook.close()
        except FileCreateError as failure:
            raise failure.args[0] from failure
        finally:
            packed.is_given_up = True
            for draft in (sheet.row_data_fh, sheet.fh):  # only a whole save would close them
                draft.close()


def _sheet_title(name: str) -> str:
    units = re.sub(r"[\[\]:*?/\\']", " ", name).encode("utf-16-le")
    return units[: 2 * _MAX_TITLE].decode("utf-16-le", "ignore")


def _excel_length(text: str) -> int:
    """Count as Excel does, for which an emoji is two characters."""
    return len(text.encode("utf-16-le")) // 2


def _check_fits(output: Output) -> None:
    if output.height + output.header > MAX_ROWS or len(output.columns) > MAX_COLUMNS:
        message = error(
            "An Excel sheet holds up to {max_rows:,} rows and {max_columns:,} columns, and this "
            "table has {rows:,} and {columns:,}. Export it as text (CSV) or Parquet instead.",
            max_rows=MAX_ROWS,
            max_columns=MAX_COLUMNS,
            rows=output.height + output.header,
            columns=len(output.columns),
        )
        raise Refusal(message)


def _fill(workbook: Any, sheet: Any, output: Output, progress: Progress) -> None:
    style = cache(lambda pattern: pattern and workbook.add_format({"num_format": pattern}))

    def write_row(row: int, cells: "list[_Cell] | tuple[_Cell, ...]") -> None:
        for position, (value, pattern) in enumerate(cells):
            if isinstance(value, str):
                _write_text(sheet, row, position, value)
            elif isinstance(value, float):
                sheet.write_number(row, position, _AllDigits(value), style(pattern))
            elif value is not None:
                sheet.write(row, position, value, style(pattern))

    for position, column in enumerate(output.columns):
        sheet.set_column(position, position, min(max(len(column.name) + 2, 19), 40))
    if output.header:
        sheet.freeze_panes(1, 0)
        write_row(
            0,
            [
                _typed(c.typed_name, c.name) if c.typed_name else (c.name, None)
                for c in output.columns
            ],
        )
    for rows in output.slices(progress, 20_000):
        columns = [_cells(column, rows) for column in output.columns]
        for row, cells in enumerate(zip(*columns, strict=True), rows.start + output.header):
            write_row(row, cells)


def _write_text(sheet: Any, row: int, position: int, text: str) -> None:
    if 2 * len(text) > MAX_CHARACTERS and _excel_length(text) > MAX_CHARACTERS:
        message = error(
            "An Excel cell holds up to {limit:,} characters, and the one in row {row} that starts "
            "with {text} has more. Export the table as text (CSV) or Parquet instead.",
            limit=MAX_CHARACTERS,
            row=row + 1,
            text=excerpt(text),
        )
        raise Refusal(message)
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such text for ready-made XML. In pieces, it escapes it.
        sheet.write_rich_string(row, position, text[0], text[1], text[2:])
    elif text:
        sheet.write_string(row, position, text)


def _cells(output: OutputColumn, rows: slice) -> list[_Cell]:
    column = output.column
    scaled = output.scaled(rows)
    cells: list[_Cell] = [(value, None) for value in (scaled + 0.0).tolist()]
    unscaled = np.flatnonzero(np.isnan(scaled))
    originals = column.cells.iloc[rows].iloc[unscaled]
    texts = text_of(originals).fill_null("").to_pylist()
    if output.typed_source:
        is_arrow = isinstance(originals.dtype, pd.ArrowDtype)
        values = python_cells(arrow_of(originals)) if is_arrow else originals.tolist()
        kept = [_typed(value, text) for value, text in zip(values, texts, strict=True)]
    elif output.holds_codes:
        kept = [(text, None) for text in texts]
    else:
        numbers = column.values[rows][unscaled].tolist()
        kept = [_written(*pair, column.decimal) for pair in zip(numbers, texts, strict=True)]
    for index, cell in zip(unscaled, kept, strict=True):
        cells[index] = cell
    for index in np.flatnonzero(output.blanked(rows, scaled)):
        cells[index] = None, None
    if output.missing_rows is not None or output.guarded_rows is not None:
        changed = [
            own[rows] for own in (output.missing_rows, output.guarded_rows) if own is not None
        ]
        texts = output.text(rows).to_pylist()
        for index in np.flatnonzero(np.any(changed, axis=0)):
            cells[index] = texts[index], None
    return cells


def _typed(value: object, text: str) -> _Cell:
    """Keep a workbook's or Parquet's cell as it is, or as text where Excel would change it."""
    match value:
        case bool():
            return value, None
        case float():
            return (float(text) if math.isfinite(value) else text), None  # single precision too
        case int() | Decimal():
            fits = len(re.sub(r"\D", "", text).lstrip("0")) <= _DIGITS_EXCEL_KEEPS
            return (float(value) if fits else text), None
        case dt.date() if dt.date(value.year, value.month, value.day) < _FIRST_SOUND_DATE:
            return text, None
        case dt.datetime() | dt.time() if re.search(r"\.\d{3}0*[1-9]", text):  # under 1 ms
            return text, None
        case dt.date() | dt.time() | dt.timedelta() if not getattr(value, "tzinfo", None):
            return value, next(f for kind, f in _CLOCK_FORMATS.items() if isinstance(value, kind))
    return text, None


def _written(number: float, text: str, decimal: DecimalMark) -> _Cell:
    """Make a text file's cell a number only where Excel can show it just as it was written."""
    mantissa, exponent, _ = text.strip().lstrip("-").upper().partition("E")
    whole, _, fraction = mantissa.partition(decimal)
    digits = whole.replace(OTHER_MARK[decimal], "")
    if (
        math.isnan(number)
        or not re.fullmatch(r"(0|[1-9][0-9]*)?", digits)
        or not re.fullmatch(r"[0-9]*", fraction)
        or len((digits + fraction).lstrip("0")) > _DIGITS_EXCEL_KEEPS
    ):
        return text, None
    pattern = "0" if whole == digits else "#,##0"
    return number, pattern + f".{'0' * len(fraction)}" * bool(fraction) + "E+00" * bool(exponent)
