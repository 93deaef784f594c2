"""Transposing a table back for export, with the columns that describe its features."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.base.arrays import ALL, Indices
from core.base.messages import Message, excerpt, note, truncated_list
from core.pipeline.output import Output
from core.pipeline.output_column import OutputColumn
from core.pipeline.output_columns import OutputColumns
from core.table.cells import arrow_of, is_text, python_cells, text_of
from core.table.column import Column
from core.table.formatting import SheetFormatting
from core.table.role_guessing import role_of
from core.table.table import Table
from core.table.transposed import Transposed

_ADDED = -1  # a row that the file's table did not have
_LEFT_OUT = note(
    "The columns that describe the features are left out, as the table stays transposed: {columns}."
)
_NO_ROOM_ABOVE = note("That export has no room above its names, so it lacks the rows {rows}.")


def lost_description_notices(table: Table) -> list[Message]:
    """Say what an export loses by not being transposed back."""
    if (transposed := table.source.transposed) is None or len(transposed.describing) < 2:
        return []
    names = [excerpt(transposed.original.names[p]) for p in transposed.describing[1:]]
    return [_LEFT_OUT.with_values(columns=truncated_list(names))]


def formatting_transposed_back(output: Output, table: Table) -> SheetFormatting:
    """Say which rows of the table, once it is transposed back, were hidden in its workbook."""
    first = int(bool(_label_columns(output, table)))  # the names are then a row like the others
    rows = output.columns.special.items()
    return SheetFormatting(
        (), [first + row for row, column in rows if column.column.was_hidden_row]
    )


def transposed_back(
    output: Output, table: Table, *, keeps_text: bool, needs_names: bool
) -> tuple[Output, list[Message]]:
    """Make each row a column, in its old place among those that describe the features.

    Without `keeps_text`, unscaled numbers go out as numbers too. A format that `needs_names` can
    have no rows above them.
    """
    transposed, source = table.source.transposed, table.source
    assert transposed
    first, labels = output.columns[0], _label_columns(output, table)
    has_names = first.position == 0  # if they are dropped, there is no header
    header = output.header and has_names and bool(source.header_rows or source.suffix)
    places, notices = np.setdiff1d(np.arange(has_names, len(output.columns)), labels), []
    if labels and needs_names:
        titles = [excerpt(name) for name in output.columns.names[labels]]
        notices.append(_NO_ROOM_ABOVE.with_values(rows=truncated_list(titles)))
    elif labels:
        places, header = np.concatenate([labels, np.arange(int(header)), places]), False
    lines = output.columns[places]
    names = first.text(ALL).to_pylist() if has_names else [""] * output.height
    positions = first.column.cells.index - source.columns.start - 1
    columns = dict(zip(positions, _samples(lines, names, keeps_text=keeps_text), strict=True))
    columns |= _describing(lines, table, transposed)
    if has_names and first.name != table.written_names[0] and transposed.describing:  # renamed
        columns[transposed.describing[0]] = replace(
            columns[transposed.describing[0]], name=first.name
        )
    ordered = OutputColumns.of(columns[position] for position in sorted(columns))
    return Output(ordered, len(lines), header), notices


def _label_columns(output: Output, table: Table) -> list[int]:
    count = len(table.source.transposed.label_rows) if table.source.transposed else 0
    positions = output.columns.source_positions[: 2 * count + 1]
    return np.flatnonzero((positions > 0) & (positions <= count)).tolist()


def _samples(lines: OutputColumns, names: Sequence[str], *, keeps_text: bool) -> list[OutputColumn]:
    cells, results = lines.cells().transposed(lines.names.tolist()), lines.scaled(ALL)
    blanked, unparsed = lines.blanked(results), lines.unparsed()
    for place in () if keeps_text else np.flatnonzero(~lines.is_scaled).tolist():
        if not lines[place].holds_codes:
            results[place] = lines[place].column.values
    nothing, model = np.full(len(lines), np.nan), lines[0]
    return [
        OutputColumn(
            name,
            Column(
                cells[n + 1],
                nothing,
                unparsed[:, n],
                model.column.decimal,
                user_missing=blanked[:, n],
            ),
            results[:, n].__getitem__,
            typed_source=model.typed_source,
            holds_codes=True,
        )
        for n, name in enumerate(names)
    ]


def _describing(
    lines: OutputColumns, table: Table, transposed: Transposed
) -> dict[int, OutputColumn]:
    """Give each line the cells that its row had. An added or renamed one gets its name."""
    original, start = transposed.original, transposed.first_row_position
    places, names = lines.source_positions, lines.names
    is_own = (places >= start) & (places < start + len(transposed.rows))
    rows = np.full(len(lines), _ADDED)
    rows[is_own] = transposed.rows[places[is_own] - start]
    texts = {position: dict[int, str]() for position in transposed.describing}
    titles = list(transposed.label_rows.values())
    is_renamed = names != np.array(table.written_names, object).take(places, mode="clip")
    for row in np.flatnonzero(~is_own | is_renamed).tolist() if texts else ():
        place = places.item(row)
        if place == 0:
            for position, cells in texts.items():
                cells[row] = original.written_names[position]
        elif 0 < place < start:
            for position, cells in texts.items():
                if text := transposed.label_cells[place - 1][position]:
                    cells[row] = text
            if is_renamed[row]:
                left = [p for p in texts if p <= titles[place - 1]]
                texts[max(left, default=min(texts))][row] = names[row]
        else:
            texts[transposed.describing[0]][row] = names[row]
    columns = {}
    for position, cells in texts.items():
        column = original.columns[position]
        role = role_of(column, original.names[position])
        columns[position] = OutputColumn(
            original.written_names[position],
            _at_rows(column, rows, cells),
            typed_source=table.source.dialect is None,
            holds_codes=role.is_text or role.keeps_text,
        )
    return columns


def _at_rows(column: Column, rows: Indices, texts: Mapping[int, str]) -> Column:
    """Take a column's cells, with blanks in the added rows, and then put some texts in."""
    cells, is_written = column.cells, np.isin(np.arange(len(rows)), list(texts))
    is_own, index = (rows != _ADDED) & ~is_written, pd.RangeIndex(1, len(rows) + 1)
    is_padded = column.formatting and column.formatting.is_padded
    if is_text(cells) or is_padded:
        own = text_of(cells)
        own = (
            pc.coalesce(column.formatting.padded(cells), own)
            if column.formatting and is_padded
            else own
        )
        taken = own.take(pa.array(rows, mask=~is_own))
        taken = pc.replace_with_mask(taken, is_written, pa.array(texts.values(), pa.string()))
        cells = pd.Series(pd.arrays.ArrowExtensionArray(taken), index)
    elif is_own.all():
        cells = cells.iloc[rows].set_axis(index)
    else:
        is_arrow = isinstance(cells.dtype, pd.ArrowDtype)
        objects = np.array(python_cells(arrow_of(cells)) if is_arrow else cells, object)[rows]
        objects[~is_own] = None
        objects[is_written] = list(texts.values())
        cells = pd.Series(objects, index, object)
    values, unparsed = np.where(is_own, column.values[rows], np.nan), column.unparsed[rows] & is_own
    return Column(cells, values, unparsed | is_written, column.decimal, read_as=column.read_as)
