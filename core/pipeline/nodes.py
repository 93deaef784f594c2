"""A block of columns after some of its steps. Nothing is worked out until it is asked for.

Nodes are made by `shared`, from all that they depend on. So an unchanged part of a plan is the very
same node as before, with all that it has learned, and no edit needs to say what it has outdated.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, NamedTuple, Protocol
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np

from core.base.arrays import ALL, Floats, Indices, Mask, Rows
from core.base.cache import lazy, recent
from core.base.pieces import batches, in_parallel
from core.pipeline.bound_step import BoundStep
from core.plan.step import Step
from core.steps import Samples
from core.steps.block import Block, Selection

_CELLS_AT_ONCE = 2**17


class Extent(NamedTuple):
    """Of each set of some samples."""

    counts: Indices
    ends: Floats  # a line of the lowest values, and one of the highest
    middles: Floats


class Fitter(Protocol):
    """Gives a step its numbers: by learning them, or from a recipe."""

    @property
    def step(self) -> Step: ...

    def bound(self, parent: "Node") -> BoundStep: ...


@dataclass(frozen=True, eq=False)
class Node(ABC):
    _large: WeakValueDictionary[Hashable, Any] = field(
        default_factory=WeakValueDictionary, init=False
    )
    _extents: WeakKeyDictionary[Selection, Extent] = field(
        default_factory=WeakKeyDictionary, init=False
    )

    @property
    @abstractmethod
    def width(self) -> int: ...

    @property
    @abstractmethod
    def dropped(self) -> Mask: ...

    @abstractmethod
    def block(self, rows: Rows = ALL) -> Block: ...

    def column(self, index: int, rows: Rows = ALL) -> Block:
        return self.block(rows).take(slice(index, index + 1), ALL)

    def samples(self, selection: Selection) -> Samples:
        samples: Samples = recent(self._large, selection, lambda: self._samples(selection))
        return samples

    def extent(self, selection: Selection) -> Extent:
        """It outlasts the samples, which would take another sort."""
        if (extent := self._extents.get(selection)) is None:
            samples = self.samples(selection)
            extent = Extent(samples.counts, samples.ends, samples.at(samples.counts // 2))
        return self._extents.setdefault(selection, extent)

    def _samples(self, selection: Selection) -> Samples:
        return selection.samples(self.block().values)


@dataclass(frozen=True, eq=False)
class StepNode(Node):
    """After a step that takes each column by itself."""

    parent: Node
    fitter: Fitter

    @property
    def width(self) -> int:
        return self.parent.width

    @lazy
    def bound(self) -> BoundStep:
        return self.fitter.bound(self.parent)

    @lazy
    def dropped(self) -> Mask:
        return self.parent.dropped | self.bound.fit.dropped

    def block(self, rows: Rows = ALL) -> Block:
        def made() -> Block:
            return self.bound.apply_block(self.parent.block(rows), rows)

        if self.keeps_results:
            return self._results if rows is ALL else self._results.take(ALL, rows)
        return recent(self._large, Block, made) if rows is ALL else made()

    def column(self, index: int, rows: Rows = ALL) -> Block:
        if self.keeps_results:
            return self._results.take(slice(index, index + 1), rows)
        return super().column(index, rows)

    @property
    def keeps_results(self) -> bool:
        return self.fitter.step.follows_time

    @lazy
    def _results(self) -> Block:
        return self.bound.apply_block(self.parent.block())

    def keeps_sorted(self, selection: Selection) -> bool:
        """Whether its parent's samples need only be converted, and not gathered anew."""
        groups = self.bound.groups
        return self.fitter.step.method.is_monotonic and (
            groups is None or groups is selection.groups
        )

    def sets_for(self, selection: Selection) -> Indices:
        """Give its own set for each of a selection's."""
        groups = np.arange(selection.group_count)
        return np.broadcast_to(self.bound.sets_of_groups(groups), (self.width, len(groups))).ravel()

    def extent(self, selection: Selection) -> Extent:
        if self.keeps_sorted(selection) and selection not in self._large:
            counts, *figures = self.parent.extent(selection)
            sets = np.tile(self.sets_for(selection), 3)
            results = self.bound.fit.apply(np.vstack(figures).ravel(), sets).reshape(3, -1)
            if not np.isnan(results[:, counts > 0]).any():  # the results in between lie between
                return Extent(counts, np.sort(results[:2], axis=0), results[2])
        return super().extent(selection)

    def _samples(self, selection: Selection) -> Samples:
        if not self.keeps_sorted(selection):
            return super()._samples(selection)
        before, fit = self.parent.samples(selection), self.bound.fit
        sets = (
            None if fit.known.size == 1 and self.bound.groups is None else self.sets_for(selection)
        )
        if sets is not None:
            sets = np.repeat(sets, before.counts)
        after = Samples(fit.apply(before.values, sets), before.counts)
        if (is_lost := np.isnan(after.values)).any():
            after = after.where(~is_lost)
        return after.with_values(after.values)


