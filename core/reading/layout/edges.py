"""Where a table starts and ends, among the titles, units and notes around it."""

import re
from dataclasses import dataclass

import numpy as np

from core.base.arrays import Flags
from core.reading.layout.headers import (
    are_years,
    count_names,
    count_words,
    holds_units,
    is_fact,
    numbers_are_names,
)
from core.reading.layout.naming import TYPE_OR_CODE
from core.reading.layout.survey import Survey

_DATED = re.compile(r"(\d\d?[-/. ])?(\w{1,3}[-/. ])?(1[6-9]|20)\d\d\b")  # 1955 Q1, 31-Mar-2020
_FEWEST_FACTS = 3


@dataclass(frozen=True)
class Top:
    """Rows of a survey. The data starts at `first`; rows between it and the header are units."""

    header: int | None
    first: int
    upper: int = 0  # how many rows above the header belong to it

    @property
    def header_rows(self) -> list[int]:
        return [] if self.header is None else list(range(self.header - self.upper, self.first))


def find_top(survey: Survey) -> Top:
    if top := _facts_about_series(survey):
        return top
    start = _end_of_preamble(survey)
    top = _find_top(survey.below(start))
    header = None if top.header is None else top.header + start
    upper = 0 if header is None else _rows_above(survey, header)
    return Top(header, top.first + start, upper)


def find_last(survey: Survey) -> int:
    """Give the last row that is not plainly a note below the table."""
    is_whole = survey.extents == survey.usual_extent
    data = np.flatnonzero(survey.mostly_numbers & (~survey.comments | (survey.hashed & is_whole)))
    if not len(data):
        return len(survey) - 1
    longest_label = max(map(survey.word_count, data.tolist()))
    gaps_are_usual = len(data) > 1 and survey.after_gap[data[1:]].all()
    last, set_apart = int(data[-1]), False
    for row in range(last + 1, len(survey)):
        set_apart |= bool(survey.after_gap[row] and not gaps_are_usual)
        if survey.comments[row] or _is_note(survey, row, longest_label, set_apart):
            # What follows belongs to the note. A `#` speaks for its own line only.
            if set_apart or (survey.comments[row] and not survey.hashed[row]):
                break
        else:
            last = row
    return last


def _is_note(survey: Survey, row: int, longest_label: int, set_apart: bool) -> bool:
    words, extent = len(survey.over_numbers(row)), survey.extents[row]
    numbers_and_marks = (survey.filled[row] & survey.numeric).sum() - words
    overflows = extent > survey.usual_extent and survey.word_count(row) > longest_label + 3
    if numbers_and_marks >= max(words, 1) and not (overflows and words):
        return False
    cells = list(survey.words[row, survey.filled[row]])
    # The commas in a sentence cut it into cells that start with a space.
    is_spaced = (survey.words[survey.body, 1:].astype("U1") == " ").any()
    is_one_text = not is_spaced and all(cell.startswith(" ") for cell in cells[1:])
    is_one_text |= len(cells) == 1
    if set_apart:
        return bool(is_one_text or words)
    if survey.number[row, extent - 1]:  # data that is out of line, and must be refused as such
        return False
    line = survey.line(row).split()
    is_sentence = len(line) > longest_label + 2 and sum(map(str.islower, line)) > len(line) / 2
    return bool(overflows or (is_one_text and is_sentence and not line[0].islower()))


def _facts_about_series(survey: Survey) -> Top | None:
    """Find rows like Title, Unit and Release date that stand for a header above dated rows."""
    labels = [word.strip() for word in survey.words[:, 0]]
    first = next((row for row, label in enumerate(labels) if _DATED.match(label)), 0)
    facts = [row for row in range(first) if is_fact(survey, row)]
    if len(facts) < _FEWEST_FACTS or facts[-1] < first - 1 or survey.number[:first, 0].any():
        return None
    is_titled = labels[facts[0]].lower() == "title"
    return Top(facts[0], first) if is_titled and survey.extents[facts[0]] > 1 else None


def _end_of_preamble(survey: Survey) -> int:
    """Give the row of a header that follows a block of settings with numbers, or else 0."""
    has_number = np.asarray(survey.number.any(axis=1))
    for row in np.flatnonzero(~has_number).tolist():
        above, below = np.flatnonzero(has_number[:row]), row + np.flatnonzero(has_number[row:])
        extent = survey.extents[row]
        if not (len(above) and len(below)) or below[0] > row + 2:
            continue
        names = count_words(survey.words[row, survey.text[row] & survey.number[below[0]]])
        if not names or survey.extents[below[0]] != extent:
            continue
        if extent > survey.extents[:row].max():
            return int(row)
        differs = names > 1 or survey.extents[row : below[0] + 4].max() != survey.extents[above[-1]]
        repeated = (survey.words[:row] == survey.words[row]).all(axis=1).any()
        if survey.after_gap[row] and differs and not repeated and len(below) > len(above):
            return int(row)
    return 0


def _find_top(survey: Survey) -> Top:
    full = survey.body & survey.mostly_numbers & (survey.extents >= survey.usual_extent)
    if not full.any():
        return Top(0, 1)
    first = int(np.argmax(full))
    above = np.flatnonzero(_naming_rows(survey)[:first]).tolist()
    names_above = len(survey.over_numbers(above[-1])) if above else 0
    # An index column may go without a name.
    is_named = names_above >= max(survey.numeric[1:].sum(), 1) and not survey.after_gap[first]
    if not above:
        first = _start_without_header(survey, first)
    if not is_named and numbers_are_names(survey, first):
        return Top(first, first + 1)
    if not above:
        return Top(None, first)

    rivals = [above.pop()]
    while above and above[-1] == rivals[0] - 1 and _could_head(survey, above[-1]):
        rivals.insert(0, above.pop())
    header = rivals[0]
    for row in rivals[1:]:
        lead = count_names(survey, row) - count_names(survey, header)
        wins_a_tie = count_words(survey.over_numbers(row)) > 1
        if not holds_units(survey, row) and (lead > 0 or (lead == 0 and wins_a_tie)):
            header = row
    under = [row for row in range(header + 1, first) if _continues_header(survey, row, header)]
    return Top(header, next(row for row in range(header + 1, first + 1) if row not in under))


