"""Many sets of numbers at once: columns, or the groups within them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core.base.arrays import Floats, Indices, Mask, counts_by_line
from core.base.cache import lazy
from core.base.pieces import sorted_in_parallel
from core.base.progress import wait_if_busy


@dataclass(frozen=True, eq=False)
class Samples:
    """Sets of finite numbers, end to end, each from lowest to highest."""

    values: Floats
    counts: Indices
    weights: Floats | None = None  # one for each value, only for a method that takes them

    @classmethod
    def one(cls, ordered: Floats) -> "Samples":
        return cls(ordered, np.array([len(ordered)]))

    @classmethod
    def of_lines(cls, matrix: Floats) -> "Samples":
        """Make a set of the numbers in each line."""
        if len(matrix) == 1:
            ordered = sorted_in_parallel(matrix[0])
            return cls.one(ordered[: ordered.searchsorted(np.nan)])
        ordered = np.sort(matrix, axis=1)
        if not np.isnan(ordered[:, -1:]).any():
            return cls(ordered.ravel(), np.full(len(ordered), ordered.shape[1]))
        is_number = ~np.isnan(ordered)
        return cls(ordered[is_number], counts_by_line(is_number))

    @classmethod
    def from_unsorted(cls, values: Floats, counts: Indices) -> "Samples":
        """Sort each of these sets, which lie end to end."""
        if len(values) and (counts == counts[0]).all():
            return cls(np.sort(values.reshape(len(counts), -1), axis=1).ravel(), counts)
        unsorted, ordered = cls(values, counts), np.empty(len(values))
        for _, places, filled in unsorted._like_sized():
            matrix = _padded(values[places], filled)
            matrix.sort(axis=1)
            ordered[places] = matrix[filled]
        return cls(ordered, counts)

    def __len__(self) -> int:
        return len(self.counts)

    def __iter__(self) -> Iterator[Floats]:
        return (self.values[start:stop] for start, stop in pairwise(self._edges.tolist()))

    @lazy
    def set_indices(self) -> Indices | None:
        """The set of each value, or None if there is only one."""
        return np.repeat(np.arange(len(self)), self.counts) if len(self) > 1 else None

    @property
    def lowest(self) -> Floats:
        return self.values[:1].copy() if self._is_one else self.at(0)

    @property
    def highest(self) -> Floats:
        return self.values[-1:].copy() if self._is_one else self.at(self.counts - 1)

    @property
    def ends(self) -> Floats:
        """A matrix of the two extremes, with a column for each set."""
        return np.array([self.lowest, self.highest])

    @property
    def nbytes(self) -> int:
        return self.values.nbytes

    def at(self, ranks: Indices | int) -> Floats:
        """Give each set's value at that rank, from 0. An empty set gives NaN."""
        wait_if_busy()
        if not len(self.values):
            return np.full(len(self), np.nan)
        values = self.values.take(self._edges[:-1] + ranks, mode="clip")
        return np.where(self.counts > 0, values, np.nan)

    def count_below(self, bounds: Floats) -> Indices:
        """Count each set's values below its bound, by halving all the sets together."""
        counts = np.zeros(len(self), np.intp)
        for bit in reversed(range(int(self.counts.max(initial=0)).bit_length())):
            more = counts + (1 << bit)
            counts = np.where((more <= self.counts) & (self.at(more - 1) < bounds), more, counts)
        return counts

    def count_up_to(self, bounds: Floats) -> Indices:
        return self.count_below(np.nextafter(bounds, np.inf))

    def percentile(self, percent: Floats | float, origin: Floats | float = 0.0) -> Floats:
        """Interpolate between the two nearest values, as PERCENTILE.INC and NumPy do.

        Measured from an `origin` among the values, the result keeps more of its digits.
        """
        rank, share = np.divmod(percent / 100 * (self.counts - 1), 1)
        ranks = (np.minimum(rank.astype(int) + n, self.counts - 1) for n in (0, 1))
        below, above = (self.at(nearest) - origin for nearest in ranks)
        gap = above - below
        return np.where(share < 0.5, below + gap * share, above - gap * (1 - share))

    def repeat(self, figures: Floats) -> Floats:
        """Give each value the figure of its set."""
        return figures if self.set_indices is None else figures[self.set_indices]

    def sums(self, figures: Floats) -> Floats:
        """Add up a figure for each value, within each set."""
        totals, filled = np.zeros(len(self)), self.counts > 0
        totals[filled] = np.add.reduceat(figures, self._edges[:-1][filled]) if filled.any() else 0
        return totals

    def minima(self, figures: Floats) -> Floats:
        """Give the smallest of a figure for each value, less NaN, in sets that are not empty."""
        return np.asarray(np.fmin.reduceat(figures, self._edges[:-1]))

    def where(self, kept: Mask) -> "Samples":
        """Keep only these values."""
        return Samples(self.values[kept], self.sums(kept.astype(float)).astype(np.intp))

    def emptied(self, sets: Mask) -> "Samples":
        if not self.counts[sets].any():
            return self
        return Samples(self.values[np.repeat(~sets, self.counts)], np.where(sets, 0, self.counts))

    def part(self, sets: slice) -> "Samples":
        return Samples(
            self.values[self._edges[sets.start] : self._edges[sets.stop]], self.counts[sets]
        )

    def with_values(self, results: Floats) -> "Samples":
        """Take each value's result. A set whose order was reversed is sorted again."""
        changed = Samples(results, self.counts)
        is_reversed = (changed.lowest > changed.highest).any()
        if is_reversed and len(self) == 1:
            return Samples(results[::-1].copy(), self.counts)
        return Samples.from_unsorted(results, self.counts) if is_reversed else changed

    def matrices(self) -> Iterator[tuple[Indices, Floats]]:
        """Lay out the values as scikit-learn takes it: sets as columns, NaN below."""
        if (self.counts == self.counts[0]).all():
            yield np.arange(len(self)), self.values.reshape(len(self), -1).T
            return
        for sets, places, filled in self._like_sized():
            yield sets, _padded(self.values[places], filled).T

    def equally_long(self) -> Iterator[tuple[Indices, Floats]]:
        """Give the sets of each size, with a line of values for each."""
        for count in np.unique(self.counts).tolist():
            sets = np.flatnonzero(self.counts == count)
            if len(sets) == len(self):
                yield sets, self.values.reshape(len(sets), count)
            else:
                yield sets, self.values[self._edges[sets, None] + np.arange(count)]

    @property
    def _is_one(self) -> bool:
        return len(self.counts) == 1 and len(self.values) > 0

    @lazy
    def _edges(self) -> Indices:
        return np.concatenate([[0], np.cumsum(self.counts)])

    def _like_sized(self) -> Iterator[tuple[Indices, Indices, Mask]]:
        """Batch the sets whose sizes are within a factor of two, which bounds the padding."""
        classes = np.frexp(self.counts)[1]
        for size_class in np.unique(classes[self.counts > 0]):
            sets = np.flatnonzero(classes == size_class)
            ranks = np.arange(self.counts[sets].max())
            filled = ranks < self.counts[sets, None]
            yield sets, (self._edges[sets, None] + ranks)[filled], filled


def _padded(values: Floats, filled: Mask) -> Floats:
    matrix = np.full(filled.shape, np.nan)
    matrix[filled] = values
    return matrix
