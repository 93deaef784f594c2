"""Changing single cells of a table. Its file stays as it is."""

import datetime as dt
import math
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from core.base.messages import Message, Refusal, error, excerpt, note
from core.numbers.affixes import MULTIPLIERS, split_suffixes, unit_key
from core.numbers.excel_codes import sections_of
from core.numbers.excel_formats import DIGITS_EXCEL_KEEPS
from core.numbers.format import format_exact, round_significant
from core.numbers.parse import is_missing, read_numbers
from core.numbers.typed import read_cell_number
from core.table.cells import arrow_of, is_text, series_of, stored_text, text_of
from core.table.column import DURATIONS, Column
from core.table.table import Correction, Table

_Cell = str | float | dt.date | dt.timedelta | None
_CELLS_SEARCHED = 1000  # for a unit
_NO_NUMBER = error(
    "{text} is not a number, and {column} holds numbers. Type a number, or nothing for a blank."
)
_UNFIT = error("The file stores {column} in a way that cannot hold {text}. Type another value.")
_IN_FORCE = note(("You have corrected 1 cell.", "You have corrected {count:,} cells."))


def corrected(table: Table, row_index: int, position: int, typed: str) -> Table:
    """Put what the user typed in a cell."""
    column, typed = table.columns[position], typed.strip()
    facts = {"text": excerpt(typed), "column": excerpt(table.given_names[position])}
    holds_numbers = table.has_numbers(position)
    number = _number(column, row_index, typed) if holds_numbers else _as_read(column, typed)
    if number is None and holds_numbers:
        raise Refusal(_NO_NUMBER.with_values(**facts))
    if holds_numbers and number is not None:
        cell = _number_cell(column, typed, number)
    else:
        cell = _other_cell(column, typed)
    try:
        cells = _with_cell(column.cells, row_index, cell)
    except (pa.ArrowException, OverflowError) as trouble:
        raise Refusal(_UNFIT.with_values(**facts)) from trouble
    new = _with_value(replace(column, cells=cells), row_index, number)
    corrections = {(c.row_index, c.position): c for c in table.corrections}
    earlier = corrections.pop((row_index, position), None)
    old, text = earlier.old if earlier else cell_text(column, row_index), cell_text(new, row_index)
    changed = [] if text == old else [Correction(row_index, position, typed, old, text)]
    return replace(
        table,
        columns=table.columns.replacing({position: new}),
        corrections=(*corrections.values(), *changed),
        uncorrected=table.uncorrected or table.columns,
    )


def corrected_to(table: Table, row_index: int, position: int, number: float) -> Table:
    column = table.columns[position]
    shown = _to_excel_digits(100 * number) if _shows_percent(column, row_index) else number
    return corrected(table, row_index, position, format_exact(shown, column.decimal))


def correction_notices(table: Table) -> list[Message]:
    return [_IN_FORCE.with_values(count=len(table.corrections))] if table.corrections else []


def cell_text(column: Column, row_index: int) -> str:
    """Give a cell in full, and in percent where its workbook shows it so."""
    value = column.values[row_index]
    if _shows_percent(column, row_index) and not math.isnan(value):
        return format_exact(_to_excel_digits(100 * value), column.decimal) + "%"
    return text_of(column.cells, column.decimal, slice(row_index, row_index + 1))[0].as_py() or ""


def _shows_percent(column: Column, row_index: int) -> bool:
    if column.formatting is None or column.in_percent:
        return False
    code = column.formatting.format_codes(column.cells.iloc[row_index : row_index + 1])[0].as_py()
    return bool(code) and "%" in sections_of(code)[0].signs


def _number(column: Column, row_index: int, typed: str) -> float | None:
    """Read it in the column's own terms. A blank is NaN, and a word is None."""
    if is_missing(pa.array([typed]))[0]:
        return math.nan
    if (special := column.read_duration_or_answer(typed)) is not None:
        return special
    digits, factor = _without_suffix(column, typed)
    if _shows_percent(column, row_index) or (typed.endswith(("%", "٪")) and not column.in_percent):
        factor /= 100  # as a spreadsheet takes it
    number = read_cell_number(digits, column.decimal)
    return number if number is None or factor == 1 else _to_excel_digits(number * factor)


