"""Recognising a totals row, which would distort any scaling."""

import re
from collections.abc import Sequence

import numpy as np

from core.column import Column

_TOTAL = (
    r"(?:(?:grand|sub|overall|column)[ -]?)?(?:totals?|sum|totaux|totale|totaal|totalt|ensemble"
    r"|gesamt(?:summe|ergebnis)?|insgesamt|summe|suma|somme|soma|razem|celkem|toplam"
    r"|tổng(?: cộng| số)?|cộng|общо|всичко|итого|всего|جمع(?: کل)?|مجموع|المجموع|合计|总计|合計)"
)
_WHOLE_LABEL = re.compile(rf"\W*{_TOTAL}(?: g[eé]n[eé]ral| geral| ?\(.*\))?\W*", re.IGNORECASE)
_WORD_IN_LABEL = re.compile(rf"\b{_TOTAL}\b", re.IGNORECASE)


def ends_in_totals(columns: Sequence[Column], last_row: Sequence[str]) -> bool:
    """Tell whether the last row is labelled as a total, or holds the sums of the rows above."""
    height = len(columns[0].values)
    if height < 2:
        return False
    numeric = [column for column in columns if column.is_numeric]
    sums = sum(_ends_in_sum(column) for column in numeric)
    # Few rows, or many columns of small counts, add up by chance.
    if height > 3 and sums >= max(3, len(numeric) / 3):
        return True
    for column, label in zip(columns, last_row, strict=True):
        # "Total Recall" is a film unless its numbers add up. A label seen above is a category.
        is_label = _WHOLE_LABEL.fullmatch(label) or (sums and _WORD_IN_LABEL.search(label))
        if is_label and not (column.cells.iloc[:-1] == label).any():
            return True
    return False


def _ends_in_sum(column: Column) -> bool:
    last, above = column.values[-1], column.values[:-1]
    with np.errstate(over="ignore", invalid="ignore"):
        # A sheet adds up its numbers before it rounds them for display.
        adds_up = abs(np.nansum(above) - last) <= 1e-4 * abs(last)
    return bool(adds_up and np.count_nonzero(np.nan_to_num(above)) > 1)
