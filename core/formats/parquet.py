"""Parquet files, in and out. Unscaled columns keep their types."""

import json
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from core.arrays import ALL, flags
from core.cells import arrow_of, frame_of, is_text, text_of
from core.formats import limits
from core.formats.grid import Grid
from core.messages import Refusal, error, excerpt, phrase
from core.names import shown_names, told_apart
from core.numbers import write_numbers
from core.output import Output, OutputColumn
from core.pieces import are_whole
from core.progress import Progress
from core.source import PandasNotes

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
    return Grid(path, frame_of(columns), names=tuple(table.column_names), pandas=notes)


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


def write_parquet(
    output: Output, file: BinaryIO, notes: PandasNotes | None, progress: Progress
) -> None:
    arrays: list[pa.Array] = []
    for column in output.columns:
        progress(0.5 * len(arrays) / len(output.columns))
        arrays.append(_scaled(column) if column.recipe else _unscaled(column))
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
        if column.recipe is None and column.typed_name in notes.columns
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
