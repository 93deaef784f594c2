"""Scoring the rows that may be a table's header, among its titles, units and metadata.

A candidate scores its distinct names, and the numbers in the columns of numbers below it. Words
among those numbers count against it.
"""

import re
from dataclasses import dataclass, replace

import numpy as np

from core.base.arrays import Floats, Mask
from core.numbers.parse import DASHES
from core.reading.layout import names
from core.reading.layout.profile import RowProfile
from core.reading.layout.tables import split_into_sections

_DASHES = frozenset([*DASHES, "--"])
_A_ROW = 0.01  # settles a tie for the reading that leaves fewer rows over
_DATED = re.compile(
    r"""(?x) \s* ( (\d\d?[-/.\ ])? (\w{1,9}[-/.\ ])? (1[6-9]|20)\d\d (?!\d|[.,]\d+$)  # 1955 Q1
    | \d\d? [-/.] \w{1,3} [-/.] \d\d\b | [A-Z][a-z]{2}-\d\d$ )                      # 31/3/20"""
)
_CODE = re.compile(r"[A-Z\d_.-]*\d[A-Z\d_.-]*")
# Where shape cannot tell, as `Operator,Ann,Lab3` from `time,a,b`, a row's first words do.
_METADATA = re.compile(
    r"""(?xi) title | (pre)?units? | source(\ .*)? | (\w+\ )?notes? | .*release.* | series\ \w+
    | operator | user(\ ?name)? | analyst | author | technician | \w+ed\ (by|on|for)
    | instrument | device | software | protocol | project | experiment | file(\ ?name)?"""
)
_CLASS = re.compile(
    r"""(?xi) \W* (sample\W?)? (label|class|group|condition|phenotype|treatment|diagnosis|category)
    (e?s | \W?labels?)? \W*  # Classes, Sample group label"""
)
_HIGHEST_MARKS = re.compile(
    r"""(?xi) \W* ( (.*\ )?out\ of | (.*\ )?(possible|available|possibles?|posibles?)(\ .*)?
    | (m[aá]x\w*\.?|full|total)\ (marks?|points?|scores?|grade|punkt\w*) | \w+\ m[aá]x\w*\.?
    | m[aá]xim(um|o|a|al\w*) | höchstpunkt\w*
    | barème | (noté\ )?sur | sobre | [满滿]分 | 配点 | 만점 ) \W*"""
)


@dataclass(frozen=True)
class HeaderCandidate:
    """One way to read the top of a table, by the rows of a profile."""

    header: int | None  # the surest of its rows
    first: int  # of the data
    header_rows: range = range(0)  # with those of headings and units
    score: float = 0
    class_rows: int = 0


def rank_headers(profile: RowProfile) -> list[HeaderCandidate]:
    """Give the candidates, best first."""
    if top := _under_metadata(profile):
        return [top]
    start = next((b.top for b in split_into_sections(profile)[0] if b.is_table), 0)
    tops = []
    for top in sorted(_candidates(profile[start:]), key=lambda top: -top.score):
        first = start + top.first
        if top.header is None:
            tops.append(replace(top, first=first))
            continue
        header = upper = start + top.header
        while upper and not profile.after_gap[upper] and _heads_columns(profile, upper - 1, header):
            upper -= 1
        tops.append(HeaderCandidate(header, first, range(upper, first), top.score))
    return [_with_class_rows(profile, tops[0]), *tops[1:]]


def could_be_highest_marks(profile: RowProfile, row: int) -> bool:
    """Whether a row of round numbers tops every column, as under a test's names."""
    marks = profile.values[row, profile.number[row]]
    is_round = len(marks) > 2 and len(profile) > row + 4 and not (marks % 5).any() and marks.all()
    return bool(is_round and not profile.number[row, 0] and _tops_its_columns(profile, row) == 1)


