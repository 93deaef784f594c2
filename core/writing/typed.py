"""One type for each column, for the formats that cannot mix numbers and text."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.base.arrays import ALL, from_floats, to_mask
from core.base.messages import Refusal, error, excerpt
from core.base.pieces import are_whole, column_blocks
from core.base.progress import stop_if_cancelled
from core.numbers.format import write_numbers
from core.pipeline.output_column import OutputColumn
from core.pipeline.output_columns import OutputColumns
from core.table.cells import arrow_of, is_text, text_of


def typed_columns(columns: OutputColumns, format_name: str) -> list[pa.Array]:
    for place in columns.with_strays(lambda words: np.ones(len(words), bool), columns.is_scaled):
        check_one_type(columns[place], format_name)
    arrays, scaled = dict[int, pa.Array](), np.flatnonzero(columns.is_scaled)
    for some in column_blocks(scaled.tolist(), len(columns[0].column.values)):
        lines = columns[np.array(some)].scaled(ALL)
        cells, height = from_floats(lines.ravel()), lines.shape[1]
        arrays |= {place: cells.slice(line * height, height) for line, place in enumerate(some)}
    for place in np.flatnonzero(~columns.is_scaled).tolist():
        stop_if_cancelled()
        arrays[place] = _unscaled(columns[place])
    return [arrays[place] for place in range(len(columns))]


def typed_cells(output: OutputColumn, format_name: str) -> pa.Array:
    check_one_type(output, format_name)
    return from_floats(output.scaled(ALL)) if output.results else _unscaled(output)


def check_one_type(output: OutputColumn, format_name: str) -> None:
    column = output.column
    if output.results and column.unparsed.any():
        message = error(
            "{format} cannot keep text among numbers, and {column} has some: {cells}. Declare it "
            "as a missing value, or export to text or Excel.",
            format=format_name,
            column=excerpt(output.name),
            cells=column.listing(column.unparsed),
        )
        raise Refusal(message, "missing")


def _unscaled(output: OutputColumn) -> pa.Array:
    """Give a column its own type, or text where no one type keeps every cell as it is."""
    column = output.column
    if not isinstance(column.cells.dtype, pd.ArrowDtype):
        kinds = {type(cell) for cell in column.cells} - {type(None)}
        if len(kinds) == 1 or kinds == {int, float}:
            return pa.array(column.cells.tolist())
        return text_of(column.cells)
    if not is_text(column.cells) or output.typed_source:
        return arrow_of(column.cells)
    text = text_of(column.cells).fill_null("")
    as_numbers = write_numbers(column.values, column.decimal).fill_null("")
    is_blank = np.isnan(column.values) & ~column.unparsed  # a mark such as NA too
    if not column.count or not (to_mask(pc.equal(text, as_numbers)) | is_blank).all():
        return text
    numbers = from_floats(column.values)
    whole = are_whole(column.values) and np.nanmax(abs(column.values)) < 2**53
    return numbers.cast(pa.int64()) if whole else numbers
