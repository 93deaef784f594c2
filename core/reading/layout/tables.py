"""Finding the several tables of one file or sheet, which must never be pooled."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from core.base.arrays import Indices, Texts, flags
from core.numbers.parse import is_missing
from core.reading.layout.edges import find_top
from core.reading.layout.headers import are_years, count_words, is_numbered_header
from core.reading.layout.survey import Survey
from core.table.cells import at_rows, text_of

_ROWS_AT_TOP, _COLUMNS_JUDGED = 200, 30
_MOST_BREAKS = 3000
_SPANS_APART = 3  # a rising series leaps a step or two at a gap
_ROWS_COMPARED = 5  # as many as are surveyed from a break on
_DOUBLE_SPACED = 0.8  # where a larger share of the rows follow a gap, gaps say nothing
_AROUND_A_BREAK = np.arange(-1, 5)
_NAMED_AS_SETTINGS = re.compile(r"(?i)\W*(values?|settings?|wert|valeur|valor)\W*")


@dataclass(frozen=True)
class Span:
    """One table, by position in the grid."""

    top: int
    header: int | None
    bottom: int


class Tables(NamedTuple):
    spans: Sequence[Span] = ()  # in their order, or none if there is only one
    doubts: Sequence[int] = ()  # rows that are kept as data, but may be the header of another


def find_tables(cells: pd.DataFrame, used: Indices) -> Tables:
    cells = cells.iloc[:, :_COLUMNS_JUDGED]
    rows = _rows_worth_a_look(cells, used)
    if rows is None:
        return Tables()
    after_gap = np.diff(used, prepend=used[0] - 1) > 1
    is_double_spaced = after_gap.mean() > _DOUBLE_SPACED
    survey = Survey.of(cells, used[rows], after_gap[rows] & ~is_double_spaced)
    headers, doubtful = _headers(survey, rows)
    doubts = used[rows[doubtful]].tolist()
    settings = {
        row for row, following in pairwise(headers) if _holds_settings(survey, row, following)
    }
    if len(headers) > 1 and survey.number[headers[0] + 1 : headers[1]].any(axis=1).sum() < 2:
        settings.add(headers[0])  # one row of facts about the table below
    headers = [row for row in headers if row not in settings]
    starts: list[tuple[int, int | None]] = [(_top_of(survey, row), row) for row in headers]
    if headers and (first := _table_above(survey, starts[0][0])) is not None:
        starts.insert(0, (first, None))
    if len(starts) < 2:
        return Tables((), doubts)
    ends = [_end_of(survey, header or top, stop) for (top, header), (stop, _) in pairwise(starts)]
    bottoms = [*(int(used[rows[end] - 1]) for end in ends), int(used[-1])]
    spans = [
        Span(int(used[rows[top]]), None if header is None else int(used[rows[header]]), bottom)
        for (top, header), bottom in zip(starts, bottoms, strict=True)
    ]
    return Tables(spans, doubts)


def _rows_worth_a_look(cells: pd.DataFrame, used: Indices) -> Indices | None:
    """Pick, among the used rows, those near a gap or near words in a column of numbers."""
    top = Survey.of(cells, used[:_ROWS_AT_TOP])
    if not top.numeric.any():
        return None
    key = text_of(at_rows(cells[int(np.argmax(top.numeric))], used)).fill_null("")
    gaps = np.flatnonzero(np.diff(used) > 1) + 1
    breaks = np.concatenate([gaps[:_MOST_BREAKS], _rarest_words_first(key)[:_MOST_BREAKS]])
    if not (breaks > np.argmax(top.body)).any():
        return None
    return np.unique(np.clip(np.append(breaks, 0)[:, None] + _AROUND_A_BREAK, 0, len(used) - 1))


def _rarest_words_first(cells: Texts) -> Indices:
    """Give the places of words and blanks. A header's word is rare, and a stand-in is not."""
    places = np.flatnonzero(flags(pc.greater_equal(cells, "A")) | flags(pc.equal(cells, "")))
    coded = cells.take(places).dictionary_encode()
    codes = np.asarray(coded.indices)
    is_mark = is_missing(coded.dictionary) & flags(pc.not_equal(coded.dictionary, ""))
    order = np.argsort(np.bincount(codes)[codes], kind="stable")
    return np.asarray(places[order[~is_mark[codes[order]]]])


