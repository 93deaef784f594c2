"""A Parquet file as a grid, with each column's type kept."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from core.base import limits
from core.base.messages import Refusal, error, phrase
from core.base.progress import Progress
from core.reading.grid import Grid
from core.table.cells import frame_of
from core.table.source import PandasNotes

_UNNAMED_INDEX = "__index_level_0__"
_RANGE_ENTRY = {"pandas_type": "int64", "numpy_type": "int64", "metadata": None}


def is_parquet(opening: bytes) -> bool:
    # A CSV header may start with these letters too, but no control byte follows them there.
    return (
        opening.startswith((b"PAR1", b"PARE")) and not opening[4:6].decode("latin-1").isprintable()
    )


def read_parquet(path: Path, progress: Progress) -> Grid:
    pa.array(
        pd.PeriodIndex([], freq="M").array
    )  # has pandas tell Arrow of its months and intervals
    try:
        with pq.ParquetFile(path) as file:
            # The footer has a count of rows too, which some writers leave at 0.
            groups = [file.metadata.row_group(place) for place in range(file.num_row_groups)]
            height = sum(group.num_rows for group in groups)
            limits.check_shape(path.name, height, file.metadata.num_columns)
            size = sum(group.total_byte_size for group in groups)
            limits.check_bytes(path.name, size, limits.MAX_FILE_BYTES)
            batches, done = [], 0
            for batch in file.iter_batches():
                batches.append(batch)
                progress((done := done + len(batch)) / max(height, done, 1))
            table = pa.Table.from_batches(batches, file.schema_arrow)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError, OSError) as failure:
        wording = phrase(
            "{file} is a damaged or encrypted Parquet file. Save or download it again."
        )
        raise Refusal(error(wording, file=path.name)) from failure
    if not table.num_rows or not table.num_columns:
        raise Refusal(error("{file} is empty: it has no rows.", file=path.name))
    table, notes = _with_index(table)
    columns = [  # Arrow cannot pick rows from a view
        cells.cast(pa.string()) if pa.types.is_string_view(cells.type) else cells
        for cells in table.columns
    ]
    names = tuple(table.column_names)
    return Grid(path, frame_of(columns), names=names, pandas=notes, suffix=".parquet")


def _with_index(table: pa.Table) -> tuple[pa.Table, PandasNotes | None]:
    """Find pandas' index. One of evenly rising numbers, such as years, is stored as a range."""
    try:
        notes, index = table.schema.pandas_metadata, []
        described = {entry["field_name"]: entry for entry in notes["columns"]}
        for entry in notes["index_columns"]:
            if isinstance(entry, str):
                index.append(entry)
                continue
            labels, name = range(entry["start"], entry["stop"], entry["step"]), entry["name"]
            if len(labels) == len(table) and (name or labels != range(len(table))):
                index.append(_UNNAMED_INDEX if name in (None, *described) else str(name))
                described[index[-1]] = _RANGE_ENTRY | {"name": name, "field_name": index[-1]}
                table = table.append_column(index[-1], pa.array(labels, pa.int64()))
    except (KeyError, TypeError, ValueError):  # the file is not from pandas
        return table, None
    return table, PandasNotes(index, described)