def _as_read(column: Column, typed: str) -> float | None:
    """Give what the reader would make of a cell that is kept as it is typed."""
    cell = pa.array([typed])
    number = float(read_numbers(cell, column.decimal)[0])
    return None if math.isnan(number) and not is_missing(cell)[0] else number


def _without_suffix(column: Column, typed: str) -> tuple[str, float]:
    """Take off a unit that the column's numbers have too, or its K or M, and give the factor."""
    parts = split_suffixes(pa.array([typed]))
    if not parts.distinct:
        return typed, 1
    digits, (suffix,) = parts.numbers[0].as_py(), parts.distinct
    rows = np.flatnonzero(~np.isnan(column.values))[:_CELLS_SEARCHED]
    known = split_suffixes(stored_text(column.cells, rows))
    are_sizes = known.distinct and {suffix, *known.distinct} <= MULTIPLIERS.keys()
    if are_sizes and not known.is_spaced.any():  # 300 K is in kelvin
        return digits, MULTIPLIERS[suffix]
    return digits if unit_key(suffix) in map(unit_key, known.distinct) else typed, 1


def _to_excel_digits(number: float) -> float:
    return float(round_significant(np.array([number]), DIGITS_EXCEL_KEEPS)[0])


def _number_cell(column: Column, typed: str, number: float) -> _Cell:
    """Give the cell as the file would store it."""
    if math.isnan(number):
        return None
    if column.read_duration_or_answer(typed) is not None:
        is_clock = column.read_as == DURATIONS and column.cells.dtype == object
        return dt.timedelta(seconds=number) if is_clock else typed
    if not (is_text(column.cells) or column.in_percent):
        return int(number) if number.is_integer() and abs(number) < 2**53 else number
    is_code = typed.isascii() and typed.isdigit()  # which keeps the zeros of 007
    digits = typed if is_code else format_exact(number, column.decimal)
    return f"{digits}%" if column.in_percent else digits


def _other_cell(column: Column, typed: str) -> _Cell:
    """Keep a workbook's dates and truth values what they are."""
    kinds = set(map(type, column.cells)) if column.cells.dtype == object else set()
    if bool in kinds and typed.upper() in ("TRUE", "FALSE"):
        return typed.upper() == "TRUE"
    for kind in (dt.date, dt.datetime):
        if kind in kinds:
            with suppress(ValueError):
                return kind.fromisoformat(typed)
    return typed or None


def _with_value(column: Column, row_index: int, number: float | None) -> Column:
    values, unparsed = column.values.copy(), column.unparsed.copy()
    values[row_index], unparsed[row_index] = math.nan if number is None else number, number is None
    missing = (
        None
        if column.user_missing is None
        else column.user_missing & (np.arange(len(values)) != row_index)
    )
    column = replace(column, values=values, unparsed=unparsed, user_missing=missing)
    if (variable := column.variable) is None:
        return column
    if (letters := variable.missing_letters) is not None:
        letters = letters.drop(column.cells.index[row_index], errors="ignore")
    column = column.described_by(replace(variable, missing_letters=letters))
    if missing is None or column.user_missing is None:
        return column
    return replace(column, user_missing=column.user_missing | missing)


def _with_cell(cells: pd.Series, row_index: int, cell: _Cell) -> pd.Series:
    if not isinstance(cells.dtype, pd.ArrowDtype):
        changed = cells.copy()
        changed.iloc[row_index] = float(cell) if type(cell) is int else cell
        return changed
    array = arrow_of(cells)
    if isinstance(cell, float) and pa.types.is_integer(array.type):
        array = array.cast(pa.float64())
    elif pa.types.is_dictionary(array.type):
        array = array.dictionary_decode()
    new = pa.array([None if cell is None else str(cell)], pa.string()).cast(array.type)
    joined = pa.concat_arrays([array[:row_index], new, array[row_index + 1 :]])
    return series_of(joined, cells.index)
