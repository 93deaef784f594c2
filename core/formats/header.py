"""Where a table starts: below any titles, with or without a header and a row of units."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from core.arrays import Flags, Floats
from core.formats.survey import Survey

_UNIT = re.compile(
    r"[(\[].*[)\]]|.{0,3}[%°$€£‰].{0,4}|\w{1,5}[²³]?(/[\w²³^]{1,5})+"
    r"|[kcmµμunMGhd]?(m[23²³]?|g|s|l|L|V|A|W|Wh|Hz|Pa|N|J|mol|bar|cal)"
    r"|K|C|F|t|h|d|min|sec|in|ft|lbs?|oz|ppm|ppb|rpm|mph|mmHg|deg[CF]?|rad|pcs|USD|EUR|GBP"
    r"|(?i:years?|yrs?|months?|days?|hours?|count|percent|units?)"
)


@dataclass(frozen=True)
class Top:
    """Rows of a survey. The data starts at `first`; a row between it and the header is units."""

    header: int | None
    first: int


def find_top(survey: Survey, after_gap: Flags) -> Top:
    """Find the top of the table. `after_gap` marks the rows that follow a blank one."""
    start = _end_of_preamble(survey, after_gap)
    top = _find_top(survey.below(start), after_gap[start:])
    return Top(None if top.header is None else top.header + start, top.first + start)


def _end_of_preamble(survey: Survey, after_gap: Flags) -> int:
    """Skip an instrument's settings, which hold numbers too, up to a header that outdoes them."""
    has_number = np.asarray(survey.number.any(axis=1))
    widest = np.maximum.accumulate(survey.extents)
    for row in np.flatnonzero(~has_number[1:]) + 1:
        below = row + np.flatnonzero(has_number[row:])
        if not len(below) or not has_number[:row].any():
            continue
        extent = survey.extents[row]
        if below[0] > row + 2 or survey.extents[below[0]] != extent:
            continue
        names = _distinct_names(survey.words[row, survey.text[row] & survey.number[below[0]]])
        repeated = (survey.words[:row] == survey.words[row]).all(axis=1).any()
        set_apart = after_gap[row] and names > 1 and len(below) > has_number[:row].sum()
        if names and (extent > widest[row - 1] or (set_apart and not repeated)):
            return int(row)
    return 0


def _find_top(survey: Survey, after_gap: Flags) -> Top:
    numbers = (survey.number & survey.numeric).sum(axis=1)
    words = (survey.text & survey.numeric).sum(axis=1)
    full = survey.body & (numbers > words) & (survey.extents >= survey.usual_extent)
    if not full.any():
        return Top(0, 1)
    wide = 2 * survey.filled.sum(axis=1) > survey.usual_extent
    naming = (words >= np.maximum(numbers, 1)) & (wide | (2 * words > survey.numeric.sum()))
    naming &= ~survey.number.any(axis=1) | (survey.extents <= survey.usual_extent)
    naming &= ~survey.comments | (survey.extents == survey.usual_extent)

    first = int(np.argmax(full))
    above = np.flatnonzero(naming[:first])
    has_full_header = len(above) and survey.extents[above[-1]] >= survey.usual_extent - 1
    if _numbers_are_names(survey, first) and not (has_full_header and not after_gap[first]):
        return Top(first, first + 1)
    if not len(above):
        marks_only = (survey.filled & survey.numeric).any(axis=1) & (words == 0)
        holds_data = (marks_only | (numbers > words)) & ~survey.comments
        while first and holds_data[first - 1]:
            first -= 1
        return Top(None, first)

    header = int(above[-1])
    first = header + 1
    while header and naming[header - 1] and _could_head(survey, header, after_gap):
        if _holds_units(survey, header):
            first = header + 1
        elif _distinct_names(survey.over_numbers(header)) > 1:
            break
        else:  # a row of data whose numbers are all stray text
            first = header
        header -= 1
    if first == header + 1 and words[first] and not numbers[first] and _holds_units(survey, first):
        first += 1  # units for only a few of the columns
    return Top(header, first)


def _could_head(survey: Survey, row: int, after_gap: Flags) -> bool:
    """Tell whether the row above this one could be the header, and is no title."""
    upper = row - 1
    if survey.comments[upper] or (after_gap[row] and not after_gap[row:].all()):
        return False
    if survey.usual_extent == 1:
        return _holds_units(survey, row) or " " not in survey.line(upper)
    # A title with a comma in it falls into cells that start with a space.
    spaced = [word.startswith(" ") for word in survey.words[upper : row + 1, 1]]
    return bool(
        spaced != [True, False]
        and survey.usual_extent - 1 <= survey.extents[upper]
        and survey.extents[upper] <= max(survey.usual_extent, survey.extents[row])
        and len(survey.over_numbers(upper)) >= len(survey.over_numbers(row))
    )


def _holds_units(survey: Survey, row: int) -> bool:
    labels = ~survey.numeric & survey.filled[row - 1]
    if labels.any() and not (survey.text[row] & labels).any():
        return True
    words = survey.over_numbers(row)
    return 2 * sum(bool(_UNIT.fullmatch(word)) for word in words) > len(words)


def _distinct_names(words: Iterable[str]) -> int:
    """Count the different words that could be names, unlike `<0.5`."""
    return len(
        {word for word in words if re.match(r"\s*[^<>\s]", word) and re.search(r"[^\W\d]", word)}
    )


def _numbers_are_names(survey: Survey, row: int) -> bool:
    """Tell whether a row's numbers are years, or a series like 0, 1, 2, unlike those below."""
    columns = survey.number[row]
    own, below = survey.values[row, columns], survey.values[row + 1 :, columns]
    below = below[survey.body[row + 1 :]]
    if not len(below) or (own != np.round(own)).any():
        return False
    steps = np.diff(own)
    even = len(own) > 1 and steps[0] != 0 and (steps == steps[0]).all()
    known = below[~np.isnan(below)]
    if _are_years(own).all() and ((steps > 0).all() or (steps < 0).all()):
        if even and (len(own) > 2 or abs(steps[0]) in (1, 5, 10)):
            return not _are_years(known).all()
        return not ((known == np.round(known)) & (known >= 1000) & (known < 10_000)).any()
    next_steps = np.diff(below[0])
    if not even or (next_steps == next_steps[0]).all():
        return False
    fractional = (np.nan_to_num(below) % 1 != 0).any(axis=0).all()
    return bool(len(own) >= 3 and (fractional or survey.over_numbers(row)))


def _are_years(values: Floats) -> Flags:
    return np.isin(values, np.arange(1700, 2201))
