"""Telling whether a file still holds the same table."""

import hashlib
from collections.abc import Callable
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa

from core.base.progress import stop_if_cancelled
from core.table.cells import arrow_of, text_of
from core.table.source import Source
from core.table.table import Table

_FINGERPRINTS = WeakKeyDictionary[Source, str]()  # a correction keeps the source, and the cells


def fingerprint(table: Table) -> str:
    """Sum up the names, rows and cells as they were read.

    A file's date would not do: saving it unchanged, or changing another sheet, moves no row.
    """
    if table.source not in _FINGERPRINTS:
        own = slice(table.own_width)
        parts = [own, slice(table.own_width, None)] if table.source.attached else [own]
        _FINGERPRINTS[table.source] = "+".join(_digest(table, columns) for columns in parts)
    return _FINGERPRINTS[table.source]


def own_part(whole: str) -> str:
    """Give the fingerprint that a table would have without its attached sheet."""
    return whole.partition("+")[0]


def _digest(table: Table, columns: slice) -> str:
    digest = hashlib.sha256(repr(table.written_names[columns]).encode())
    digest.update(np.ascontiguousarray(table.cells.index, np.int64).data)
    for cells in table.cells.columns(columns):
        stop_if_cancelled()
        # Far quicker than spelling the numbers. A sheet's may be held as objects too.
        if cells.dtype == "double[pyarrow]" and table.source.sheet is None:
            digest.update(arrow_of(cells).to_numpy(zero_copy_only=False).data)
        else:
            _add_texts(digest.update, text_of(cells))
    return digest.hexdigest()


def _add_texts(add: Callable[[memoryview], None], texts: pa.Array) -> None:
    """Take the lengths and the letters from Arrow's buffers, of which a slice uses only a part."""
    texts = texts.fill_null("")
    _, offsets, letters = texts.buffers()
    ends = np.frombuffer(offsets, np.int32, len(texts) + 1, 4 * texts.offset)
    add(np.diff(ends).data)
    add(memoryview(letters or b"")[ends[0] : ends[-1]])
