"""Trying a sheet on a table, for the dialog to show what would match."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from core.base.messages import Message, Refusal, note
from core.base.progress import Progress
from core.reading.attaching import attached, key_pairs
from core.reading.opening import read_grid
from core.reading.read import read_attachment
from core.table.cells import text_of
from core.table.keys import proposed_key
from core.table.names import unique_names
from core.table.read_options import Attachment, ReadOptions
from core.table.table import Table

_ROWS_SHOWN, _UNMATCHED_SHOWN, _COLUMNS_SHOWN, _SHEETS_TRIED = 400, 100, 30, 10
_ALL_MATCH = note(("The one row has a match.", "All {count:,} rows have a match."))
_SOME_MATCH = note("{matched:,} of {total:,} rows have a match.")


@dataclass(frozen=True, eq=False)
class CandidateSheet:
    """A sheet that has been read."""

    attachment: Attachment
    sheet: Table
    sheet_names: tuple[str, ...]  # those that its workbook offers


@dataclass(frozen=True, eq=False)
class AttachPreview:
    keys: tuple[tuple[int, int], ...]
    messages: list[Message]
    table: Table | None = None  # with the sheet attached, unless that was refused
    titles: tuple[str, ...] = ()  # of the key's columns, and then the added ones
    rows: tuple[tuple[str, ...], ...] = ()
    unmatched: int = 0  # how many of those rows, which come first


def read_candidate(table: Table, attachment: Attachment, progress: Progress) -> CandidateSheet:
    """Read a sheet. In a workbook where none is named, take the first that has a key."""
    origin, names = attachment.origin or table.source.origin, list[str]()
    if origin == table.source.origin:
        attachment = replace(attachment, origin=None)  # it then moves with its workbook
    elif (sheet := read_attachment(attachment, table, progress)).source.sheet_count < 2:
        return CandidateSheet(attachment, sheet, ())
    current = None if attachment.origin else table.source.sheet
    grid = read_grid(origin, ReadOptions(attachment.sheet or current))
    names += (name for name in grid.sheets if name != current)
    for name in () if attachment.sheet else names[:_SHEETS_TRIED]:
        with suppress(Refusal):
            named = replace(attachment, sheet=name)
            if proposed_key(table, sheet := read_attachment(named, table)):
                return CandidateSheet(named, sheet, tuple(names))
    named = replace(attachment, sheet=attachment.sheet or next(iter(names), None))
    return CandidateSheet(named, read_attachment(named, table), tuple(names))


def preview_attachment(
    table: Table, candidate: CandidateSheet, keys: tuple[tuple[int, int], ...] = ()
) -> AttachPreview:
    """Attach by these columns of the table and the sheet, or else by the attachment's own key."""
    sheet = candidate.sheet
    try:
        keys = keys or tuple(key_pairs(table, sheet, candidate.attachment))
        left_names, right_names = unique_names(table.names), unique_names(sheet.names)
        names = tuple((left_names[left], right_names[right]) for left, right in keys)
        result = attached(table, sheet, replace(candidate.attachment, keys=names))
    except Refusal as refusal:
        return AttachPreview(keys, [refusal.message])
    assert result.source.attached
    matched = result.source.attached.matched
    unmatched = np.flatnonzero(~matched)[:_UNMATCHED_SHOWN]
    rows = np.concatenate([unmatched, np.flatnonzero(matched)[:_ROWS_SHOWN]])
    shown = [*(left for left, _ in keys), *range(table.width, result.width)][:_COLUMNS_SHOWN]
    columns = (result.columns[position] for position in shown)
    texts = (text_of(c.cells, c.decimal, rows).fill_null("").to_pylist() for c in columns)
    counts = {"matched": int(matched.sum()), "total": table.height}
    summary = (
        _SOME_MATCH.with_values(**counts)
        if len(unmatched)
        else _ALL_MATCH.with_values(count=table.height)
    )
    return AttachPreview(
        keys,
        [summary, *result.notices[len(table.notices) :]],
        result,
        tuple(result.names[position] for position in shown),
        tuple(zip(*texts, strict=True)),
        len(unmatched),
    )
