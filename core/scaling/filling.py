"""Filling a column's blanks, and its values below detection."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from core.base.arrays import Flags, Floats
from core.methods.linear import moments
from core.methods.samples import Samples
from core.numbers.parse import read_either_way, read_numbers
from core.scaling.rows import RowSets
from core.scaling.stages import Fill
from core.table.cells import text_of
from core.table.column import Column

_SHARES = {"fifth": 5, "half": 2}


class Filled(NamedTuple):
    original: Column  # in which the filled cells are plain blanks
    values: Floats
    rows: Flags


def learn_fill(fill: Fill, values: Floats, rows: RowSets) -> Floats:
    """Give each group's number, or NaN for one that has nothing to learn it from."""
    if fill.how == "number":
        return np.full(len(rows.groups) if rows.groups else 1, fill.number)
    if fill.is_for_undetected:
        positive = rows.samples(np.where(values > 0, values, np.nan), rows.open_rows)
        return positive.lowest / _SHARES[fill.how]
    samples = rows.samples(values, rows.open_rows)
    return samples.percentile(50) if fill.how == "median" else group_means(samples)


def group_means(samples: Samples) -> Floats:
    means, has_values = np.full(len(samples), np.nan), samples.counts > 0
    if has_values.any():
        means[has_values] = moments(Samples(samples.values, samples.counts[has_values])).mean
    return means


def filled(column: Column, fill: Fill, numbers: Floats, rows: RowSets, labels: int) -> Filled:
    """Fill all but the first `labels` rows, which hold class labels."""
    wanted = np.isnan(column.values) & ~column.stray
    fills = rows.for_each_row(numbers, len(wanted))
    if fill.is_for_undetected:
        wanted |= (column.values == 0) | column.undetected
        if column.undetected.any():
            fills = fills.copy()
            fills[column.undetected] = np.minimum(fills[column.undetected], _limits(column))
    wanted &= ~np.isnan(fills)
    wanted[:labels] = False
    if rows.kept is not None:
        wanted &= rows.kept
    if not wanted.any():
        return Filled(column, column.values, wanted)
    coded = None if column.coded is None else column.coded & ~wanted
    original = replace(column, stray=column.stray & ~wanted, coded=coded)
    return Filled(original, np.where(wanted, fills, column.values), wanted)


def _limits(column: Column) -> Floats:
    """Give the limit that each cell like `<0.05` states, and infinity for one like `<LOD`."""
    cells = pc.utf8_ltrim(text_of(column.cells).filter(column.undetected), "<=≤ ")
    limits = read_numbers(cells, column.decimal)
    return np.nan_to_num(np.where(np.isnan(limits), read_either_way(cells), limits), nan=np.inf)