def _rows_above(survey: Survey, header: int) -> int:
    """Count the rows right above a header that head its columns too, and are no title."""
    row = header
    while row and not survey.after_gap[row] and _heads_columns(survey, row - 1, header):
        row -= 1
    return header - row


def _heads_columns(survey: Survey, row: int, header: int) -> bool:
    if survey.comments[row] or not survey.filled[row, 1:].any() or _is_cut_title(survey, row):
        return False
    if is_fact(survey, row):
        return False
    numbers = survey.values[row, survey.number[row]]
    if len(numbers) and ((survey.filled[row, 0] and len(numbers) < 2) or not are_years(numbers)):
        return False
    # A title may fall into as many cells as there are columns, but stops short of the last group.
    names = survey.words[header, : survey.extents[header]]
    needs_more = not survey.filled[header, 1 : len(names)].all() or len(set(names)) < len(names)
    # Above two columns, `Operator,Ann` is a setting.
    is_as_wide = survey.extents[row] >= survey.extents[header] > 2
    return bool(survey.extents[row] <= survey.usual_extent and (is_as_wide or needs_more))


def _is_cut_title(survey: Survey, row: int) -> bool:
    """A title with a comma in it falls into cells that start with a space."""
    return bool(
        survey.words[row, 1].startswith(" ") and not survey.words[row + 1, 1].startswith(" ")
    )


def _naming_rows(survey: Survey) -> Flags:
    """Mark the rows that have words where the table has numbers, and are no mere title."""
    words = (survey.text & survey.numeric).sum(axis=1)
    wide = survey.filled.sum(axis=1) >= max(survey.usual_extent / 2, min(survey.usual_extent, 2))
    naming: Flags = (words > 0) & ~survey.mostly_numbers & ~survey.rules
    naming &= wide | (2 * words > survey.numeric.sum())
    # Many programs write their header as a comment.
    hashed = survey.hashed
    fitting = (survey.extents == survey.usual_extent) | (survey.words[:, 0] == "#")
    is_last = ~np.append(survey.comments[1:], False)
    for row in np.flatnonzero(hashed & fitting & ~is_last).tolist():
        is_last[row] = holds_units(survey, row + 1) and hashed[row + 1] and fitting[row + 1]
    distinct = [len(set(w[f])) == f.sum() for w, f in zip(survey.words, survey.filled, strict=True)]
    is_units = np.append(False, (is_last & hashed & fitting)[:-1])
    naming &= ~survey.comments | (hashed & fitting & is_last & (distinct | is_units))
    # Under a header, a long row with a number in it is data with a separator too many.
    overlong = survey.number.any(axis=1) & (survey.extents > survey.usual_extent)
    return naming & ~(overlong & (naming.cumsum() > 1))


def _could_head(survey: Survey, row: int) -> bool:
    """Tell whether a row of words, right above another, could be the header and is no title."""
    lower = row + 1
    if survey.after_gap[lower] and not survey.after_gap[lower:].all():
        return False
    if survey.comments[row]:
        return bool(survey.comments[lower]) and holds_units(survey, lower)
    if survey.usual_extent == 1:
        return holds_units(survey, lower) or " " not in survey.line(row)
    if _is_cut_title(survey, row):
        return False
    widest = max(survey.usual_extent, survey.extents[lower])
    in_shape = max(survey.usual_extent - 1, 2) <= survey.extents[row] <= widest
    return bool(in_shape) and len(survey.over_numbers(row)) >= len(survey.over_numbers(lower))


def _continues_header(survey: Survey, row: int, header: int) -> bool:
    """Tell units and further lines of a header from data whose numbers are all stray text."""
    words = survey.over_numbers(row)
    if survey.rules[row]:
        return True
    if survey.number[row].any() or survey.extents[row] > survey.usual_extent + 1:
        return False
    if not words:
        return _describes_answers(survey, row)
    return (
        holds_units(survey, row)
        or count_words(words) > 1
        or all(map(TYPE_OR_CODE.fullmatch, words))
    )


def _describes_answers(survey: Survey, row: int) -> bool:
    """Whether it is like SurveyMonkey's `,Response,Response`: words that nobody answered."""
    cells, below = survey.words[row], survey.words[row + 1 :]
    columns = np.flatnonzero(survey.text[row])
    if survey.filled[row, 0] or len(columns) < 2 or (below[:, columns] == cells[columns]).any():
        return False
    is_repeated = len(set(cells[columns])) < len(columns)
    return is_repeated or not survey.filled[row - 1, columns].all()


def _start_without_header(survey: Survey, first: int) -> int:
    """Take in the incomplete rows of data above the first full one."""
    over_numbers = (survey.filled & survey.numeric).any(axis=1)
    marks_only = over_numbers & ~(survey.text & survey.numeric).any(axis=1) & ~survey.rules
    holds_data = (marks_only | survey.mostly_numbers) & ~survey.comments
    could_be_data = holds_data | ~(over_numbers | survey.comments | survey.rules)
    for row in reversed(range(first)):
        if not could_be_data[row]:
            break
        first = row if holds_data[row] else first
    return first
