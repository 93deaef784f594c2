"""A table as Parquet. Unscaled columns keep their types."""

import json
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from core.base.progress import Progress
from core.scaling.result import Output
from core.table.names import shown_names, told_apart
from core.table.source import PandasNotes
from core.writing.typed import typed_cells


def write_parquet(
    output: Output, file: BinaryIO, notes: PandasNotes | None, progress: Progress
) -> None:
    arrays: list[pa.Array] = []
    for column in output.columns:
        progress(0.5 * len(arrays) / len(output.columns))
        arrays.append(typed_cells(column, "Parquet"))
    # Parquet finds its columns by name, so each needs one of its own.
    written = [column.name for column in output.columns]
    names = [name or shown for name, shown in zip(written, shown_names(written), strict=True)]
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
