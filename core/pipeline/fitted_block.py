"""Columns that have the same steps, with what came of them all."""

from dataclasses import dataclass

import numpy as np

from core.base.arrays import ALL, Floats, Indices, Mask, Rows
from core.base.cache import lazy, shared
from core.base.messages import Message
from core.pipeline.fitted_column import FittedColumn
from core.pipeline.fitters import GroupLookup, LearningFitter
from core.pipeline.fitting import merging_remarks
from core.pipeline.inverse import Inverse
from core.pipeline.nodes import Node, RowStepNode, StepNode, lineage
from core.pipeline.rows import RowSets
from core.pipeline.sources import SourceNode
from core.plan.recipe_use import RecipeUse
from core.recipe.recipe import ColumnRecipe
from core.recipe.seen import AllSeen
from core.steps import Family, Samples
from core.steps.block import Selection

_WIDE = 64  # with as many columns, each is so short that it takes no time alone
_SHORT = 500


@dataclass(frozen=True, eq=False)
class FittedBlock:
    sets: RowSets
    positions: tuple[int, ...]
    node: Node  # after its last step
    is_ticked: bool
    use: RecipeUse | None

    @lazy
    def nodes(self) -> list[StepNode | RowStepNode]:
        return lineage(self.node)

    @lazy
    def position_array(self) -> Indices:
        return np.array(self.positions)

    @property
    def source(self) -> SourceNode:
        source = self.nodes[0].parent if self.nodes else self.node
        assert isinstance(source, SourceNode)
        return source

    @property
    def backwards(self) -> bool:
        return bool(self.use and self.use.backwards)

    @property
    def is_wide(self) -> bool:
        return len(self.positions) >= _WIDE

    @property
    def makes_columns(self) -> bool:
        return bool(self.nodes) and self.nodes[-1].fitter.step.method.makes_columns

    @property
    def may_fill(self) -> bool:
        return any(node.fitter.step.method.family is Family.FILL for node in self.nodes)

    @lazy
    def has_limits(self) -> bool:
        return any(node.bound.fit.limits() for node in self.nodes)

    @lazy
    def is_checked(self) -> bool:
        """Whether some of its rows get numbers that were learned from others."""
        if self.makes_columns or self.use:
            return not self.makes_columns
        fitters = (node.fitter for node in self.nodes)
        has_reference = any(isinstance(f, LearningFitter) and f.rows.has_reference for f in fitters)
        return self.sets.training is not None or has_reference

    @property
    def is_fitted(self) -> bool:
        return "lost_counts" in vars(self)

    def chain(self, index: int) -> FittedColumn:
        return shared(FittedColumn, self, index)

    def fit(self) -> None:
        """Do all the work that its columns share."""
        _ = self.lost_counts, self.has_nothing, self.remarks

    @lazy
    def remarks(self) -> list[dict[Message, Mask]]:
        """For each step, the sets that each remark on its fit is about."""
        if self.use:
            return []
        found = [dict(node.bound.fit.remarks) for node in self.nodes]
        for node, remarks in zip(self.nodes, found, strict=True):
            if isinstance(node, StepNode) and isinstance(node.fitter, LearningFitter):
                remarks |= merging_remarks(node, node.fitter.rows.selection)
        return found

    @lazy
    def results(self) -> Floats | None:
        """All of them, if its columns are so short that a call for each would be the main cost."""
        if self.sets.height > _SHORT or not self.is_wide:
            return None
        if not self.backwards:
            return self.node.block().values
        if not self.is_invertible.all():
            return None
        scaled = self.source.block().values
        return self.inverse.originals(scaled.ravel(), np.arange(scaled.size)).reshape(scaled.shape)

    @lazy
    def is_invertible(self) -> Mask:
        stored, use = map(self.stored, range(len(self.positions))), self.use
        return np.array([not (use and c and use.recipe.why_one_way(c.position)) for c in stored])

    @lazy
    def converts_at_once(self) -> bool:
        """Whether `converted` serves. Else only each column's `FittedColumn` gives its results."""
        return self.results is not None or not self.backwards

    def converted(self, rows: Rows = ALL) -> Floats:
        """Give a line of results for each column, with NaN for every cell that has none."""
        return self.node.block(rows).values if self.results is None else self.results[:, rows]

    def filled(self, rows: Rows = ALL) -> Mask | None:
        """Mark the cells that a step has filled, if it has such a step."""
        fills = [node for node in self.nodes if node.fitter.step.method.family is Family.FILL]
        return fills[-1].block(rows).filled if fills and not self.backwards else None

    @lazy
    def result_counts(self) -> Indices:
        return self._by_column(self.node, self._counted)

    @lazy
    def lost_counts(self) -> Indices:
        """For each column, how many cells had a number, and have no result."""
        if not self.nodes:
            return np.zeros(len(self.positions), np.intp)
        if self.backwards and self.results is not None:
            is_lost = np.isnan(self.results) & ~np.isnan(self.source.block().values)
            return np.asarray(is_lost.sum(axis=1))
        if self.backwards:
            chains = map(self.chain, range(self.node.width))
            return np.array([chain.lost().sum() if chain.is_invertible else 0 for chain in chains])
        steps = (node.bound for node in self.nodes)
        if any(
            s.step.follows_time or s.blanked_rows is not None for s in steps
        ):  # they make blanks
            after, had_number = self.node.block(), ~np.isnan(self.source.block().values)
            had_number |= False if after.filled is None else after.filled
            lost = (had_number & np.isnan(after.values) & ~after.blank).sum(axis=1)
            return np.where(self.node.dropped, 0, lost)
        had = self._by_column(self.source, self._counted)
        if (filled := self.filled()) is not None:
            had = had + (filled & np.isnan(self.source.block().values)).sum(axis=1)
        return np.where(self.node.dropped, 0, had - self.result_counts)

    @lazy
    def has_nothing(self) -> Mask:
        """The columns without one result in the rows that may teach."""
        if self.use or not self.is_ticked:
            return np.zeros(len(self.positions), bool)
        counts = self.result_counts
        if self.sets.training is not None:
            counts = self._by_column(self.node, self.sets.selection(self._counted.groups))
        return np.asarray((counts == 0) & ~self.node.dropped)

    def sorted_values(self, index: int, *, results: bool = False) -> tuple[Floats, Samples]:
        """Give a column's sorted numbers or results, and what to hold on to so that they stay."""
        if not results:
            samples = self.source.samples(self.sets.selection(with_test_rows=True))
            return samples.part(slice(index, index + 1)).values, samples
        samples, groups = self.node.samples(self._counted), self._counted.group_count
        values = samples.part(slice(index * groups, (index + 1) * groups)).values
        return values if groups == 1 else np.sort(values), samples

    @lazy
    def start(self) -> Node:
        """Where what a recipe has seen is taken: after steps across rows or columns, and fills."""
        across = [place for place, node in enumerate(self.nodes) if node.keeps_results]
        place = across[-1] + 1 if across else 0
        while (
            place < len(self.nodes) and self.nodes[place].fitter.step.method.family is Family.FILL
        ):
            place += 1
        return self.nodes[place - 1] if place else self.source

    @property
    def start_count(self) -> int:
        """How many steps come before that."""
        return next((place + 1 for place, own in enumerate(self.nodes) if own is self.start), 0)

    def stored(self, index: int) -> ColumnRecipe | None:
        return self.use.column_at(self.positions[index]) if self.use else None

    @lazy
    def seen(self) -> AllSeen:
        if self.use:
            stored = filter(None, map(self.stored, range(len(self.positions))))
            return AllSeen.of([column.seen for column in stored])
        counts, lows, highs, results = self._seen
        missing = self.sets.selection().sizes[0] - counts.sum(axis=1)
        return AllSeen(counts, lows, highs, self._medians, results, missing)

    @lazy
    def seen_groups(self) -> Indices | None:
        """Each row's entry in that, or -1."""
        groups, use = self.sets.groups, self.use
        if groups is None or use is None:
            return groups.codes if groups else None
        places = shared(GroupLookup, groups, use.recipe, use.recipe.rows.groups).group_indices
        return np.append(places, -1)[groups.codes]

    @property
    def inverse(self) -> Inverse:
        """For its columns end to end."""
        steps = [node.bound for node in self.nodes]
        return Inverse.of(steps, self.seen, self.seen_groups, self.sets.height)

    @lazy
    def _seen(self) -> tuple[Indices, Floats, Floats, Floats]:
        selection, shape = self.sets.selection(self.sets.groups), (self.node.width, -1)
        counts, ends, _ = self.start.extent(selection)
        after = self.node.extent(self.sets.selection(self._counted.groups))
        if (counts.reshape(shape).sum(axis=1) != after.counts.reshape(shape).sum(axis=1)).any():
            has_result = ~np.isnan(self.node.block().values)
            samples = selection.samples(np.where(has_result, self.start.block().values, np.nan))
            counts, ends = samples.counts, samples.ends
        lows, highs = after.ends.reshape(2, *shape)
        results = np.column_stack([np.fmin.reduce(lows, axis=1), np.fmax.reduce(highs, axis=1)])
        return counts.reshape(shape), ends[0].reshape(shape), ends[1].reshape(shape), results

    @lazy
    def _medians(self) -> Floats:
        _, lows, highs, _ = self._seen
        ends = np.fmin.reduce(lows, axis=1), np.fmax.reduce(highs, axis=1)
        return np.asarray(self.start.extent(self.sets.selection()).middles.clip(*ends))

    @lazy
    def _counted(self) -> Selection:
        """All rows that go out, in the groups in which the last steps have sorted them."""
        groups = (node.bound.groups for node in reversed(self.nodes))
        return self.sets.selection(next(filter(None, groups), None), with_test_rows=True)

    def _by_column(self, node: Node, selection: Selection) -> Indices:
        return np.asarray(node.extent(selection).counts.reshape(node.width, -1).sum(axis=1))
