"""The facts of all a plan's columns, without an object for each of many thousand."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, count
from typing import Self, TypeVar, overload

import numpy as np
import pandas as pd

from core.base.arrays import Indices, Mask
from core.base.progress import wait_if_busy
from core.plan.facts import NAMELESS, ColumnFacts
from core.table.table import Heading, Table

_Figure = TypeVar("_Figure")
_MOST_HELD = 1000


@dataclass(frozen=True, eq=False)
class AllFacts(Sequence[ColumnFacts]):
    """Columns that differ only in their names share one entry of `shared`, which has no name."""

    names: tuple[str, ...]
    written_names: tuple[str, ...]  # with `occurrences`, the headings
    occurrences: Indices
    shared: tuple[ColumnFacts, ...]
    shared_indices: Indices  # for each column
    _made: dict[int, ColumnFacts] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, columns: Iterable[ColumnFacts] = ()) -> Self:
        columns = list(columns)
        return cls(
            tuple(column.name for column in columns),
            tuple(column.heading.text for column in columns),
            np.array([column.heading.occurrence for column in columns], np.intp),
            *distinct(columns),
        )

    @classmethod
    def of_table(cls, table: Table, shared: tuple[ColumnFacts, ...], indices: Indices) -> Self:
        written = table.written_names
        has_twins = len(set(written)) < len(written)
        occurrences = [heading.occurrence for heading in table.headings] if has_twins else 0
        return cls(table.given_names, written, np.full(len(written), occurrences), shared, indices)

    def __len__(self) -> int:
        return len(self.names)

    @overload
    def __getitem__(self, position: int) -> ColumnFacts: ...
    @overload
    def __getitem__(self, position: slice) -> Self: ...
    def __getitem__(self, position: int | slice) -> ColumnFacts | Self:
        if isinstance(position, slice):
            headings = self.written_names[position], self.occurrences[position]
            facts = _in_use(self.shared, self.shared_indices[position])
            return type(self)(self.names[position], *headings, *facts)
        if (made := self._made.get(position)) is None:
            if len(self._made) >= _MOST_HELD:
                wait_if_busy()  # in a loop over thousands
                self._made.clear()
            shared = self.shared[self.shared_indices.item(position)]
            made = shared.named(self.names[position], self.heading(position))
            self._made[position] = made
        return made

    def __iter__(self) -> Iterator[ColumnFacts]:
        return map(self.__getitem__, range(len(self)))

    def plus(self, columns: Iterable[ColumnFacts]) -> Self:
        other = self.of(columns)
        return type(self)(
            self.names + other.names,
            self.written_names + other.written_names,
            np.concatenate([self.occurrences, other.occurrences]),
            self.shared + other.shared,
            np.concatenate([self.shared_indices, other.shared_indices + len(self.shared)]),
        )

    def __eq__(self, other: object) -> bool:
        is_comparable = isinstance(other, AllFacts) and len(other) == len(self)
        return is_comparable and not self.differing(other)  # type: ignore[arg-type]

    def __hash__(self) -> int:
        return len(self)

    def heading(self, position: int) -> Heading:
        return Heading(self.written_names[position], self.occurrences.item(position))

    def differing(self, other: "AllFacts") -> list[int]:
        """Give the positions at which as many other columns have other facts."""
        if other is self:
            return []
        size = len(other.shared)
        inverse, pairs = pd.factorize(self.shared_indices * size + other.shared_indices)
        both = ((self.shared[pair // size], other.shared[pair % size]) for pair in pairs.tolist())
        differs = np.array([a is not b and a != b for a, b in both], bool)[inverse]
        differs |= self.occurrences != other.occurrences
        for own, theirs in (self.names, other.names), (self.written_names, other.written_names):
            if own != theirs:
                differs |= np.array(own, object) != np.array(theirs, object)
        return np.flatnonzero(differs).tolist()

    def each(self, figure: Callable[[ColumnFacts], _Figure]) -> list[_Figure]:
        """Work out something for each column, that does not depend on its name."""
        return list(map(list(map(figure, self.shared)).__getitem__, self.shared_indices.tolist()))

    def marks(self, test: Callable[[ColumnFacts], object]) -> Mask:
        """Mark the columns that pass a test, which sees no name."""
        return np.array([bool(test(facts)) for facts in self.shared], bool)[self.shared_indices]

    def where(self, test: Callable[[ColumnFacts], object]) -> list[int]:
        return np.flatnonzero(self.marks(test)).tolist()

    def changed(self, positions: Indices, change: Callable[[ColumnFacts], ColumnFacts]) -> Self:
        """Make a change that neither sees nor sets a name."""
        if not len(positions):
            return self
        old, inverse = np.unique(self.shared_indices[positions], return_inverse=True)
        shared, indices = distinct(change(self.shared[entry]) for entry in old.tolist())
        return self._with(positions, shared, indices[inverse])

    def decided(self, keys: Iterable[Hashable], decide: Callable[[int], ColumnFacts]) -> Self:
        """Give all new facts. Those of the first column with each key hold for the others too."""
        shared, indices = by_keys(keys, decide)
        return replace(self, shared=shared, shared_indices=indices)

    def replacing(self, changes: Mapping[int, ColumnFacts]) -> Self:
        """Put in other facts, which may rename a column. Its heading is its file's, and stays."""
        positions = np.fromiter(changes, np.intp, len(changes))
        changed = self._with(positions, *distinct(changes.values()))
        if renamed := {p: new.name for p, new in changes.items() if new.name != self.names[p]}:
            return replace(changed, names=tuple(map(renamed.get, range(len(self)), self.names)))
        return changed

    def _with(self, positions: Indices, shared: tuple[ColumnFacts, ...], indices: Indices) -> Self:
        merged = self.shared_indices.copy()
        merged[positions] = indices + len(self.shared)
        shared, merged = _in_use(self.shared + shared, merged)
        return replace(self, shared=shared, shared_indices=merged)


def by_keys(
    keys: Iterable[Hashable], decide: Callable[[int], ColumnFacts]
) -> tuple[tuple[ColumnFacts, ...], Indices]:
    firsts = dict[Hashable, int]()
    positions, inverse = np.unique(list(map(firsts.setdefault, keys, count())), return_inverse=True)
    shared, indices = distinct(map(decide, positions.tolist()))
    return shared, indices[inverse]


def distinct(columns: Iterable[ColumnFacts]) -> tuple[tuple[ColumnFacts, ...], Indices]:
    found = dict[tuple[ColumnFacts, bool], int]()  # equal facts may differ in `is_auto_unticked`
    keys = ((column.named(*NAMELESS), column.is_auto_unticked) for column in columns)
    indices = np.array([found.setdefault(key, len(found)) for key in keys], np.intp)
    return tuple(facts for facts, _ in found), indices


def _in_use(
    shared: tuple[ColumnFacts, ...], indices: Indices
) -> tuple[tuple[ColumnFacts, ...], Indices]:
    is_used = np.bincount(indices, minlength=len(shared)) > 0
    return tuple(compress(shared, is_used.tolist())), (np.cumsum(is_used) - 1)[indices]
