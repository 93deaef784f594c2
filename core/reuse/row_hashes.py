"""Finding rows again by their cells, after other rows or columns have come or gone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.base.arrays import Indices
from core.base.progress import stop_if_cancelled
from core.table.cells import text_of
from core.table.column import Column
from core.table.table import Table

Hashes = NDArray[np.uint64]
LOST = -1
# With many rows or columns, neighbouring columns share a hash. All of them must then remain.
_MOST_HASHES, _MOST_IN_A_ROW = 500_000, 64
_SAMPLED = 16
_MIXER = np.uint64(1_000_003)


@dataclass(frozen=True, eq=False)
class RowHashes:
    """Some rows of a table. It holds none of their cells, which may be someone's data."""

    places: Indices
    hashes: Hashes  # a row for each run of columns, with an entry for each of the places
    twins: Indices  # how many rows of the table are just like each, itself included
    earlier_twins: Indices

    @classmethod
    def of(cls, columns: Sequence[Column], places: Indices) -> Self:
        count = min(len(columns), _MOST_IN_A_ROW, max(_MOST_HASHES // len(places), 1))
        runs = [[columns[p] for p in run] for run in _runs(len(columns), count)]
        hashes = np.array([_hashed(run, places) for run in runs])
        rows, starts, twins = _matches(runs, hashes)
        order = np.argsort(rows)
        return cls(
            places, hashes, twins, order[np.searchsorted(rows, places, sorter=order)] - starts
        )

    def places_in(self, columns: Mapping[int, Column], width: int) -> Indices:
        """Give each row's place in another table, which has these of the `width` old columns."""
        runs = _runs(width, len(self.hashes))
        kept = [place for place, run in enumerate(runs) if columns.keys() >= set(run)]
        found = np.full(len(self.places), LOST)
        if 2 * len(kept) > len(runs):
            rows, starts, twins = _matches(
                [[columns[p] for p in runs[place]] for place in kept], self.hashes[kept]
            )
            # With fewer twins, this may be the one that is gone. Fewer columns make false twins.
            is_found = twins >= self.twins if len(kept) == len(runs) else twins == self.twins
            found[is_found] = rows[(starts + self.earlier_twins)[is_found]]
        return found


def sample_of(table: Table) -> tuple[int, ...]:
    """Give the hashes of a few rows, by which the table is known after it has changed a little."""
    rows = np.unique(np.linspace(0, table.height - 1, _SAMPLED).astype(np.intp))
    columns = (table.uncorrected or table.columns)[: min(table.own_width, _MOST_IN_A_ROW)]
    return tuple(_hashed(columns, rows).tolist())


def has_most_of(table: Table, sample: Sequence[int]) -> bool:
    """Rows that repeat do not count, as any table of short answers would have them."""
    hashes = pd.Series(_hashed(table.columns[:_MOST_IN_A_ROW], np.arange(table.height)))
    found = hashes[hashes.isin(np.array(sample, np.uint64))].drop_duplicates(keep=False)
    return 2 * len(found) > len(sample)


def _runs(width: int, count: int) -> list[list[int]]:
    return [run.tolist() for run in np.array_split(np.arange(width), count)]


def _matches(runs: Sequence[Sequence[Column]], wanted: Hashes) -> tuple[Indices, Indices, Indices]:
    """Give the rows that match, with twins together, and where and how many each one's are."""
    rows = np.arange(len(runs[0][0].values))
    keys, wanted_keys = np.zeros(len(rows), np.uint64), np.zeros(wanted.shape[1], np.uint64)
    for run, hashes in zip(runs, wanted, strict=True):
        keys, wanted_keys = keys * _MIXER + _hashed(run, rows), wanted_keys * _MIXER + hashes
        is_alike = pd.Index(keys).isin(wanted_keys)
        rows, keys = rows[is_alike], keys[is_alike]
    order = np.argsort(keys, kind="stable")
    starts = np.searchsorted(keys[order], wanted_keys)
    return rows[order], starts, np.searchsorted(keys[order], wanted_keys, "right") - starts


def _hashed(columns: Sequence[Column], rows: Indices) -> Hashes:
    """Numbers count by value, as saving a file anew may spell them another way."""
    total = np.zeros(len(rows), np.uint64)
    for column in columns:
        stop_if_cancelled()
        hashes = pd.util.hash_array(np.nan_to_num(column.values[rows] + 0.0, nan=np.inf))
        if (is_text := column.stray[rows]).any():
            words = text_of(column.cells, rows=rows[is_text]).fill_null("").dictionary_encode()
            spellings = np.array([word.strip() for word in words.dictionary.to_pylist()], object)
            hashes[is_text] = pd.util.hash_array(spellings, categorize=False)[words.indices]
        total = total * _MIXER + hashes
    return total
