"""Changing single cells of a table. Its file stays as it is."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from core.base.messages import Refusal, error, excerpt
from core.numbers.format import exact
from core.numbers.parse import read_typed_number
from core.table.cells import arrow_of, is_text, text_of
from core.table.column import Column
from core.table.table import Correction, Table

_NO_NUMBER = error(
    "{text} is not a number, and {column} holds numbers. Type a number, or nothing for a blank."
)
_UNFIT = error("The file stores {column} in a way that cannot hold {text}. Type another value.")


def corrected(table: Table, place: int, position: int, typed: str) -> Table:
    """Put what the user typed in the row at that place, which counts from 0."""
    column, typed = table.columns[position], typed.strip()
    facts = {"text": excerpt(typed), "column": excerpt(table.given_names[position])}
    holds_numbers = table.has_numbers(position)
    number = read_typed_number(typed) if typed else math.nan
    if number is None and holds_numbers:
        raise Refusal(_NO_NUMBER.about(**facts))
    try:
        cells = _with_cell(
            column.cells, place, _cell(column, typed, number if holds_numbers else None)
        )
    except (pa.ArrowException, OverflowError) as trouble:
        raise Refusal(_UNFIT.about(**facts)) from trouble
    values, stray = column.values.copy(), column.stray.copy()
    values[place], stray[place] = math.nan if number is None else number, number is None
    coded = None if column.coded is None else column.coded & (np.arange(len(values)) != place)
    new = replace(column, cells=cells, values=values, stray=stray, coded=coded)
    if column.variable:
        new = new.described_by(column.variable)
        new = replace(
            new, coded=new.coded if coded is None or new.coded is None else new.coded | coded
        )
    corrections = {(c.place, c.position): c for c in table.corrections}
    earlier = corrections.pop((place, position), None)
    old, text = earlier.old if earlier else cell_text(column, place), cell_text(new, place)
    changed = [] if text == old else [Correction(place, position, typed, old, text)]
    columns = (*table.columns[:position], new, *table.columns[position + 1 :])
    return replace(table, columns=columns, corrections=(*corrections.values(), *changed))


def cell_text(column: Column, place: int) -> str:
    return text_of(column.cells, column.decimal, slice(place, place + 1))[0].as_py() or ""


def _cell(column: Column, typed: str, number: float | None) -> str | float | None:
    """Give the cell as the file would store it."""
    if not typed:
        return None
    if number is None:
        return typed
    if not is_text(column.cells):
        return int(number) if number.is_integer() and abs(number) < 2**53 else number
    is_code = typed.isascii() and typed.isdigit()  # which keeps the zeros of 007
    return (typed if is_code else exact(number, column.decimal)) + "%" * column.in_percent


def _with_cell(cells: pd.Series, place: int, cell: str | float | None) -> pd.Series:
    if not isinstance(cells.dtype, pd.ArrowDtype):
        changed = cells.copy()
        changed.iloc[place] = float(cell) if isinstance(cell, int) else cell
        return changed
    array = arrow_of(cells)
    if isinstance(cell, float) and pa.types.is_integer(array.type):
        array = array.cast(pa.float64())
    elif pa.types.is_dictionary(array.type):
        array = array.dictionary_decode()
    new = pa.array([None if cell is None else str(cell)], pa.string()).cast(array.type)
    joined = pa.concat_arrays([array[:place], new, array[place + 1 :]])
    return pd.Series(pd.arrays.ArrowExtensionArray(joined), cells.index, name=cells.name)