@dataclass(frozen=True, eq=False)
class Stacked(Node):
    """Several blocks as one, less their dropped columns."""

    parents: tuple[Node, ...]

    @lazy
    def is_live(self) -> Mask:
        return ~np.concatenate([parent.dropped for parent in self.parents])

    @property
    def width(self) -> int:
        return int(self.is_live.sum())

    @property
    def dropped(self) -> Mask:
        return np.zeros(self.width, bool)

    def block(self, rows: Rows = ALL) -> Block:
        """Give a block of its own, which the caller may change."""
        whole: dict[str, Any] = {}
        start = 0
        for parent in self.parents:
            part = parent.block(rows)
            part = part.take(np.flatnonzero(~parent.dropped), ALL) if parent.dropped.any() else part
            for name, lines in vars(part).items():
                if lines is not None:
                    nothing = np.nan if lines.dtype == float else False
                    if name not in whole:
                        whole[name] = np.full((self.width, lines.shape[1]), nothing)
                    whole[name][start : start + len(lines)] = lines
            start += len(part.values)
        return Block(**whole)

    def _samples(self, selection: Selection) -> Samples:
        parts = [parent.samples(selection) for parent in self.parents]
        counts = np.concatenate([part.counts for part in parts])
        is_live = np.repeat(self.is_live, selection.group_count)  # the others have no values
        return Samples(np.concatenate([part.values for part in parts]), counts[is_live])


@dataclass(frozen=True, eq=False)
class AcrossColumns:
    """A step that needs whole rows. It keeps its results, as any cell needs all the columns."""

    joined: Stacked
    positions: tuple[int, ...]  # of its columns, with the dropped ones
    fitter: Fitter

    @lazy
    def bound(self) -> BoundStep:
        return self.fitter.bound(self.joined)

    @lazy
    def results(self) -> Block:
        block, bound = self.joined.block(), self.bound

        def convert(rows: slice) -> None:
            block.values[:, rows] = bound.apply_block(block.take(ALL, rows), rows).values

        if width := len(block.values):
            list(
                in_parallel(
                    convert, batches(block.values.shape[1], max(_CELLS_AT_ONCE // width, 1))
                )
            )
        return block

    def lines_of(self, parent: Node) -> slice:
        widths = [int((~other.dropped).sum()) for other in self.joined.parents]
        place = self.joined.parents.index(parent)
        return slice(sum(widths[:place]), sum(widths[: place + 1]))


@dataclass(frozen=True, eq=False)
class RowStepNode(Node):
    """One block's share of a step across columns."""

    parent: Node
    whole: AcrossColumns
    keeps_results: ClassVar[bool] = True

    @property
    def width(self) -> int:
        return self.parent.width

    @property
    def fitter(self) -> Fitter:
        return self.whole.fitter

    @property
    def dropped(self) -> Mask:
        return self.parent.dropped

    @lazy
    def lines(self) -> slice:
        return self.whole.lines_of(self.parent)

    @lazy
    def bound(self) -> BoundStep:
        bound = self.whole.bound
        return replace(bound, fit=bound.fit.take(self.lines).expanded(~self.dropped))

    def block(self, rows: Rows = ALL) -> Block:
        block = self.whole.results.take(self.lines, rows)
        return block.expanded(~self.dropped) if self.dropped.any() else block

    def column(self, index: int, rows: Rows = ALL) -> Block:
        line = self.lines.start + self._live_before[index]
        block = self.whole.results.take(slice(line, line + (not self.dropped[index])), rows)
        return block.expanded(np.zeros(1, bool)) if self.dropped[index] else block

    @lazy
    def _live_before(self) -> Indices:
        return np.cumsum(~self.dropped) - ~self.dropped


def lineage(node: Node) -> list[StepNode | RowStepNode]:
    """Give the nodes of a block's steps, in their order."""
    return [*lineage(node.parent), node] if isinstance(node, StepNode | RowStepNode) else []