def _headers(survey: Survey, rows: Indices) -> tuple[list[int], list[int]]:
    """Find the rows that name the numbers below them and start anew, and those that only may."""
    has_number, headers, doubtful = np.asarray(survey.number.any(axis=1)), list[int](), list[int]()
    for row in range(len(survey) - 1):
        below = row + 1 + int(np.argmax(has_number[row + 1 : row + 4]))
        if not has_number[below] or rows[below] - rows[row] != below - row:
            continue
        previous = headers[-1] if headers else None
        if previous is not None and not has_number[previous + 1 : row].any():
            continue  # a further row of the same header
        if not (_names(survey, row, below) or is_numbered_header(survey, row)):
            continue
        if previous is not None and not _starts_anew(survey, row, previous):
            continue
        (doubtful if _fits_as_data(survey, row, previous) else headers).append(row)
    return headers, doubtful


def _names(survey: Survey, row: int, below: int) -> bool:
    if survey.number[row].any() or survey.after_gap[row + 1 : below + 1].any():
        return False
    names = count_words(survey.words[row, survey.text[row] & survey.number[below]])
    is_as_wide = survey.extents[row] >= survey.extents[below] - 1
    return bool(is_as_wide and 2 * names > survey.number[below].sum() and not survey.comments[row])


def _starts_anew(survey: Survey, row: int, previous: int) -> bool:
    """Tell a new header from a row of data that has words for numbers, or a page's header."""
    is_repeated = (survey.words[row] == survey.words[previous]).all()
    if survey.number[row].any():  # years, or a plate's columns
        return _follows_gap(survey, row) or _has_title(survey, row)
    if _has_same_corner(survey, row, previous) and not is_repeated:
        return True
    if survey.after_gap[_top_of(survey, row)] or _has_title(survey, row):
        return True
    return bool(is_repeated and survey.extents[row - 1] < survey.extents[previous])


def _fits_as_data(survey: Survey, row: int, previous: int | None) -> bool:
    """Whether a row that could be a header, like `Cy,1,2,3`, could as well go on with the table."""
    start = 0 if previous is None else previous + 1
    above = start + np.flatnonzero(survey.number[start:row].any(axis=1))
    if not len(above) or (_has_title(survey, row) and survey.after_gap[row - 1]):
        return False
    if previous is not None and _is_headed_alike(survey, row, previous):
        return False
    gaps = np.append(survey.after_gap[row + 1 : row + _ROWS_COMPARED], True)
    below = np.arange(row + 1, min(row + 1 + max(int(np.argmax(gaps)), 1), len(survey)))
    width = max(survey.extents[above].max(), 0 if previous is None else survey.extents[previous])
    numeric = survey.number[above].any(axis=0)
    if max(survey.extents[row], survey.extents[below].max()) != width:
        return False
    if (survey.number[below].any(axis=0) & survey.text[above].all(axis=0)).any():
        return False
    if survey.number[row].any():
        is_in_line = survey.filled[row, 0] and not (survey.number[row] & ~numeric).any()
        return bool(is_in_line) and not _are_surely_years(survey, row, previous)
    if previous is None or count_words(survey.words[row, survey.text[row] & numeric]) > 1:
        return False
    return survey.extents[row] < width or not _lie_apart(survey, above, below)


def _is_headed_alike(survey: Survey, row: int, previous: int) -> bool:
    """Whether it has the earlier header's first name, or all its other names."""
    same = survey.words[row] == survey.words[previous]
    return _has_same_corner(survey, row, previous) or bool(same[1:].all())


