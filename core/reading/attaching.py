"""Adding the columns of a sample sheet or a plate map to a table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from core.base import limits
from core.base.arrays import Indices
from core.base.messages import (
    Joined,
    Message,
    Refusal,
    error,
    excerpt,
    listed,
    note,
    truncated_list,
    warning,
)
from core.numbers.format import write_numbers
from core.numbers.marks import DecimalMark
from core.table.cell_store import Cells
from core.table.cells import is_text, series_of, text_of
from core.table.column import Column
from core.table.columns import Columns
from core.table.keys import NO_MATCH, KeyPair, Match, match_rows, proposed_key
from core.table.names import folded, folded_cells, unique_names
from core.table.origin import title_of
from core.table.read_options import NO_HEADER, Attachment, ReadOptions
from core.table.source import Attached
from core.table.table import Table
from core.table.wells import PLACE_NAMES, well_column

_NAMED = 5
_LONG_NAME = 70  # those of samples often differ only in the middle
_PROPOSED = note("{sheet} is attached by {keys}.").with_option("on")
_BY_WORD = note(
    (
        "One name matches {sheet} by a part of it: {pairs}.",
        "{count:,} names match {sheet} by a part of them: {pairs}.",
    )
)
_UNMATCHED = warning(
    (
        "One row has no match in {sheet}: {keys}. It is kept, and its added cells are blank.",
        "{count:,} rows have no match in {sheet}: {keys}. They are kept, and their added cells "
        "are blank.",
    )
)
_RENAMED = note("The table has those names already, so the added columns are called {names}.")
_NO_KEY = error(
    "No column of {sheet} holds the names that a column of the table has. Choose the columns "
    "that should match."
)
_NAMES_COLUMNS = error(
    "{sheet} names the table's columns, and not its rows. Swap rows and columns first."
)
_NO_MATCH = error(
    "No row has a match in {sheet}. The table has {mine}, and the sheet has {theirs}. Choose "
    "other columns to match."
)
_TWICE = error(
    "{sheet} has {key} more than once, in rows {rows}. Keep one of them, or match by a further "
    "column."
)
_NOTHING_TO_ADD = error("{sheet} has no other column to add. Choose another sheet.")


def attached(table: Table, sheet: Table, attachment: Attachment) -> Table:
    """Put the sheet's other columns after the table's. Every row of the table stays."""
    title, pairs = _sheet_title(sheet), key_pairs(table, sheet, attachment)
    match = match_rows(table, sheet, pairs)
    _check(table, sheet, pairs, match)
    keys = {pair.right for pair in pairs}
    added = [p for p in _addable(sheet) if p not in keys]
    if not added or _is_itself(table, sheet):
        raise Refusal(_NOTHING_TO_ADD.with_values(sheet=title))
    limits.check_shape(table.source.origin.name, table.height, table.width + len(added))
    wanted = [sheet.names[p] for p in added]
    names = unique_names([*table.names, *wanted])[table.width :]
    columns = [_aligned(sheet.columns[p], match.rows, table) for p in added]

    notices = list(_notices(table, title, pairs, match))
    if not attachment.keys:
        notices.insert(0, _PROPOSED.with_values(sheet=title, keys=_key_names(table, sheet, pairs)))
    if renamed := [excerpt(new) for old, new in zip(wanted, names, strict=True) if old != new]:
        notices.append(_RENAMED.with_values(names=truncated_list(renamed)))
    header = table.header
    return replace(
        table,
        cells=table.cells.hstack(Cells.of_series([column.cells for column in columns])),
        columns=table.columns.hstack(columns),
        header=None if header is None else pd.Series([*header, *names], dtype=object),
        written_names=(*table.written_names, *names),
        source=replace(
            table.source,
            options=replace(table.source.options, attached=attachment),
            attached=Attached(table, sheet.source, title, match.rows != NO_MATCH),
        ),
        notices=(*table.notices, *notices),
    )


def original_table(table: Table) -> Table:
    """Give a table without its attached sheet, and without its corrections."""
    if table.source.attached:
        return table.source.attached.original
    columns = table.uncorrected or table.columns
    return replace(table, columns=columns, corrections=(), uncorrected=None)


def sheet_options_for(table: Table, sheet: Table) -> ReadOptions:
    """Settle what a sheet alone leaves open: whether it is a plate, and whether it has a header."""
    options = sheet.source.options
    if sheet.source.plates:
        return options
    is_offered = any(notice.option == "plates" for notice in sheet.notices)
    if is_offered and well_column(table) is not None:
        return replace(options, plates=True)
    if len(sheet.source.header_rows) == 1 and (corner := folded(sheet.written_names[0])):
        labels = folded_cells(text_of(table.columns[well_column(table) or 0].cells))
        if pc.index(labels, corner).as_py() >= 0 and corner != folded(table.names[0]):
            return replace(options, header_row=NO_HEADER)
    return options


def _sheet_title(sheet: Table) -> Message:
    source = sheet.source
    if source.sheet is None or source.sheet_count < 2:
        return title_of(source.origin)
    return note("{file} ({sheet})", file=title_of(source.origin), sheet=source.sheet)


def key_pairs(table: Table, sheet: Table, attachment: Attachment) -> list[KeyPair]:
    """Find the key's columns by their names. Without names, propose them."""
    if attachment.keys:
        return [KeyPair(_position(table, a), _position(sheet, b)) for a, b in attachment.keys]
    if pairs := proposed_key(table, sheet):
        return pairs
    if not table.source.options.transpose and _names_the_columns(table, sheet):
        raise Refusal(_NAMES_COLUMNS.with_values(sheet=_sheet_title(sheet)), "transpose")
    raise Refusal(_NO_KEY.with_values(sheet=_sheet_title(sheet)), "on")


