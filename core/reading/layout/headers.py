"""Telling column names from units, from stray text and from data."""

import re
from collections.abc import Iterable

import numpy as np

from core.base.arrays import Floats
from core.numbers.affixes import UNIT
from core.reading.layout.survey import Survey

# What laboratories and loggers write in place of a number.
_STAND_IN = re.compile(
    r"""(?xi) [<>≤≥].* | n\.?d\.? | bdl | lo[dq] | tr(ace)?          # beyond what can be measured
    | err(or)? | fail(ed)? | [+-]?inf | over(flow)?
    | absent | sick | ill | refused | skipped | unknown | pending | withheld
    | tb[acd] | dn[fs] | no\ data | not\ \w+ed                       # TBD, DNF, not tested
    | [-+]?\d[\d.,]* \ ? [a-z*]{1,2}                                 # 12.5 e"""
)
_PLAIN_NAME = re.compile(r"#*[^\W\d].{0,40}(?<![?:])")  # short, and no question or prompt
_FACT = re.compile(
    r"""(?xi) title | cdid | (pre)?units? | source(\ .*)? | (important\ )?notes?
    | (next\ )?release(\ date)? | publication\ date | series\ id
    | operator | user(\ ?name)? | analyst | author | technician | \w+ed\ (by|on|for)
    | instrument | device | software | protocol | project | experiment | file(\ ?name)?"""
)


def holds_units(survey: Survey, row: int) -> bool:
    """Tell whether a row under a header gives units, or speaks only of the columns of numbers."""
    labels = ~survey.numeric & survey.filled[row - 1]
    if labels.any() and not (survey.text[row] & labels).any():
        return True
    words = survey.over_numbers(row)
    return 2 * sum(bool(UNIT.fullmatch(word)) for word in words) > len(words)


def is_fact(survey: Survey, row: int) -> bool:
    """Whether a row opens like `Operator,Ann`, with a word about the file."""
    return bool(_FACT.fullmatch(survey.words[row, 0].strip()))


def count_words(cells: Iterable[str]) -> int:
    """Count the different words that do not merely stand in for a number."""
    words = {cell.strip() for cell in cells}
    return sum(
        bool(re.search(r"[^\W\d]", word)) and not _STAND_IN.fullmatch(word) for word in words
    )


def count_names(survey: Survey, row: int) -> int:
    """Count a row's different cells that read like short names."""
    cells = (cell.strip() for cell in survey.words[row, survey.text[row]])
    return count_words(cell for cell in cells if _PLAIN_NAME.fullmatch(cell))


def numbers_are_names(survey: Survey, row: int) -> bool:
    """Tell whether a row's numbers are years, times or wavelengths, unlike the numbers below."""
    columns = survey.number[row]
    numbers = survey.values[row, columns]
    below = survey.values[row + 1 :, columns][survey.body[row + 1 :]]
    if np.isnan(below).all():
        return False
    if are_years(numbers):
        return _years_stand_out(numbers, below[~np.isnan(below)])
    if not survey.filled[row, 0] and (numbers == np.arange(len(numbers))).all():
        # pandas numbers both its columns and its rows from 0.
        return bool((survey.values[row + 1 :, 0] == np.arange(len(survey) - row - 1)).all())
    if (
        len(numbers) < 3
        or not (numbers[1:] > numbers[:-1]).all()
        or any(map(_is_series, below[:3]))
    ):
        return False
    whole_over_fractions = not (numbers % 1).any() and (np.nan_to_num(below) % 1).any(axis=0).all()
    if _is_among_scaled(numbers, below) and (numbers[0] < 0 or not whole_over_fractions):
        return False
    if _is_series(numbers):
        return bool(
            len(numbers) > 3
            or whole_over_fractions
            or _far_from(numbers, below)
            or survey.over_numbers(row)
        )
    return bool((len(numbers) > 3 and whole_over_fractions) or _far_from(numbers, below))


def is_numbered_header(survey: Survey, row: int) -> bool:
    """Whether a row counts 1, 2, 3 or gives years, above rows that do neither."""
    start = int(np.argmax(survey.number[row]))
    run = slice(start, start + int(np.argmin(np.append(survey.number[row, start:], False))))
    names, below = survey.values[row, run], survey.values[row + 1, run]
    if not start or len(names) < 2 or not _is_series(names):
        return False
    if are_years(names):
        return _years_stand_out(names, below[~np.isnan(below)])
    return len(names) > 2 and names[0] == names[1] - names[0] == 1 and not _is_series(below)


def _is_among_scaled(row: Floats, below: Floats) -> bool:
    """Whether the columns, with this row, end at 1 or lie around 0. Such a row may rise evenly."""
    lowest, highest = (find(np.vstack([row, below]), axis=0) for find in (np.nanmin, np.nanmax))
    is_scaled = (highest == 1) | ((lowest < 0) & (highest >= 0))
    return bool(is_scaled.all()) and not _far_from(row, below)


def _years_stand_out(years: Floats, below: Floats) -> bool:
    if _is_series(years) and (len(years) > 2 or abs(years[1] - years[0]) in (1, 5, 10)):
        return not are_years(below)
    return not ((below % 1 == 0) & (below >= 1000) & (below < 10_000)).any()


def _far_from(numbers: Floats, below: Floats) -> bool:
    """Tell whether every number lies far beyond all of many numbers below."""
    reach = np.nanmax(np.abs(below))
    return bool(len(below) >= 3 and (np.abs(numbers) / 3 > reach).all())


def _is_series(values: Floats) -> bool:
    steps = np.diff(values / 2)  # halved, so that no step overflows
    return bool(len(steps) and steps[0] != 0 and (steps == steps[0]).all())


def are_years(values: Floats) -> bool:
    return bool(np.isin(values, np.arange(1700, 2201)).all())