def _are_surely_years(survey: Survey, row: int, previous: int | None) -> bool:
    """Whether its numbers go year by year, or are years after another header of numbers."""
    numbers = survey.values[row, survey.number[row]]
    follows_numbers = previous is not None and survey.number[previous].any()
    return are_years(numbers) and bool(follows_numbers or abs(numbers[1] - numbers[0]) == 1)


def _lie_apart(survey: Survey, above: Indices, below: Indices) -> bool:
    """Whether, in some column, the two runs of rows are much further apart than one spans."""
    low, high = (
        [end.reduce(survey.values[rows] / 2) for rows in (above, below)]  # halved against overflow
        for end in (np.fmin, np.fmax)
    )
    between = np.maximum(low[0] - high[1], low[1] - high[0])
    span = np.minimum(high[0] - low[0], high[1] - low[1])
    return bool(((between / _SPANS_APART > span) & (span > 0)).any())


def _follows_gap(survey: Survey, row: int) -> bool:
    """Whether a gap is right above it, or above a title or setting or two."""
    for top in range(row, max(row - 3, -1), -1):
        if top < row and survey.number[top].any() and survey.extents[top] >= survey.extents[row]:
            break
        if survey.after_gap[top]:
            return True
    return False


def _has_title(survey: Survey, row: int) -> bool:
    return bool(not survey.number[row - 1].any() and survey.filled[row - 1].sum() == 1)


def _has_same_corner(survey: Survey, row: int, previous: int) -> bool:
    return bool(survey.filled[row, 0] and survey.words[row, 0] == survey.words[previous, 0])


def _top_of(survey: Survey, header: int) -> int:
    """Take in the lines of words that stand directly above a header."""
    top = header
    while top and not survey.after_gap[top] and not survey.number[top - 1].any():
        top -= 1
    # Without a gap, they may as well be the last rows of the table before.
    return top if not top or survey.after_gap[top] else header


def _holds_settings(survey: Survey, header: int, following: int) -> bool:
    """Whether it is a list of settings for the table below, like `Wavelength, 600, nm`."""
    gaps = np.append(survey.after_gap[header + 1 : following], True)
    rows = slice(header + 1, header + 1 + int(np.argmax(gaps)))
    numeric = np.flatnonzero(survey.number[rows].any(axis=0))
    if len(numeric) != 1 or survey.filled[header].sum() != 2:
        return False
    is_sparse = survey.extents[header] > 2 or (survey.extents[rows] > 2).any()
    return bool(is_sparse or _NAMED_AS_SETTINGS.fullmatch(survey.words[header, numeric[0]]))


def _table_above(survey: Survey, top: int) -> int | None:
    """Give the start of a table without a header that lies above the first header."""
    if not survey.number[:top].any():
        return None
    first = find_top(survey).first
    return 0 if first + 1 < top and survey.after_gap[top] else None


def _end_of(survey: Survey, start: int, stop: int) -> int:
    """Give the first row after a table: the next one's title and settings are not its rows."""
    first = start + 1 + int(np.argmax(survey.number[start + 1 : stop + 1].any(axis=1)))
    first_gap = first + 1 + int(np.argmax(np.append(survey.after_gap[first + 1 : stop], True)))
    numeric = survey.number[first:first_gap].any(axis=0)
    fits = 2 * (survey.number & numeric).sum(axis=1) > numeric.sum()
    gaps = (first + np.flatnonzero(survey.after_gap[first:stop])).tolist()
    if survey.after_gap[stop]:  # else what follows the last gap is the next table's
        gaps.append(stop)
    if not gaps:
        return first + int(np.flatnonzero(fits[first:stop]).max(initial=0)) + 1
    ends = [end for gap, end in pairwise(gaps) if fits[gap:end].any()]
    return int(max(ends, default=gaps[0]))