def _candidates(profile: RowProfile) -> list[HeaderCandidate]:
    is_full = profile.body & profile.mostly_numbers & (profile.extents >= profile.usual_extent)
    if not is_full.any():
        return [HeaderCandidate(0, 1)]
    full, naming = int(np.argmax(is_full)), _naming_rows(profile)
    # A header is the last run of words above the numbers, or comes after a setting or two.
    above = np.flatnonzero(naming[:full]).tolist()
    rivals = above[-1:] or (full + np.flatnonzero(naming[full : full + 3])).tolist()[:1]
    while above and rivals[0] - 1 in above and _could_head(profile, rivals[0] - 1):
        rivals.insert(0, rivals[0] - 1)

    as_data = (profile.number & profile.numeric).sum(axis=1) + _A_ROW
    for row in rivals:
        as_data[row] -= max(names.count_names(profile.over_numbers(row)) - 1, 0)
    from_row = np.append(np.cumsum(as_data[::-1])[::-1], 0)

    def headed_by(header: int, score: float) -> HeaderCandidate:
        first = header + 1
        while first < len(profile) - 1 and _continues_header(profile, first):
            first += 1
        left_over = sum(-1 if _holds_units(profile, row) else 1 for row in range(header + 1, first))
        return HeaderCandidate(header, first, score=score + from_row[first] - _A_ROW * left_over)

    tops = [headed_by(row, _score_names(profile, row)) for row in rivals]
    if not above:
        full = _start_without_header(profile, full)
        tops.insert(0, HeaderCandidate(None, full, score=from_row[full]))
    # An index column may go without a name.
    named = len(profile.over_numbers(above[-1])) if above and not profile.after_gap[full] else 0
    if named < max(profile.numeric[1:].sum(), 1) and (
        sure := names.numbers_as_names(profile, full)
    ):
        best = max(top.score for top in tops)
        tops.append(HeaderCandidate(full, full + 1, score=best + sure - names.PERHAPS))
    return tops


def _score_names(profile: RowProfile, row: int) -> float:
    within = slice(profile.usual_extent)
    score = names.weigh_names(profile.words[row, within][profile.text[row, within]])
    return score * (0.9 if _is_metadata(profile, row) else 1)


def _naming_rows(profile: RowProfile) -> Mask:
    """Mark the rows that have words where the table has numbers, and are no mere title."""
    words = (profile.text & profile.numeric).sum(axis=1)
    wide = profile.filled.sum(axis=1) >= max(profile.usual_extent / 2, min(profile.usual_extent, 2))
    naming: Mask = (words > 0) & ~profile.mostly_numbers & ~profile.dividers
    naming &= wide | (2 * words + ~profile.filled[:, 0] > profile.numeric.sum())
    # Many programs write their header as the last comment, or as the last but for its units.
    fits = profile.hashed & (
        (profile.extents == profile.usual_extent) | (profile.words[:, 0] == "#")
    )
    is_header = ~profile.comments
    for row in np.flatnonzero(naming[:-1] & fits[:-1] & profile.comments[:-1]).tolist():
        cells = profile.words[row, profile.filled[row]]
        is_last = not profile.comments[row + 1] or (
            fits[row + 1] and _holds_units(profile, row + 1)
        )
        is_header[row] = is_last and len(set(cells)) == len(cells)
    # Under a header, a long row with a number in it is data with a separator too many.
    overlong = profile.has_number & (profile.extents > profile.usual_extent)
    return np.asarray(naming & is_header & ~(overlong & ((naming & is_header).cumsum() > 1)))


def _could_head(profile: RowProfile, row: int) -> bool:
    """Tell whether a row of words, right above another, could be the header and is no title."""
    lower = row + 1
    if (profile.after_gap[lower] and not profile.after_gap[lower:].all()) or _is_cut(profile, row):
        return False
    if profile.comments[row] or (profile.usual_extent == 1 and " " in profile.line(row)):
        return profile.comments[row] == profile.comments[lower] and _holds_units(profile, lower)
    in_shape = profile.extents[row] <= max(profile.usual_extent, profile.extents[lower])
    return bool(in_shape) and len(profile.over_numbers(row)) >= len(profile.over_numbers(lower))


