"""Each row's time, from a column of dates, or from neighbours such as a year and a month."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core.base.arrays import Floats
from core.base.cache import shared_by
from core.base.messages import Refusal, error, excerpt
from core.table.calendar import (
    FIRST_DAY_COUNT,
    LAST_DAY_COUNT,
    Unit,
    are_date_parts,
    holds_month_names,
    month_numbers,
    unit_of,
    unix_seconds,
)
from core.table.column import DURATIONS, Column
from core.table.dates import DateOrder, Days, holds_dates, readings_of, seconds_in_the_day
from core.table.name_hints import suggests_dates

DAY = 86_400.0  # in seconds
_SECONDS: dict[Unit, float] = {  # with every month as long as the longest
    "year": 372 * DAY,
    "quarter": 93 * DAY,
    "month": 31 * DAY,
    "week": 7 * DAY,
    "day": DAY,
    "hour": 3600,
    "minute": 60,
    "second": 1,
    "period": 1,
}
_DAYS_TO_1970 = 25_569
_YEARS = 1700, 2200


@dataclass(frozen=True, eq=False)
class Times:
    """NaN is a row without a time."""

    numbers: Floats  # in which all years are equally long, and so are all months
    seconds: Floats | None = None  # since 1970, if they are dates
    swapped: "Times | None" = None  # the other reading, if days and months can be swapped


def times_of(columns: Sequence[Column], names: Sequence[str], order: DateOrder | None) -> Times:
    """Read one column, or the parts of one date."""
    key = Times, tuple(columns), tuple(names), order
    return shared_by(key, lambda: _times(columns, names, order))


def continues_date(names: Sequence[str], name: str, column: Column) -> bool:
    """Whether a column is a further part of the date that its neighbours before it have begun."""
    units, unit = [unit_of(other) for other in names], unit_of(name)
    if "period" in (*units, unit) or (unit and unit in units):
        return False
    if unit is None:  # a time of day, after its date
        clock = seconds_in_the_day(column.take(slice(1)))
        return not (np.isnan(clock).any() or holds_dates(column))
    return None not in units or _SECONDS[unit] < DAY


def check_holds_times(column: Column, name: str) -> None:
    if not (column.is_numeric or (column.unparsed.any() and _holds_written_times(column))):
        wording = error(
            "{column} cannot put the rows in order, as its cells cannot be read as dates or "
            "numbers: {cells}. Write dates like 2026-01-31."
        )
        cells = column.listing(
            column.unparsed if column.unparsed.any() else np.isnan(column.values)
        )
        raise Refusal(wording.with_values(column=excerpt(name), cells=cells))


def _holds_written_times(column: Column) -> bool:
    first = column.take(np.flatnonzero(column.unparsed)[:1])
    return (
        holds_dates(column)
        or holds_month_names(column)
        or not np.isnan(seconds_in_the_day(first)[0])
    )


def _times(columns: Sequence[Column], names: Sequence[str], order: DateOrder | None) -> Times:
    parts, readings, clock = dict[Unit, Floats](), list[Floats](), np.zeros(len(columns[0].values))
    for column, name in zip(columns, names, strict=True):
        unit = unit_of(name)
        if holds_dates(column):
            readings = [_in_seconds(days) for days in readings_of(column, order)]
            clock += np.nan_to_num(seconds_in_the_day(column))
        elif column.read_as == DURATIONS:  # after a date, 8:15 is in the morning
            clock += seconds_in_the_day(column) if len(columns) > 1 else column.values
        elif not column.is_numeric and holds_month_names(column):
            parts["month"] = month_numbers(column)
        elif not column.is_numeric or (unit is None and len(columns) > 1 and (readings or parts)):
            clock += seconds_in_the_day(column)
        elif (seconds := _numeric_dates(column, name)) is not None:
            readings = [seconds]
        else:
            is_year = (
                are_date_parts(column.sorted_values, name) and column.sorted_values[0] >= _YEARS[0]
            )
            parts[unit or ("year" if is_year else "period")] = column.values
    for unit in ("hour", "minute", "second") if len(columns) > 1 else ():
        clock += _SECONDS[unit] * parts.pop(unit) if unit in parts else 0
    if not readings:
        return _of_parts(parts, clock)
    first, *others = (Times(seconds + clock, seconds + clock) for seconds in readings)
    return replace(first, swapped=others[0]) if others else first


def _numeric_dates(column: Column, name: str) -> Floats | None:
    """Read Unix times, a spreadsheet's count of days, or dates like 20010601 and 200106."""
    values, least, most = column.values, column.sorted_values[0], column.sorted_values[-1]
    if (seconds := unix_seconds(values, name)) is not None:
        return seconds
    is_named = "date" in name.lower() or suggests_dates(name)
    if is_named and FIRST_DAY_COUNT < least <= most < LAST_DAY_COUNT:
        return (values - _DAYS_TO_1970) * DAY
    for size in (10_000, 100):
        if _YEARS[0] * size < least <= most < _YEARS[1] * size:
            whole = values * 100 + 1 if size == 100 else values
            seconds = _dated(whole // 10_000, whole // 100 % 100, whole % 100)
            return seconds if np.isfinite(seconds).sum() == column.count else None
    return None


def _of_parts(parts: dict[Unit, Floats], clock: Floats) -> Times:
    if "month" in parts:
        parts.pop("quarter", None)
    if "month" in parts and "day" in parts:
        parts.pop("week", None)
    whole = clock + sum(_SECONDS[unit] * values for unit, values in parts.items())
    numbers, year = whole / max((_SECONDS[unit] for unit in parts), default=1), parts.get("year")
    if year is None or np.fmin.reduce(year) < _YEARS[0]:
        return Times(numbers)
    month = parts["month"] if "month" in parts else 3 * parts.get("quarter", np.ones(1)) - 2
    days = parts.get("day", 1.0) - 1 + 7 * (parts.get("week", 1.0) - 1)
    seconds = _dated(year, month, np.ones(1)) + DAY * days + clock
    if (np.isnan(seconds) != np.isnan(numbers)).any():  # as where months count from 0
        return Times(numbers)
    return Times(seconds if parts.keys() & {"day", "week"} else whole, seconds)


def _dated(year: Floats, month: Floats, day: Floats) -> Floats:
    parts = dict(zip(("year", "month", "day"), np.broadcast_arrays(year, month, day), strict=True))
    return _in_seconds(pd.to_datetime(pd.DataFrame(parts), errors="coerce").to_numpy("M8[D]"))


def _in_seconds(days: Days) -> Floats:
    return np.where(np.isnat(days), np.nan, days.astype(float) * DAY)
