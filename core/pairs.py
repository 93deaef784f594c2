"""The points of a scatter plot, and their groups."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from core.arrays import Flags, Indices
from core.cells import text_of
from core.column import Column

MAX_POINTS = 4000


@dataclass(frozen=True, eq=False)
class Points:
    rows: Indices
    total: int  # rows with a number in both columns


def points_of(x: Column, y: Column, *, limit: int = MAX_POINTS) -> Points:
    """Pick the rows to draw: all, or a fixed sample that includes each column's extremes."""
    rows = np.flatnonzero(~np.isnan(x.values) & ~np.isnan(y.values))
    if len(rows) <= limit:
        return Points(rows, len(rows))
    sample = np.random.default_rng(0).choice(len(rows), limit, replace=False)
    ends = [find(column.values[rows]) for column in (x, y) for find in (np.argmin, np.argmax)]
    return Points(rows[np.union1d(sample, ends)], len(rows))


def could_label(column: Column) -> bool:
    """Tell whether a column may name groups: it holds text, or a short run of whole numbers."""
    if not column.is_numeric:
        return bool(column.stray.any())
    ordered = column.ordered
    return bool(ordered[-1] <= ordered[0] + 50 and not (ordered % 1).any())


def groups_of(labels: Column, rows: Indices, limit: int) -> dict[str | None, Flags]:
    """Split rows by label. Beyond `limit` groups, the rarest share the last, under None."""
    words = [word.strip() for word in text_of(labels.cells.iloc[rows]).fill_null("").to_pylist()]
    counts = Counter(words)
    kept = counts if len(counts) <= limit else dict(counts.most_common(limit - 1))
    cells = np.array(words, dtype=object)
    groups: dict[str | None, Flags] = {label: cells == label for label in sorted(kept)}
    if len(counts) > limit:
        groups[None] = ~np.any(list(groups.values()), axis=0)
    return groups
