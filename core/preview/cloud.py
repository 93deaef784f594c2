"""What a scatter plot draws: a dot for each row or, for many rows, how dense they lie."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from core.base.arrays import Floats, Indices
from core.base.pieces import are_whole, runs
from core.numbers.parse import read_numbers
from core.table.cells import text_of
from core.table.column import Column

Span = tuple[float, float]
MAX_DOTS = 4000
_LONE_DOTS = 200
_CELLS = 120, 160  # up and across


@dataclass(frozen=True, eq=False)
class Groups:
    labels: Sequence[str | None]  # None stands for all the rarer ones
    members: NDArray[np.int8]  # each row's place in the labels


@dataclass(frozen=True, eq=False)
class Cloud:
    count: int  # rows with both numbers
    spans: tuple[Span, Span]
    rows: Indices  # those drawn as dots: all of few, and of many the ones that stand alone
    xs: Floats
    ys: Floats
    density: Indices | None  # counts by group, up and across, over the spans


def cloud_of(
    xs: Floats,
    ys: Floats,
    frame: Callable[[Span, Span], tuple[Span, Span]],
    groups: Groups | None = None,
    max_dots: int = MAX_DOTS,
) -> Cloud | None:
    """Place every row that has both numbers. `frame` turns their extremes into the axes' spans."""
    rows = np.flatnonzero(~np.isnan(xs) & ~np.isnan(ys))
    if not len(rows):
        return None
    if len(rows) < len(xs):
        xs, ys = xs[rows], ys[rows]
    spans = frame((xs.min(), xs.max()), (ys.min(), ys.max()))
    if len(rows) <= max_dots:
        return Cloud(len(rows), spans, rows, xs, ys, None)

    (up, across), cells = _CELLS, np.empty(len(rows), np.intp)
    for run in runs(len(rows)):
        cells[run] = _cell(ys[run], spans[1], up) * across + _cell(xs[run], spans[0], across)
    layers = cells + groups.members[rows].astype(np.intp) * up * across if groups else cells
    depth = len(groups.labels) if groups else 1
    density = np.bincount(layers, minlength=depth * up * across).reshape(depth, up, across)
    lone = np.flatnonzero(_emptiest(density.sum(axis=0))[cells])
    return Cloud(len(rows), spans, rows[lone], xs[lone], ys[lone], density)


def could_label(column: Column) -> bool:
    """Tell whether a column may name groups: it holds text, or a short run of whole numbers."""
    if not column.is_numeric:
        return bool(column.stray.any())
    least, most = np.inf, -np.inf
    for run in runs(len(column.values)):
        values = column.values[run]
        least, most = np.fmin.reduce(values, initial=least), np.fmax.reduce(values, initial=most)
        if most > least + 50 or not are_whole(values):
            return False
    return True


def groups_of(column: Column, limit: int) -> Groups:
    """Split the rows by label. Beyond `limit` groups, the rarest share the last."""
    coded = pc.utf8_trim_whitespace(text_of(column.cells).fill_null("")).dictionary_encode()
    codes, has_rest = coded.indices.to_numpy(), len(coded.dictionary) > limit
    commonest = np.argsort(-np.bincount(codes), kind="stable")[: limit - has_rest]
    names = coded.dictionary.take(commonest)
    by_size = np.nan_to_num(read_numbers(names, column.decimal), nan=np.inf).tolist()
    ranked = sorted(zip(by_size, names.to_pylist(), commonest, strict=True))
    kept = {name: code for _, name, code in ranked}
    places = np.full(len(coded.dictionary), len(kept), np.int8)
    places[list(kept.values())] = range(len(kept))
    return Groups([*kept, *[None] * has_rest], places[codes])


def _cell(values: Floats, span: Span, count: int) -> Indices:
    shares = (values - span[0]) / (span[1] - span[0] or 1)
    return (shares * count).astype(np.intp).clip(0, count - 1)


def _emptiest(counts: Indices) -> NDArray[np.bool_]:
    """Mark the cells with the fewest rows around them, until they hold enough dots."""
    padded = np.pad(counts, 2)
    around = np.lib.stride_tricks.sliding_window_view(padded, (5, 5)).sum(axis=(2, 3)).ravel()
    order = np.argsort(around, kind="stable")
    marked = np.zeros(counts.size, bool)
    marked[order] = counts.ravel()[order].cumsum() <= _LONE_DOTS
    return marked
