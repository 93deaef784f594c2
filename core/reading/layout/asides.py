"""Rows among the data that are none: comments, a page's repeated header, and class labels."""

import re

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from core.base.arrays import Indices, flags
from core.reading.layout.survey import Survey
from core.table.cells import at_rows, text_of

_ROWS_JUDGED = 200
_MOST_JUDGED = 5000  # where more rows start alike, that is how their labels are written
_CLASS_WORD = re.compile(
    r"""(?xi) \W* (sample\W?)?
    (label|class|group|condition|phenotype|treatment|diagnosis|category)
    (e?s | \W?labels?)? \W*  # Classes, Sample group label"""
)
_FURTHER_LABEL = re.compile(r"(?i)\W*(batch|sex|gender|type|replicate|time ?point|tissue)\W*")


def comment_rows(cells: pd.DataFrame, rows: Indices) -> Indices:
    """Find the rows that open with `#` or `//` and do not fit the table."""
    opening = pc.utf8_ltrim_whitespace(text_of(at_rows(cells[0], rows)))
    marked = flags(pc.starts_with(opening, "#")) | flags(pc.starts_with(opening, "//"))
    if not 0 < marked.sum() <= _MOST_JUDGED or marked.all():
        return rows[:0]
    data, doubtful = Survey.of(cells, rows[~marked][:_ROWS_JUDGED]), Survey.of(cells, rows[marked])
    numbers, words = (
        (kind & data.numeric).sum(axis=1) for kind in (doubtful.number, doubtful.text)
    )
    words -= data.numeric[0] & doubtful.text[:, 0]
    is_whole = at_rows(cells[max(data.usual_extent - 1, 0)], rows[marked]).notna().to_numpy()
    is_prose = flags(pc.match_substring_regex(opening.filter(marked), r"^[#/]+(\s|$)"))
    fits = np.where(numbers > 0, numbers >= words, is_whole & ~is_prose & (words == 0))
    # Over numbers, `#102` is a numbering, while `# 102` and `#1.5` were switched off.
    is_numbering = flags(pc.match_substring_regex(opening.filter(marked), r"^#\d+\s*$"))
    fits &= ~(data.numeric[0] & doubtful.text[:, 0] & ~is_numbering)
    return np.asarray(rows[marked][~fits])


def repeated_headers(cells: pd.DataFrame, header: int, rows: Indices) -> Indices:
    """Find the header again, as at the top of each page, or of each file in a joined one."""
    for position in range(min(cells.shape[1], _ROWS_JUDGED)):
        name = text_of(cells[position], rows=slice(header, header + 1)).fill_null("")[0]
        rows = rows[flags(pc.equal(text_of(at_rows(cells[position], rows)).fill_null(""), name))]
        if not len(rows):
            break
    return rows


def class_rows(survey: Survey) -> list[int]:
    """Find rows like `Label,0,0,1,1` that stand under a header and above the numbers."""
    labels = [word.strip() for word in survey.words[:, 0]]

    def holds_classes(row: int) -> bool:
        values = survey.words[row, 1:][survey.filled[row, 1:]]
        are_whole = not (survey.values[row, survey.number[row]] % 1).any()
        return are_whole and len(set(values)) < len(values) and labels.count(labels[row]) == 1

    for row in range(1, len(survey) - 1):
        if _CLASS_WORD.fullmatch(labels[row]) and holds_classes(row):
            stop = row + 1
            while stop < len(survey) - 1 and _FURTHER_LABEL.fullmatch(labels[stop]):
                stop += 1
            is_under_names = survey.filled[row - 1].sum() >= survey.filled[row].sum() - 1
            return list(range(row, stop)) if is_under_names and survey.number[stop].any() else []
    return []
