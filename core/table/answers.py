"""Answers in words, such as Never and Often, as their places on a list."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.base.arrays import Floats
from core.base.cache import shared_by
from core.table.cells import text_of
from core.table.column import Column
from core.table.names import folded, folded_cells


def numbered(column: Column, words: tuple[str, ...]) -> Column:
    """Make the words 1, 2, 3 and so on. A listed word such as None is no missing mark."""

    def made() -> Column:
        places = _places(column, words)
        values = np.where(np.isnan(places), column.values, places)
        return replace(column, values=values, stray=column.stray & np.isnan(places))

    return shared_by((numbered, column, words), made) if words else column


def holds_answers(column: Column, words: Sequence[str]) -> bool:
    """Whether most of its answers are on the list, and not only those that mean a blank too."""
    if not column.stray.any():
        return False
    is_listed = ~np.isnan(_places(column, words))
    is_answer = is_listed | column.stray | ~np.isnan(column.values)
    return bool((is_listed & column.stray).any() and 2 * is_listed.sum() > is_answer.sum())


def _places(column: Column, words: Sequence[str]) -> Floats:
    listed = pa.array(map(folded, words), pa.string())
    places = pc.index_in(folded_cells(text_of(column.cells)), listed)
    return np.asarray(places.cast(pa.float64()).to_numpy(zero_copy_only=False) + 1)
