"""A table as Parquet. Unscaled columns keep their types."""

import json
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from core.base.progress import Progress
from core.scaling.result import Output
from core.table.names import shown_names, told_apart
from core.table.table import Table
from core.writing.typed import typed_cells


def write_parquet(output: Output, file: BinaryIO, source: Table, progress: Progress) -> None:
    arrays: list[pa.Array] = []
    for column in output.columns:
        progress(0.5 * len(arrays) / len(output.columns))
        arrays.append(typed_cells(column, "Parquet"))
    # Parquet finds its columns by name, so each needs one of its own.
    written = [column.name for column in output.columns]
    names = [name or shown for name, shown in zip(written, shown_names(written), strict=True)]
    table = pa.table(arrays, told_apart(names), metadata=_for_pandas(output, source))
    with pq.ParquetWriter(file, table.schema) as writer:
        for rows in output.slices(lambda share: progress(0.5 + share / 2), 4_000_000):
            writer.write_table(table[rows])


def _for_pandas(output: Output, source: Table) -> dict[str, str] | None:
    """Keep what pandas knew of the columns that are unchanged, its index among them."""
    if (notes := source.source.pandas) is None:
        return None
    retyped = {
        source.written_names[position]
        for position in {correction.position for correction in source.corrections}
        if source.columns[position].cells.dtype != source.cells[position].dtype
    }
    known = notes.columns.keys() - retyped
    kept = {
        column.name: notes.columns[column.name]
        for column in output.columns
        if column.results is None and column.typed_name in known
    }
    index = [name for name in notes.index if name in kept]
    return {"pandas": json.dumps({"index_columns": index, "columns": list(kept.values())})}
