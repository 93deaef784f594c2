"""Finding the several tables of one file or sheet, which must never be pooled."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from core.base.arrays import Indices, Texts, to_mask
from core.numbers.parse import is_missing
from core.reading.layout.names import are_years, count_names, is_numbered_header
from core.reading.layout.profile import RowProfile, rows_to_profile
from core.table.cell_store import Cells
from core.table.cells import at_rows, text_of

_SPLITS, _NEAR_TIE = 3, 2  # points, as `_score_split` gives them
_FEWEST_ROWS = 3  # without a header, fewer are settings
_SPANS_APART = 3  # a rising series leaps a step or two at a gap
_DOUBLE_SPACED = 0.8  # where a larger share of the rows follow a gap, gaps say nothing
_SEARCHED_FOR_A_KEY = 100  # columns; any column of numbers will show the breaks
_AROUND_A_BREAK = np.arange(-1, 5)
_NAMED_AS_SETTINGS = re.compile(r"(?i)\W*(values?|settings?|wert|valeur|valor)\W*")


class RowSection(NamedTuple):
    """Rows of a profile that hold numbers, from their title to the next section's."""

    top: int
    header: int | None
    stop: int
    is_table: bool  # and no list of settings


class Span(NamedTuple):
    """One table, by position in the grid."""

    top: int
    header: int | None
    bottom: int