def _heads_columns(profile: RowProfile, row: int, header: int) -> bool:
    """Tell whether a row above the header gives headings to its columns, and is no title."""
    if profile.comments[row] or not profile.filled[row, 1:].any() or _is_cut(profile, row):
        return False
    numbers = profile.values[row, profile.number[row]]
    is_setting = len(numbers) == 1 and profile.filled[row, 0]
    if is_setting or not names.are_years(numbers) or _is_metadata(profile, row):
        return False
    # A title may fall into as many cells as there are columns, but stops short of the last group.
    below = profile.words[header, : profile.extents[header]]
    needs_more = not profile.filled[header, 1 : len(below)].all() or len(set(below)) < len(below)
    # Above two columns, `Operator,Ann` is a setting.
    is_as_wide = profile.extents[row] >= profile.extents[header] > 2
    return bool(profile.extents[row] <= profile.usual_extent and (is_as_wide or needs_more))


def _continues_header(profile: RowProfile, row: int) -> bool:
    """Tell units, types and further names from data whose numbers are all replaced by words."""
    words, cells = profile.over_numbers(row), profile.words[row, profile.text[row]]
    if profile.dividers[row]:
        return True
    if profile.has_number[row]:
        says_so = any(map(_HIGHEST_MARKS.fullmatch, cells[:3]))
        return names.has_other_form(profile, row) or (
            says_so and _tops_its_columns(profile, row) > 0.5
        )
    is_dated = _starts_dates(profile, row + int(np.argmax(profile.has_number[row:])))
    if is_dated and profile.text[row, 0] and not _DATED.match(cells[0]):
        return True
    upper, current, lower = profile.filled[row - 1 : row + 2]
    # It names the columns that the row above leaves out, or lacks the label that data has.
    if current[0] and len(cells) > 1 and not (current & upper).any():
        return True
    if words and lower[0] and not (current[0] or upper[0]):
        return True
    if not words:
        return _describes_answers(profile, row) or _says_no_units(profile, row)
    are_types = all(map(names.TYPE.fullmatch, cells if words[0][0].isdigit() else words))
    return are_types or _holds_units(profile, row) or names.count_names(words) > 1


def _holds_units(profile: RowProfile, row: int) -> bool:
    """Tell whether a row under a header gives units, or speaks only of the columns of numbers."""
    labels = ~profile.numeric & profile.filled[row - 1]
    if labels.any() and not (profile.text[row] & labels).any():
        return True
    words = profile.over_numbers(row)
    return 2 * sum(not word[0].isdigit() and names.is_unit_or_type(word) for word in words) > len(
        words
    )


def _says_no_units(profile: RowProfile, row: int) -> bool:
    """Whether it is like `,-,-`: it lacks the label that data has, and no other row has a dash."""
    cells, below = profile.words[row, profile.filled[row]], profile[row + 1 :]
    labels = ~profile.numeric
    labels[0] |= not profile.filled[row, 0]  # which may number the rows
    if not ({*map(str.strip, cells)} <= _DASHES and below.filled[:, labels].all(axis=0).any()):
        return False
    marks = below.words[below.filled & ~below.text & ~below.number]
    return _DASHES.isdisjoint(map(str.strip, marks))


def _describes_answers(profile: RowProfile, row: int) -> bool:
    """Whether it is like `,Response,Response`: words that nobody answered."""
    cells, below = profile.words[row], profile.words[row + 1 :]
    columns = np.flatnonzero(profile.text[row])
    if profile.filled[row, 0] or len(columns) < 2 or (below[:, columns] == cells[columns]).any():
        return False
    return len(set(cells[columns])) < len(columns) or not profile.filled[row - 1, columns].all()


def _under_metadata(profile: RowProfile) -> HeaderCandidate | None:
    """Find rows like Title, Unit and Frequency above a run of dates. One has the series' names."""
    first = next((row for row, label in enumerate(profile.words[:, 0]) if _DATED.match(label)), 0)
    if first < 3 or not _starts_dates(profile, first):
        return None
    series = profile[first:].numeric & (np.arange(profile.words.shape[1]) > 0)
    top = first - 1
    while top and profile.text[top, 0] and not profile.after_gap[top]:
        top -= 1
    words = [profile.words[row, profile.text[row] & series] for row in range(top, first)]
    naming = [top + n for n, cells in enumerate(words) if len(set(cells)) == series.sum() > 0]
    if len(words) < 3 or not naming:
        return None
    are_codes = series.sum() > 1 and all(map(_CODE.fullmatch, words[-1]))
    ends_in_fact = _is_metadata(profile, first - 1)
    if naming[-1] == first - 1 and not (are_codes or ends_in_fact):
        header, are_facts = first - 1, any(profile.mostly_numbers[naming[0] : first])
    else:
        header = naming[0]
        numbered = profile.mostly_numbers[header + 1 : first].sum()
        worded = sum(map(bool, map(len, words[header + 1 - top :])))
        # Above words alone, a full row is a header like any other. Numbers alone are data.
        has_evidence = numbered or ends_in_fact or not profile.filled[header, 0]
        are_facts = first - header > 2 and has_evidence and numbered <= 2 * worded
    return HeaderCandidate(header, first, range(header, header + 1)) if are_facts else None