def _names_the_columns(table: Table, sheet: Table) -> bool:
    """Whether the sheet's labels are found in the table's header."""
    cells = pd.Series(table.names, dtype=object)
    names = Column(cells, np.full(table.width, np.nan), np.ones(table.width, bool), ".")
    header = replace(
        table, cells=Cells.of_series([cells]), columns=Columns.of([names]), written_names=("",)
    )
    pairs = proposed_key(header, sheet)
    return bool(pairs) and (match_rows(header, sheet, pairs).rows != NO_MATCH).sum() > 1


def _position(table: Table, name: str) -> int:
    if name in (distinct := unique_names(table.names)):
        return distinct.index(name)
    if table.source.options.transpose and folded(name) == "sample":
        return 0
    return table.positions_of(name)[0]


def _is_itself(table: Table, sheet: Table) -> bool:
    left, right = table.source, sheet.source
    is_same_sheet = (left.origin, left.sheet) == (right.origin, right.sheet)
    return is_same_sheet and (left.rows[0], left.columns) == (right.rows[0], right.columns)


def _addable(sheet: Table) -> list[int]:
    first = len(PLACE_NAMES) if sheet.source.plates else 0
    return [p for p in range(first, sheet.width) if not sheet.columns[p].is_hidden]


def _check(table: Table, sheet: Table, pairs: Sequence[KeyPair], match: Match) -> None:
    left, right = zip(*pairs, strict=True)
    title = _sheet_title(sheet)
    if (match.rows == NO_MATCH).all():
        in_table = _labels(table, left, np.arange(table.height), 2)
        in_sheet = _labels(sheet, right, np.arange(sheet.height), 2)
        raise Refusal(_NO_MATCH.with_values(sheet=title, mine=in_table, theirs=in_sheet), "on")
    if len(duplicates := match.repeated):
        rows = truncated_list(sheet.cells.index[duplicates[: _NAMED + 1]].tolist())
        raise Refusal(
            _TWICE.with_values(sheet=title, key=_labels(sheet, right, duplicates[:1]), rows=rows)
        )


def _notices(
    table: Table, title: Message, pairs: Sequence[KeyPair], match: Match
) -> Iterator[Message]:
    if match.by_word:
        both = [
            note("{name} as {key}", name=excerpt(name), key=excerpt(key)).private()
            for name, key in match.by_word[:2]
        ]
        yield _BY_WORD.with_values(
            sheet=title, count=len(match.by_word), pairs=truncated_list(both, 1)
        )
    if len(unmatched := np.flatnonzero(match.rows == NO_MATCH)):
        keys = _labels(table, [pair.left for pair in pairs], unmatched)
        yield _UNMATCHED.with_values(sheet=title, count=len(unmatched), keys=keys)


def _labels(
    table: Table, key: Sequence[int], rows: Indices, most: int = _NAMED
) -> Message | Joined:
    """Quote the first different keys of these rows."""
    rows = rows[:1000]
    texts = (text_of(table.columns[p].cells, rows=rows).fill_null("").to_pylist() for p in key)
    labels = [*dict.fromkeys(map(" ".join, zip(*texts, strict=True)))][: most + 1]
    return truncated_list([excerpt(label, _LONG_NAME).private() for label in labels], most)


def _key_names(table: Table, sheet: Table, pairs: Sequence[KeyPair]) -> Joined:
    wording = note("{mine} = {theirs}")
    return listed(
        wording.with_values(mine=excerpt(table.names[a]), theirs=excerpt(sheet.names[b]))
        for a, b in pairs
    )


def _aligned(column: Column, rows: Indices, table: Table) -> Column:
    """Give a sheet's column in the table's rows. Its formats stay behind, as they go by row."""
    column, is_matched = _with_mark(column, table.source.decimal), rows != NO_MATCH
    cells = column.cells.iloc[rows].set_axis(table.cells.index)
    return replace(
        column,
        cells=cells.where(is_matched, None),
        values=np.where(is_matched, column.values[rows], np.nan),
        unparsed=column.unparsed[rows] & is_matched,
        user_missing=None
        if column.user_missing is None
        else column.user_missing[rows] & is_matched,
        formatting=None,
        is_index=False,
        is_attached=True,
    )


def _with_mark(column: Column, decimal: DecimalMark) -> Column:
    """Write plain numbers with the table's decimal mark, so that an export has only one."""
    if column.decimal == decimal or column.read_as or column.in_percent or not column.is_numeric:
        return column
    if not is_text(column.cells):
        return replace(column, decimal=decimal)
    texts = text_of(column.cells)
    has_mark = pc.and_(pc.match_substring_regex(texts, "[.,]"), ~np.isnan(column.values))
    texts = pc.if_else(has_mark, write_numbers(column.values, decimal), texts)
    cells = series_of(texts, column.cells.index)
    return replace(column, cells=cells, decimal=decimal)
