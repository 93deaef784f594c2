"""A table as Parquet. Unscaled columns keep their types."""

import json
from typing import BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from core.base.arrays import ALL, flags
from core.base.messages import Refusal, error, excerpt
from core.base.pieces import are_whole
from core.base.progress import Progress
from core.numbers.format import write_numbers
from core.scaling.result import Output, OutputColumn
from core.table.cells import arrow_of, is_text, text_of
from core.table.names import shown_names, told_apart
from core.table.source import PandasNotes


def write_parquet(
    output: Output, file: BinaryIO, notes: PandasNotes | None, progress: Progress
) -> None:
    arrays: list[pa.Array] = []
    for column in output.columns:
        progress(0.5 * len(arrays) / len(output.columns))
        arrays.append(_scaled(column) if column.results else _unscaled(column))
    # Parquet finds its columns by name, so each needs one of its own.
    written = [column.name for column in output.columns]
    names = [own or shown for own, shown in zip(written, shown_names(written), strict=True)]
    table = pa.table(arrays, told_apart(names), metadata=notes and _for_pandas(output, notes))
    with pq.ParquetWriter(file, table.schema) as writer:
        for rows in output.slices(lambda share: progress(0.5 + share / 2), 4_000_000):
            writer.write_table(table[rows])


def _for_pandas(output: Output, notes: PandasNotes) -> dict[str, str]:
    """Keep what pandas knew of the columns that are unchanged, its index among them."""
    kept = {
        column.name: notes.columns[column.name]
        for column in output.columns
        if column.results is None and column.typed_name in notes.columns
    }
    index = [name for name in notes.index if name in kept]
    return {"pandas": json.dumps({"index_columns": index, "columns": list(kept.values())})}


def _scaled(output: OutputColumn) -> pa.Array:
    column = output.column
    if column.stray.any():
        message = error(
            "Parquet cannot keep text among numbers, and {column} has some: {cells}. Declare it "
            "as a missing value, or export to text or Excel.",
            column=excerpt(output.name),
            cells=column.listing(column.stray),
        )
        raise Refusal(message, "missing")
    return pa.array(output.scaled(ALL), from_pandas=True)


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
    if not column.count or not flags(pc.equal(text, as_numbers)).all():
        return text
    numbers = pa.array(column.values, from_pandas=True)
    whole = are_whole(column.values) and np.nanmax(abs(column.values)) < 2**53
    return numbers.cast(pa.int64()) if whole else numbers
