"""From a file, or pasted cells, to a table."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from core.base.arrays import Rows, to_mask
from core.base.messages import Message, Refusal, error, excerpt, note, warning
from core.base.progress import Progress, no_progress, stage
from core.numbers.marks import DecimalMark
from core.reading.attaching import attached, sheet_options_for
from core.reading.columns import with_rows_of_words
from core.reading.decimal_marks import AmbiguousMark
from core.reading.grid import Grid, NotInParts
from core.reading.hidden import sheet_notices
from core.reading.label_rows import find_label_rows, label_row_notices, without_label_rows
from core.reading.layout.find import Layout, find_layout
from core.reading.layout.left_out import row_notice
from core.reading.layout.side_by_side import side_by_side_rows
from core.reading.layout.subtotals import inner_totals
from core.reading.layout.totals import ends_in_statistics, summary_rows
from core.reading.layout.width import Width
from core.reading.non_numeric import non_numeric_notices
from core.reading.numbers import read_columns, with_class_rows
from core.reading.opening import read_grid, refusing_read_errors
from core.reading.pasted.paste import pasted_columns, with_shares
from core.reading.plates.listing import as_wells, no_plates
from core.reading.transposing import feature_table_notices, transposed_grid
from core.table.answers import FIRST_ROWS, answers_in
from core.table.cell_store import Cells
from core.table.cells import text_of
from core.table.columns import Columns
from core.table.names import folded, with_default_names
from core.table.origin import Origin, Paste
from core.table.read_options import ONE_COLUMN, Attachment, ReadOptions
from core.table.source import Source
from core.table.table import Table
from core.table.usual_answers import usual_scale
from core.table.wells import well_column

_ROWS_JUDGED, _COLUMNS_JUDGED = 200, 250
_DIGIT = re.compile(r"\d")  # in lines that were not cut into cells, or numbers that were misread
_ONE_COLUMN_OF_COMMAS = note(
    "Every line reads as one number with a decimal comma. If these are two columns, choose the "
    "comma as the separator."
)
_CLASS_ROW = note(
    "Row {first} gives each column's class, and is not scaled: {text}. The samples seem to be in "
    "the columns. To scale each measurement across the samples, swap rows and columns."
).with_option("transpose")
_LAST_TOTALS = note(
    (
        "Row {first} holds totals and is left out: {text}.",
        "Rows {first} to {last} hold totals or averages and are left out, from {text}.",
    )
)
_MAYBE_NOTE = warning(
    "The last row, {first}, is read as data, but may be a note: {text}. If it is, say which row is "
    "the last."
).with_option("last_row")


def read_table(
    origin: Origin,
    options: ReadOptions | None = None,
    progress: Progress = no_progress,
    *,
    needs_numbers: bool = True,
) -> Table:
    """Read the table in a file, or refuse with the reason."""
    options = options or ReadOptions()
    grid = read_grid(origin, options, stage(progress, 0, 0.5))
    return table_in(grid, options, stage(progress, 0.5, 1), needs_numbers=needs_numbers)


def table_in(
    grid: Grid,
    options: ReadOptions,
    progress: Progress = no_progress,
    *,
    needs_numbers: bool = True,
    layout: Layout | None = None,
) -> Table:
    """Read the table in a grid. Its layout is found, unless that of a part is given."""
    with refusing_read_errors(grid.origin):
        whole, grid = grid, grid.within(options.area) if options.area else grid
        grid = grid if layout else as_wells(grid, options)
        table = _table_in(grid, options, progress, layout)
        if options.asks_for_plates and well_column(table) is None:
            raise no_plates(grid)
        if options.transpose:
            table = _transposed_table(grid, table)
        elif offer := label_row_notices(table, grid) or (
            feature_table_notices(table) if needs_numbers else []
        ):
            table = replace(table, notices=(*table.notices, *offer))
        if isinstance(grid.origin, Paste) and not grid.plates:
            pasted = pasted_columns(whole, table.source.decimal)
            table = replace(table, source=replace(table.source, pasted=pasted))
    if needs_numbers and not table.columns.with_missing_codes(options.missing).is_numeric.any():
        if grid.is_part:
            raise NotInParts
        if not _could_be_a_form(table):
            raise _no_numbers(grid, table)
    if attachment := options.attached:
        return attached(table, read_attachment(attachment, table), attachment)
    return table


def read_attachment(
    attachment: Attachment, table: Table, progress: Progress = no_progress
) -> Table:
    """Read the sheet that is to be attached to a table."""
    origin = attachment.origin or table.source.origin
    is_tabbed = isinstance(origin, Paste) and "\t" in origin.text
    # A sample may well be called Total.
    options = ReadOptions(attachment.sheet, delimiter="\t" if is_tabbed else None, keep_totals=True)
    try:
        grid = read_grid(origin, options, progress)
        try:
            sheet = table_in(grid, options, needs_numbers=False)
        except AmbiguousMark:
            options = replace(options, decimal=table.source.decimal)
            sheet = table_in(grid, options, needs_numbers=False)
        better = sheet_options_for(table, sheet)
        return sheet if better == options else table_in(grid, better, needs_numbers=False)
    except Refusal as refusal:  # the options that it names would change the table's reading
        raise Refusal(replace(refusal.message, option=None)) from refusal


def _could_be_a_form(table: Table) -> bool:
    """Whether its words repeat, or are on a usual scale, as answers and labels do."""
    columns = (c for c in table.columns[:_COLUMNS_JUDGED] if not c.count)
    found = [answers_in(column, FIRST_ROWS) for column in columns]
    if any(map(usual_scale, found)):
        return True
    words = Counter[str]()
    for answers in found:
        words.update({folded(word): n for word, n in answers.items() if not _DIGIT.search(word)})
    return len(words) > 1 and words.total() > len(words)


def _no_numbers(grid: Grid, table: Table) -> Refusal:
    """Name the column that comes nearest to numbers, unless the rows were not cut into cells."""

    def digits(position: int) -> int:
        cells = text_of(table.columns[position].cells, rows=slice(_ROWS_JUDGED))
        return int(to_mask(pc.match_substring_regex(cells, r"^\W*\d")).sum())

    nearest = max(reversed(range(min(table.width, _COLUMNS_JUDGED))), key=digits)
    column = table.columns[nearest]
    if table.width > 1 and digits(nearest) and column.unparsed.any():
        message = error(
            "{file} has no column of numbers. {column} comes nearest, but holds text such as "
            "{cells}. Correct those cells, or say which words stand for missing values.",
            file=grid.origin.name,
            column=excerpt(table.names[nearest]),
            cells=column.listing(column.unparsed),
        )
        return Refusal(message, "missing")
    message = error(
        "{file} has no column of numbers, so there is nothing to scale. If it should have, "
        "check how it is read: its separator, its sheet, or words that stand for missing "
        "values.",
        file=grid.origin.name,
    )
    return Refusal(message, "sheet" if grid.sheets else "delimiter" if grid.dialect else None)


def _table_in(
    grid: Grid, options: ReadOptions, progress: Progress = no_progress, layout: Layout | None = None
) -> Table:
    if grid.names is not None:
        layout = Layout((), np.arange(len(grid.cells)), Width(len(grid.names)))
    layout = layout or find_layout(grid, options)
    cells, header = _cells(grid, layout), _header(grid, layout)
    names = [""] * cells.width if header is None else _as_text(header)
    progress(0.1)

    labels = layout.class_rows
    data = cells.take(slice(labels, None))
    columns, marks, remarks = read_columns(
        grid, data, names, options.decimal, stage(progress, 0.2, 1)
    )
    if grid.dialect and isinstance(grid.origin, Paste):
        columns = with_shares(columns, grid.origin)
    notices = [*grid.notices, *layout.notices, *remarks]
    if labels:
        columns = Columns.of(map(with_class_rows, columns, cells))
        notices.append(row_notice(_CLASS_ROW, cells, np.arange(labels)))
    declared = columns.with_missing_codes(options.missing)
    if grid.names is None and not options.keep_totals:
        rows, on_totals = _without_totals(grid, cells, declared, names, options)
        notices += on_totals
        if rows is not None:
            cells, columns = cells.take(rows), columns.take(rows)
    if not options.transpose or grid.names is not None:
        notices += non_numeric_notices(declared, with_default_names(names), marks.lists)
    is_unnamed_list = header is None and grid.dialect and grid.dialect.delimiter == ONE_COLUMN
    if is_unnamed_list and options.delimiter is None and marks.table == ",":
        notices.append(_ONE_COLUMN_OF_COMMAS)
    if grid.names is None and not grid.plates:
        columns = with_rows_of_words(columns, doubts_header=options.header_row is not None)
    source = _source(grid, options, layout, cells, marks.table)
    table = Table(cells, columns, header, tuple(names), source)
    return replace(table, notices=(*notices, *sheet_notices(table)))


def _transposed_table(grid: Grid, table: Table) -> Table:
    """Read the table again with its samples as rows."""
    options, label_rows = table.source.options, dict[int, int]()
    if not options.turns_all and (found := find_label_rows(table, grid)):
        names_row, label_rows = found
        if table.source.header_rows != (names_row,):
            table = _table_in(grid, replace(options, header_row=names_row, header_height=1))
            table = replace(table, source=replace(table.source, options=options))
    swapped, transposed = transposed_grid(table, grid, label_rows)
    mark = table.source.decimal  # which a describing column may have settled
    agree = table.columns.is_numeric & table.columns.where(lambda column: column.decimal == mark)
    is_settled = not options.turns_all and agree[list(transposed.samples)].all()
    result = _table_in(swapped, replace(options, decimal=mark) if is_settled else options)
    source = replace(
        table.source,
        decimal=result.source.decimal,
        class_rows=0,
        formatting=None,
        pandas=None,
        transposed=transposed,
    )
    kept = (n for n in without_label_rows(table.notices, label_rows) if n.option != "transpose")
    return replace(result, source=source, notices=tuple(dict.fromkeys((*kept, *result.notices))))


def _without_totals(
    grid: Grid,
    cells: Cells,
    columns: Columns,
    names: Sequence[str],
    options: ReadOptions,
) -> tuple[Rows | None, list[Message]]:
    """Give the rows to keep, or None for all. A row that the user named as an end is kept."""
    protected, on_beside = side_by_side_rows(columns, names)
    cells, end, notices = cells.columns(slice(_COLUMNS_JUDGED)), len(cells), []  # for their labels
    is_last = options.last_row is None and not grid.has_more
    count = summary_rows(cells, columns) if is_last else 0
    if count and not protected[-count:].any():
        end -= count
        notices.append(row_notice(_LAST_TOTALS, cells, np.arange(end, len(cells))))
        columns = columns.take(slice(end))
    protected |= cells.index.isin(list(filter(None, (options.first_row, options.last_row))))
    totals, on_inner = inner_totals(cells.take(slice(end)), columns, protected[:end])
    # A sum or a mean may reach across the parts.
    if grid.is_part and (
        on_inner or on_beside or (not grid.has_more and ends_in_statistics(cells))
    ):
        raise NotInParts
    rows = np.flatnonzero(~totals) if totals.any() else slice(end) if notices else None
    if is_last and not totals[-1] and _has_lone_colon(cells[0].iloc[:end]):
        notices.append(row_notice(_MAYBE_NOTE, cells, np.array([end - 1])))
    return rows, on_beside + on_inner + notices


def _has_lone_colon(labels: pd.Series) -> bool:
    """Whether the last label is like `Count:`, and the first is not."""
    first, last = text_of(labels, rows=np.array([0, len(labels) - 1])).fill_null("").to_pylist()
    return bool(last.endswith(":") and not first.endswith(":"))


def _cells(grid: Grid, layout: Layout) -> Cells:
    cells, width = grid.cells.columns(slice(layout.width.columns)), layout.width
    if width.remarks is not None:
        cells = cells.hstack(Cells.of([width.remarks]))
    cells = cells.take(layout.rows)
    return cells.with_floats_in_arrow() if grid.sheets or grid.formatting else cells


def _header(grid: Grid, layout: Layout) -> pd.Series | None:
    if grid.names is not None:
        return pd.Series(grid.names, dtype=object)
    if not layout.header:
        return None
    written = layout.names or grid.cells.take(np.array(layout.header[:1])).objects()[0].tolist()
    names = [*[None] * layout.width.header_shift, *written][: layout.width.columns]
    return pd.Series(names if layout.width.remarks is None else [*names, "Remark"], dtype=object)


def _as_text(header: pd.Series) -> list[str]:
    if pd.api.types.infer_dtype(header, skipna=False) == "string":
        return header.tolist()  # the very same texts, where copies would take megabytes
    return list(text_of(header).fill_null("").to_pylist())


def _source(
    grid: Grid, options: ReadOptions, layout: Layout, cells: Cells, decimal: DecimalMark
) -> Source:
    rows, columns = grid.cells.index, range(grid.first_column, grid.first_column + cells.shape[1])
    width = layout.width
    dialect = grid.dialect and replace(
        grid.dialect,
        trailing_delimiters=width.trailing,
        trailing_in_header=width.trailing_in_header,
    )
    return Source(
        grid.origin,
        options,
        header_rows=tuple(int(rows[position]) for position in layout.header),
        rows=grid.plates.rows if grid.plates else cells.index,
        columns=grid.plates.columns if grid.plates else columns,
        decimal=decimal,
        dialect=dialect,
        sheet=grid.sheet,
        sheet_count=len(grid.sheets),
        accented_word=grid.accented_word,
        pandas=grid.pandas,
        tables=[range(rows[span.top], rows[span.bottom] + 1) for span in layout.tables],
        class_rows=layout.class_rows,
        formatting=grid.formatting,
        suffix=grid.suffix,
        is_part=grid.is_part,
        codebook=grid.codebook,
        plates=grid.plates,
        has_more=grid.has_more,
    )
