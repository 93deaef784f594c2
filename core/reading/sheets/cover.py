"""Telling a workbook's sheets of data from its cover sheets, which hold a year or a version."""

import re

import numpy as np

from core.reading.grid import Grid
from core.reading.layout.edges import find_last, find_top
from core.reading.layout.survey import Survey

_ROWS_SURVEYED = 1000
_MORE_THAN_A_COVER_HOLDS = 20  # numbers in one column
_NAMED_AS_COVER = re.compile(
    r"""(?xi) \W* (
        about | cover (\ ?(sheet|page))? | title (\ ?page)? | read\ ?me | intro(duction)?
        | info(rmation)? | notes? | (table\ of\ )?contents | meta\ ?data | instructions
        | deckblatt | inhalt | hinweise | sommaire | lisez-?moi | portada
    ) \W*"""
)
_ON_A_COVER = re.compile(r"(?i)\W*(version|revision|edition|release|pages|year|jahr|année)\W*")


def count_numbers(grid: Grid) -> int:
    """Count the numbers in the column with most."""
    survey = _survey(grid)
    return int(survey.number.sum(axis=0).max()) if survey else 0


def holds_a_table(grid: Grid) -> bool:
    """Whether it has many numbers, or a few in a column that has a name and no words."""
    if (most := count_numbers(grid)) < 2 or (survey := _survey(grid)) is None:
        return False
    if most > _MORE_THAN_A_COVER_HOLDS:
        return True
    labels = survey.words[survey.number.any(axis=1), 0]
    if _NAMED_AS_COVER.fullmatch(grid.sheet or "") or any(map(_ON_A_COVER.fullmatch, labels)):
        return False
    top = find_top(survey)
    body = slice(top.first, find_last(survey) + 1)
    numbers, words = survey.number[body].sum(axis=0), survey.text[body].sum(axis=0)
    numeric = (numbers > 1) & (numbers > 2 * words)
    if top.header is None or not (survey.text[top.header] & numeric).any():
        # a cover's labels stand beside one column of values
        return bool(numeric.sum() > 1 or (numeric.any() and not survey.text.any()))
    return bool(numeric.any())


def _survey(grid: Grid) -> Survey | None:
    rows = np.flatnonzero(grid.cells.iloc[:_ROWS_SURVEYED].notna().any(axis=1))
    return Survey.of(grid.cells, rows) if len(rows) else None
