"""Totals above and among the rows, and the aggregates that statistical tables end with."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from core.base.arrays import Flags, Floats, Indices, flags
from core.base.messages import Message, note, warning
from core.reading.layout.left_out import about_rows
from core.reading.layout.totals import TOTAL
from core.table.cells import written_text
from core.table.column import Column

_ALL = r"all(?: \pL+)?|world|overall"
_IN_LABEL = rf"(?i)(?:^|\PL)(?:{TOTAL}|zwischensumme|sous-total)(?:$|\PL)|^\PL*(?:{_ALL})\PL*$"
_WHOLE_LABEL = rf"(?i)^\PL*(?:{TOTAL}|world)\PL*$"
_LABEL_COLUMNS, _NUMBER_COLUMNS = 3, 20
_TOTALS_SPANNED = 24  # how many lower totals one total may stand over
_EXACTLY, _NEARLY = 1e-4, 5e-3  # published tables add up before they round
_ADDED_UP = note(
    (
        "Row {rows} is a total of other rows and is left out: {text}.",
        "{count:,} rows are totals of other rows and are left out: {rows}. The first is {text}.",
    )
).settled_by("keep_totals")
_AGGREGATES = note(
    "Rows {first} to {last} seem to sum up the rows above, and are left out. They start with "
    "{text}."
).settled_by("keep_totals")
_KEPT = warning(
    (
        "Row {rows} is named like a total but is no sum of other rows, so it is kept: {text}. If "
        "it is no data, leave it out under Rows.",
        "{count:,} rows are named like totals but are no sums of other rows, so they are kept: "
        "{rows}. If they are no data, leave them out under Rows.",
    )
)


def inner_totals(
    cells: pd.DataFrame, columns: Sequence[Column], spared: Flags
) -> tuple[Flags, list[Message]]:
    """Mark the rows that sum up others, and say which they are."""
    labels = [column for column in columns if not column.is_numeric and column.stray.any()]
    labels = labels[:_LABEL_COLUMNS] or [column for column in columns[:1] if column.stray.any()]
    named, totals = _labelled(labels, _IN_LABEL, len(cells)), np.zeros(len(cells), bool)
    if not named.any():
        return totals, []
    rows, notices = np.flatnonzero(named), []
    numeric = [column.values for column in columns if column.is_numeric][:_NUMBER_COLUMNS]
    if numeric and not named.all():
        totals[rows] = _add_up(np.nan_to_num(np.column_stack(numeric)), rows)
    plainly_named = _labelled(labels, _WHOLE_LABEL, len(cells))
    totals[spared] = plainly_named[spared] = False
    start = len(cells) if spared[-1] else _start_of_aggregates(cells, columns[0], plainly_named)
    totals[start:] = plainly_named[start:] = False
    for notice, which in ((_ADDED_UP, totals), (_KEPT, plainly_named & ~totals)):
        if which.any():
            notices.append(about_rows(notice, cells, np.flatnonzero(which)))
    if start < len(cells):
        notices.append(about_rows(_AGGREGATES, cells, np.arange(start, len(cells))))
        totals[start:] = True
    return totals, notices


def _labelled(labels: Sequence[Column], pattern: str, height: int) -> Flags:
    found = np.zeros(height, bool)
    for column in labels:
        found |= flags(pc.match_substring_regex(written_text(column.cells), pattern))
    return found


def _add_up(values: Floats, rows: Indices) -> Flags:
    """Tell which of these rows equal the sums of a run of the other rows, above or below them."""
    claimed, values[rows] = values[rows], 0
    ends = np.concatenate([[0], rows + 1, [len(values)]])
    with np.errstate(all="ignore"):
        sums, counts = (
            np.cumsum(np.vstack([np.zeros(values.shape[1]), part]), axis=0)[ends]
            for part in (values, values != 0)
        )
        adds_up = np.zeros(len(rows), bool)
        for start, stop in _runs(len(rows)):
            errors = np.abs(sums[stop] - sums[start] - claimed) / np.abs(claimed)
            terms = np.broadcast_to(counts[stop] - counts[start], errors.shape)
            is_exact = ((errors <= _EXACTLY) & (terms > 1)).any(axis=1)
            is_near = ((errors <= _NEARLY) | (claimed == 0)).all(axis=1)
            adds_up |= is_exact | (is_near & ((errors <= _NEARLY).sum(axis=1) > 1))
    return adds_up


def _runs(count: int) -> Iterator[tuple[Indices, Indices]]:
    """Give, for each total, the totals between which its rows may lie."""
    places, first, last = np.arange(1, count + 1), np.array([0]), np.array([count + 1])
    yield from ((first, last), (first, places), (places, last))
    for span in range(1, min(count, _TOTALS_SPANNED) + 1):
        yield np.maximum(places - span, 0), places
        yield places, np.minimum(places + span, count + 1)


def _start_of_aggregates(cells: pd.DataFrame, key: Column, named: Flags) -> int:
    """Find a last part, set apart, that has a World or Total and lacks the rows' rank or code."""
    has_key = ~np.isnan(key.values) | key.stray
    last_keyed = int(np.flatnonzero(has_key).max(initial=0))
    gaps = np.flatnonzero(np.diff(cells.index) > 1) + 1
    start = int(gaps[gaps > last_keyed].min(initial=len(cells)))
    is_table = has_key[:start].mean() > 0.8 and start > len(cells) / 2
    return start if is_table and named[start:].any() else len(cells)