def profile_near_breaks(cells: Cells, used: Indices, top: int | None = None) -> RowProfile:
    """Profile the first and last rows, and those near a gap or near words among the numbers."""
    count, after_gap = rows_to_profile(cells), np.diff(used, prepend=used[0] - 1) > 1
    after_gap &= after_gap.mean() <= _DOUBLE_SPACED
    places = np.unique(np.arange(-(top or count) // 5, top or count) % len(used))
    if len(places) < len(used):
        ends = RowProfile.of(
            cells.columns(slice(_SEARCHED_FOR_A_KEY)), used[places], after_gap[places]
        )
        key = text_of(at_rows(cells[int(np.argmax(ends.numeric))], used)).fill_null("")
        breaks = np.append(np.flatnonzero(after_gap)[: 3 * count], _rarest_words(key)[: 3 * count])
        places = np.union1d(places, np.clip(breaks[:, None] + _AROUND_A_BREAK, 0, len(used) - 1))
        if ends.values.shape == (len(places), cells.width):  # it has them all already
            return ends
    return RowProfile.of(cells, used[places], after_gap[places])


def _rarest_words(cells: Texts) -> Indices:
    """Give the places of words and blanks. A header's word is rare, and a stand-in is not."""
    places = np.flatnonzero(to_mask(pc.greater_equal(cells, "A")) | to_mask(pc.equal(cells, "")))
    encoded = cells.take(places).dictionary_encode()
    codes = np.asarray(encoded.indices)
    is_mark = is_missing(encoded.dictionary) & to_mask(pc.not_equal(encoded.dictionary, ""))
    order = np.argsort(np.bincount(codes)[codes], kind="stable")
    return np.asarray(places[order[~is_mark[codes[order]]]])


def find_tables(profile: RowProfile, used: Indices) -> tuple[list[Span], Indices]:
    """Give the tables if there are several, and the rows of data that may head another."""
    sections, doubts = split_into_sections(profile)
    rows, tables = profile.rows, [section for section in sections if section.is_table]
    ends = np.append(used[np.searchsorted(used, rows) - 1], used[-1])  # the row above each
    spans = [
        Span(int(rows[top]), None if header is None else int(rows[header]), int(ends[stop]))
        for top, header, stop, _ in tables
    ]
    if len(spans) < 2:
        return [], rows[doubts]
    return [*spans[:-1], spans[-1]._replace(bottom=int(used[-1]))], rows[doubts]


def split_into_sections(profile: RowProfile) -> tuple[list[RowSection], list[int]]:
    """Cut at each row that scores better as a header than as data, and give the near ties too."""
    headers, doubts = list[int](), list[int]()
    for row, names in _naming_rows(profile):
        previous = headers[-1] if headers else None
        start = 0 if previous is None else previous + 1
        if not len(above := start + np.flatnonzero(profile.has_number[start:row])):
            headers += [row] * (previous is None)  # else a further row of the same header
        elif (points := _score_split(profile, row, names, previous, above)) >= _SPLITS:
            headers.append(row)
        elif points >= _NEAR_TIE:
            doubts.append(row)
    starts: list[tuple[int, int | None]] = [(_top_of(profile, row), row) for row in headers]
    if not starts or profile.has_number[: starts[0][0]].any():
        starts.insert(0, (0, None))
    sections = [RowSection(*starts[-1], len(profile), is_table=True)]
    for top, header in reversed(starts[:-1]):
        section = RowSection(
            top, header, _end_of(profile, header or top, sections[-1].top), is_table=True
        )
        sections.append(
            section._replace(is_table=not _holds_settings(profile, section, sections[-1]))
        )
    return sections[::-1], doubts


def _naming_rows(profile: RowProfile) -> Sequence[tuple[int, int]]:
    """Give the rows that name most of the numbers right below them, with how many names."""
    numbered = np.flatnonzero(profile.has_number)
    rows = np.arange(numbered.max(initial=0))
    below = numbered[np.searchsorted(numbered, rows, "right")]
    gaps = np.cumsum(profile.after_gap)
    over = profile.text[rows] & profile.number[below]
    counts = profile.number.sum(axis=1)[below]
    is_near = (below - rows < 4) & (profile.rows[below] - profile.rows[rows] < 8)
    is_worded = is_near & (gaps[below] == gaps[rows]) & (2 * over.sum(axis=1) > counts)
    is_worded &= ~(profile.has_number | profile.comments)[rows]
    last_numbers = profile.number.shape[1] - profile.number[:, ::-1].argmax(axis=1)
    is_worded &= profile.extents[rows] >= last_numbers[below] - 1
    # Years, or a plate's columns, look like data unless a gap or a title sets them off.
    is_break = profile.after_gap | ~np.append(False, profile.has_number[:-1])
    is_near_break = np.convolve(is_break, np.ones(3))[rows] > 0
    found = []
    for row in np.flatnonzero(is_worded | (is_near & is_near_break)).tolist():
        if is_worded[row]:
            names = count_names(profile.words[row, over[row]][:100])
            found += [(row, names)] * bool(2 * names > min(counts[row], 100))
        elif is_numbered_header(profile, row):
            found.append((row, 1))
    return found


def _score_split(
    profile: RowProfile, row: int, names: int, previous: int | None, above: Indices
) -> int:
    """Count what speaks for a new table, against a row of data with words for its numbers."""
    gaps = np.append(profile.after_gap[row + 1 : row + _AROUND_A_BREAK[-1] + 1], True)
    below = np.arange(row + 1, min(row + 1 + max(int(np.argmax(gaps)), 1), len(profile)))
    width = profile.extents[above if previous is None else [previous, *above]].max()
    extent = profile.extents[[row, *below]].max()
    same = (
        profile.filled[row] & False
        if previous is None
        else profile.words[row] == profile.words[previous]
    )
    has_title = not profile.has_number[row - 1] and profile.filled[row - 1].sum() == 1
    set_off = _follows_gap(profile, row) + (
        has_title or (same.all() and profile.extents[row - 1] < width)
    )
    is_alike = (same[0] and profile.filled[row, 0]) or (len(same) > 1 and same[1:].all())
    has_other_types = (profile.number[below].any(axis=0) & profile.text[above].all(axis=0)).any()
    if profile.has_number[row]:
        numbers = profile.values[row, profile.number[row]]
        follows_numbers = previous is not None and profile.has_number[previous]
        names += are_years(numbers) and bool(follows_numbers or abs(numbers[1] - numbers[0]) == 1)
    elif previous is None:
        has_other_types |= len(above) < _FEWEST_ROWS
    elif profile.extents[row] == width:
        has_other_types |= _lie_apart(profile, above, below)
    if set_off:
        return int(min(names, 2) + set_off + (is_alike or has_other_types or extent != width))
    is_wider = profile.extents[[row] if previous is None else [row, *below]].min() > width
    is_new = not profile.has_number[row] and (is_wider or (is_alike and same[0] and not same.all()))
    return _SPLITS if is_new else 0


def _lie_apart(profile: RowProfile, above: Indices, below: Indices) -> bool:
    """Whether, in some column, the two runs of rows are much further apart than one spans."""
    low, high = (
        [end.reduce(profile.values[rows] / 2) for rows in (above, below)]  # halved against overflow
        for end in (np.fmin, np.fmax)
    )
    between = np.maximum(low[0] - high[1], low[1] - high[0])
    span = np.minimum(high[0] - low[0], high[1] - low[1])
    return bool(((between / _SPANS_APART > span) & (span > 0)).any())


def _follows_gap(profile: RowProfile, row: int) -> int:
    """Whether a gap is right above it, or above its titles and a setting or two."""
    top = _top_of(profile, row)
    while top > max(row - 2, 0) and not profile.after_gap[top]:
        if profile.has_number[top - 1] and profile.extents[top - 1] >= profile.extents[row]:
            break
        top -= 1
    return int(profile.after_gap[top])


def _top_of(profile: RowProfile, header: int) -> int:
    """Take in the lines of words that stand directly above a header."""
    top = header
    while top and not profile.after_gap[top] and not profile.has_number[top - 1]:
        top -= 1
    # Without a gap, they may as well be the last rows of the table before.
    return top if not top or profile.after_gap[top] else header


def _holds_settings(profile: RowProfile, section: RowSection, following: RowSection) -> bool:
    """Whether it only describes the table below, like `Wavelength, 600, nm`."""
    header = section.header
    rows = np.arange(section.top if header is None else header + 1, section.stop)
    count = (profile.has_number[rows] & ~profile.comments[rows]).sum()
    if header is None:
        table = slice(following.top, following.stop)
        is_smaller = profile.extents[rows].max() < profile.extents[table].max()
        return bool(count < 2 or is_smaller or count < profile.has_number[table].sum())
    if count < 2 and not profile.has_number[: section.top].any():
        return True
    rows = rows[: np.argmax(np.append(profile.after_gap[rows[1:]], True)) + 1]
    numeric = np.flatnonzero(profile.number[rows].any(axis=0))
    if len(numeric) != 1 or profile.filled[header].sum() != 2:
        return False
    is_sparse = (profile.extents[[header, *rows]] > 2).any()
    return bool(is_sparse or _NAMED_AS_SETTINGS.fullmatch(profile.words[header, numeric[0]]))


def _end_of(profile: RowProfile, start: int, stop: int) -> int:
    """Give the first row after a table: the next one's title and settings are not its rows."""
    first = start + 1 + int(np.argmax(profile.has_number[start + 1 : stop + 1]))
    gaps = first + 1 + np.flatnonzero(profile.after_gap[first + 1 : stop + 1])
    numeric = profile.number[first : gaps.min(initial=stop)].any(axis=0)
    fits = 2 * (profile.number[first:stop] & numeric).sum(axis=1) > numeric.sum()
    # What follows the last gap is the next table's.
    last = first + int(
        np.flatnonzero(fits[: gaps.max() - first if len(gaps) else None]).max(initial=0)
    )
    return min(int(gaps[gaps > last].min(initial=stop)) if len(gaps) else last + 1, stop)