def _with_class_rows(profile: RowProfile, top: HeaderCandidate) -> HeaderCandidate:
    """Find rows like `Genotype,0,0,1,1` between the names and the measurements."""
    for header in top.header_rows[::-1]:
        stop = header + 1
        while stop < len(profile) - 1 and _holds_classes(profile, stop):
            stop += 1
        if stop > header + 1 and stop >= top.first and profile.has_number[stop]:
            rows = range(top.header_rows[0], header + 1)
            return HeaderCandidate(header, header + 1, rows, top.score, stop - header - 1)
    return top


def _holds_classes(profile: RowProfile, row: int) -> bool:
    label, cells = profile.words[row, 0].strip(), profile.words[row, 1:][profile.filled[row, 1:]]
    numbers = profile.values[row, profile.number[row]]
    if not profile.text[row, 0] or (numbers % 1).any() or label in profile.words[row + 1 :, 0]:
        return False
    counts = np.unique(cells.astype(str), return_counts=True)[1]
    if _CLASS.fullmatch(label):
        return len(counts) < len(cells)
    if len(counts) < 2 or counts.min() < 2 or _starts_dates(profile, row + 1):
        return False
    if not len(numbers):
        # Under names that repeat, words are the second row of the header.
        is_whole = (profile.text[row] & profile.numeric)[1:].all()
        is_whole &= any(len(set(words)) == len(words) for words in profile.words[:row, 1:])
        return bool(is_whole) and names.weigh_names(cells) == len(counts)
    values = profile.values[row:, profile.number[row]]
    are_decimals = np.asarray((values[1:] % 1 > 0).any(axis=1))
    are_decimals = are_decimals[np.argmax(are_decimals[:3]) :]  # further classes may come first
    is_scaled = (np.fmax.reduce(values) == 1).all()  # then any row may be 0, 0, 1, 1
    return len(numbers) == len(cells) and are_decimals.mean() > 0.75 and not is_scaled


def _start_without_header(profile: RowProfile, first: int) -> int:
    """Take in the incomplete rows of data above the first full one."""
    over_numbers = (profile.filled & profile.numeric).any(axis=1)
    marks_only = over_numbers & ~(profile.text & profile.numeric).any(axis=1) & ~profile.dividers
    holds_data = (marks_only | profile.mostly_numbers) & ~profile.comments
    could_be_data = holds_data | ~(over_numbers | profile.comments | profile.dividers)
    start = int(np.flatnonzero(~could_be_data[:first]).max(initial=-1)) + 1
    return start + int(np.argmax(np.append(holds_data[start:first], True)))


def _tops_its_columns(profile: RowProfile, row: int) -> float:
    """Give the share of a row's numbers that none below exceeds."""
    values: Floats = profile.values[row:, profile.number[row]]
    return float(np.mean(values[0] == np.fmax.reduce(values)))


def _starts_dates(profile: RowProfile, row: int) -> bool:
    labels = profile.words[row : row + 3, 0]
    return len(labels) > 1 and all(map(_DATED.match, labels))


def _is_metadata(profile: RowProfile, row: int) -> bool:
    return bool(_METADATA.fullmatch(profile.words[row, 0].strip()))


def _is_cut(profile: RowProfile, row: int) -> bool:
    """A title with a comma in it falls into cells that start with a space."""
    is_spaced = [word.startswith(" ") for word in profile.words[row : row + 2, 1:2].ravel()]
    return is_spaced == [True, False]
