"""A column's cells as SPSS and Stata can hold them: numbers, dates or text."""

from contextlib import suppress
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.base.arrays import Texts, from_floats, to_mask
from core.base.messages import Message, Refusal, error, excerpt
from core.numbers.parse import is_missing
from core.pipeline.output_column import OutputColumn
from core.table.cells import is_text, series_of, stored_numbers, text_of
from core.table.codebook import Program
from core.writing.statistics import changes
from core.writing.typed import typed_cells

_EXACT_WHOLES = 2**53
_LARGEST = 2.0**1023  # Stata's missing values start here
_SPSS_TEXT_BYTES = 32_767
_MORE_THAN_A_NUMBER = r"[^\d\s.,eE+−-]"


def storable_cells(output: OutputColumn, program: Program) -> tuple[pa.Array, list[Message]]:
    """Give doubles, dates, times or text, with what had to change."""
    cells = typed_cells(output, program.value)
    if pa.types.is_dictionary(cells.type):
        cells = cells.dictionary_decode()
    if (exact := _numbers_or_times(cells)) is not None:
        return exact, []
    series = series_of(cells)
    text = text_of(series).fill_null("")
    if is_text(series) and _spells_amounts(output, text):
        values = output.column.values
        signs = to_mask(pc.match_substring_regex(text, _MORE_THAN_A_NUMBER)) & ~np.isnan(values)
        return from_floats(values), [changes.AS_PLAIN_NUMBERS] if signs.any() else []
    _check_text(output, text, program)
    made = [] if is_text(series) else [changes.AS_TEXT]
    if program is Program.SPSS and to_mask(pc.ends_with(text, " ")).any():
        made.append(changes.TRIMMED)
    return text, made


def _numbers_or_times(cells: pa.Array) -> pa.Array | None:
    """Give None unless every cell can be kept exactly."""
    kind = cells.type
    with suppress(pa.ArrowInvalid):  # Arrow refuses a cast that loses digits
        if pa.types.is_integer(kind) or pa.types.is_boolean(kind) or pa.types.is_null(kind):
            return cells.cast(pa.float64())
        if pa.types.is_timestamp(kind) and kind.tz is None:
            return cells.cast(pa.timestamp("us"))
        if pa.types.is_time(kind):
            return cells.cast(pa.time64("us"))
        if pa.types.is_duration(kind):
            return cells.cast(pa.duration("us"))
    if pa.types.is_date(kind):
        return cells
    if pa.types.is_floating(kind):
        if to_mask(pc.greater_equal(pc.abs(cells.cast(pa.float64())), _LARGEST)).any():
            return None
    elif not pa.types.is_decimal(kind) or not all(map(_fits_a_double, cells.to_pylist())):
        return None
    return from_floats(stored_numbers(series_of(cells)))


def _fits_a_double(number: Decimal | None) -> bool:
    return number is None or Decimal(repr(float(number))) == number


def _spells_amounts(output: OutputColumn, text: Texts) -> bool:
    """Whether it is a column of numbers, though some are written as `1.10` or `NA`."""
    column = output.column
    is_text_by_choice = output.typed_source and is_text(column.cells)
    if (
        is_text_by_choice
        or output.holds_codes
        or column.has_durations_or_answers
        or not column.count
    ):
        return False
    others = text.filter(np.isnan(column.values))
    return bool(is_missing(others).all() and np.nanmax(abs(column.values)) < _EXACT_WHOLES)


def _check_text(output: OutputColumn, text: Texts, program: Program) -> None:
    unfit = to_mask(pc.match_substring(text, "\0"))
    if program is Program.SPSS:
        unfit = unfit | to_mask(pc.greater(pc.binary_length(text), _SPSS_TEXT_BYTES))
    if unfit.any():
        message = error(
            "{column} has text that is too long for {program}, or has a null character: {cells}. "
            "Correct it, or export to text or Parquet.",
            column=excerpt(output.name),
            program=program.value,
            cells=output.column.listing(unfit),
        )
        raise Refusal(message)
