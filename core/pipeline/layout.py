"""Cutting a plan into blocks of columns with the same steps, and a node for each of those."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from core.base.arrays import Floats, Indices, Mask, as_tuple
from core.base.cache import lazy, shared, shared_by
from core.pipeline.bound_step import Operand
from core.pipeline.fitted_block import FittedBlock
from core.pipeline.fitters import GroupLookup, LearningFitter, Pool, StoredFitter
from core.pipeline.nodes import AcrossColumns, Node, RowStepNode, Stacked, StepNode
from core.pipeline.rows import Grouping, RowSets, StepRows
from core.pipeline.scores import ScoreColumn, TermColumn
from core.pipeline.sources import LabelColumn, Reading, SourceNode, TableColumns
from core.plan.plan import Plan
from core.plan.step import Step, admit_labels, merged_labels
from core.table.answers import with_answers_as_numbers
from core.table.column import Column
from core.table.labels import Details
from core.table.roles import Role
from core.table.table import Table

NO_BLOCK = -1
BlockNodes = list[tuple[FittedBlock, StepNode | RowStepNode]]


@dataclass(frozen=True, eq=False)
class BlockLayout:
    """Making it is quick, as it learns nothing. Unticked numbers get blocks without steps."""

    table: Table
    plan: Plan
    sets: RowSets
    blocks: list[FittedBlock] = field(default_factory=list)
    step_rows: dict[int, StepRows] = field(default_factory=dict)  # by the step's index
    _nodes: dict[int, BlockNodes] = field(default_factory=dict)

    @classmethod
    def of(cls, table: Table, plan: Plan, sets: RowSets) -> "BlockLayout":
        layout = cls(table, plan.with_reversal, sets)
        layout._add(list(layout._sources()))
        for position in plan.scores:  # each may be a term of the next
            layout._add([((position,), shared(SourceNode, layout._score(position), (0,)))])
        return layout

    @lazy
    def locations(self) -> Indices:
        """For each position, its block or `NO_BLOCK`, and its index in that."""
        return np.full((len(self.plan.columns), 2), NO_BLOCK)

    def locate(self, position: int) -> tuple[FittedBlock, int]:
        block, index = self.locations[position].tolist()
        if block == NO_BLOCK:
            raise KeyError(position)
        return self.blocks[block], index

    def nodes_of(self, index: int) -> BlockNodes:
        """Give each block that goes through a step, with its node after that."""
        return self._nodes.get(index, [])

    @lazy
    def recipe_steps(self) -> list[tuple[int, BlockNodes]]:
        """Each step's index and nodes, once for each way in which facts have set it."""
        found = defaultdict[tuple[int, Step], BlockNodes](list)
        for index in sorted(self.step_rows):
            for block, node in self.nodes_of(index):
                found[index, node.fitter.step].append((block, node))
        return [(index, nodes) for (index, _), nodes in found.items()]

    @lazy
    def output_width(self) -> int:
        """How many columns the result has, once some are dropped or encoded. It fits them all."""
        widths = np.ones(len(self.plan.columns), np.intp)
        for block in (block for block in self.blocks if block.nodes):
            made = block.nodes[-1].bound.fit.output_widths
            widths[block.position_array] = np.where(block.node.dropped, 0, made)
        widths[list(self.plan.dropped)] = 0
        return int(widths.sum())

    @lazy
    def _own_steps(self) -> dict[int, dict[int, Step]]:
        """For the columns whose facts set something, their steps by index."""
        plan = self.plan
        chains = ((p, plan.chain_with_facts(p)) for p in plan.customised if plan[p].ticked)
        return {
            p: dict(zip(plan.steps_of(p), chain, strict=True))
            for p, chain in chains
            if chain != plan.chain(p)
        }

    @lazy
    def label_details(self) -> dict[int, Details]:
        """What tells apart the labels of each column that a rule or a step has looked at."""
        parts = (part for rows in self.step_rows.values() for part in (rows, rows.grouping))
        return {p: own for part in (*parts, self.sets) for p, own in part.label_details.items()}

    def _sources(self) -> Iterator[tuple[tuple[int, ...], Node]]:
        table, plan = self.table, self.plan
        wanted = plan.is_numeric | plan.has_results[: plan.width]
        wanted[list(plan.terms)] = True
        for position in filter(self._is_read_as_labels, self._with_label_steps()):
            facts, stored = plan[position], plan.recipe_column(position)
            known = facts.missing_codes, facts.label_details, stored and stored.labels
            merges = merged_labels(plan.chain(position))
            labels = shared(LabelColumn, self.sets, table.columns[position], *known, merges)
            wanted[position] = False
            yield (position,), shared(SourceNode, labels, (0,))
        kinds = plan.has_results.astype(np.intp)  # equal for columns with the same steps
        for index in plan.active_steps:
            kinds *= 2
            kinds[plan.columns_of(index)] += 1
            kinds = pd.factorize(kinds)[0]
        if self._own_steps:
            chains, own = dict[tuple[Step, ...], int](), np.zeros(len(kinds), np.intp)
            for position, steps in self._own_steps.items():
                own[position] = chains.setdefault(tuple(steps.values()), len(chains) + 1)
            kinds = kinds * (len(chains) + 1) + own
        for cells in table.columns.blocks:
            start, stop = cells.positions.start, cells.positions.stop
            if not len(indices := wanted[start:stop].nonzero()[0]):
                continue
            neighbours = shared(TableColumns, self.sets, cells, self._readings(start, stop))
            own = kinds[start + indices]
            for kind in pd.unique(own):
                alike = indices[own == kind]
                yield (
                    as_tuple(start + alike),
                    shared(SourceNode, neighbours, as_tuple(alike)),
                )

    def _readings(self, start: int, stop: int) -> tuple[Reading, ...]:
        facts, lines = self.plan.columns, defaultdict(list)
        for line in np.flatnonzero(self._has_reading[start:stop]).tolist():
            own = facts.shared[facts.shared_indices.item(start + line)]
            lines[own.words, own.missing_codes].append(line)
        return tuple(Reading(*reading, tuple(own)) for reading, own in lines.items())

    @lazy
    def _has_reading(self) -> Mask:
        return self.plan.columns.marks(lambda facts: facts.words or facts.missing_codes)

    def _with_label_steps(self) -> list[int]:
        plan = self.plan
        found = (
            plan.columns_of(i)
            for i, s in plan.active_steps.items()
            if s.method.admits_labels(s.settings)
        )
        return sorted(
            {position for some in found for position in some.tolist() if position < plan.width}
        )

    def _is_read_as_labels(self, position: int) -> bool:
        if stored := self.plan.recipe_column(position):
            return stored.labels is not None
        role, chain = self.plan[position].role, self.plan.chain(position)
        has_labels = role.keeps_text or role is Role.MIXED or bool(merged_labels(chain))
        return role.is_text or (has_labels and admit_labels(chain))

    def _score(self, position: int) -> ScoreColumn:
        score = self.plan[position].score
        assert score
        groups = (
            Grouping.of(self.table, self.plan, self.sets, score.groups) if score.groups else None
        )
        chains = enumerate(block.chain(index) for block, index in map(self.locate, score.positions))
        terms = tuple(shared(TermColumn, chain, score.how, place) for place, chain in chains)
        rows = (self.table.uncorrected or self.table.columns)[0]
        return shared(ScoreColumn, self.sets, rows, self.table.source.decimal, score, terms, groups)

    def _add(self, sources: list[tuple[tuple[int, ...], Node]]) -> None:
        plan, nodes = self.plan, [source for _, source in sources]
        is_ended = [not plan.has_results[positions[0]] for positions, _ in sources]
        firsts, taken = {some[0]: m for m, (some, _) in enumerate(sources)}, defaultdict(list)
        for index, step in plan.active_steps.items():
            few, many = sorted((plan.steps[index].columns, firsts), key=len)
            members = sorted(firsts[p] for p in few if p in many and not is_ended[firsts[p]])
            parents = [(sources[m][0], nodes[m]) for m in members]
            for member, node in zip(members, self._after(index, parents), strict=True):
                nodes[member], is_ended[member] = node, step.method.makes_columns
                taken[member].append(index)
        for member, ((positions, _), node) in enumerate(zip(sources, nodes, strict=True)):
            is_ticked = bool(plan.has_results[positions[0]])
            use = plan.use if is_ticked else None
            block = shared(FittedBlock, self.sets, positions, node, is_ticked, use)
            if len(positions) == 1:  # as in every long table, at each move of a slider
                self.locations[positions[0]] = len(self.blocks), 0
            else:
                own = block.position_array
                self.locations[own, 0] = len(self.blocks)
                self.locations[own, 1] = np.arange(len(own))
            self.blocks.append(block)
            for index, after in zip(taken[member], self.blocks[-1].nodes, strict=True):
                self._nodes.setdefault(index, []).append((self.blocks[-1], after))

    def _after(self, index: int, parents: list[tuple[tuple[int, ...], Node]]) -> list[Node]:
        """Give each block's node after a step."""
        if not parents:
            return []
        method, fitter = self.plan.steps[index].step.method, self._fitter(index)
        if method.works_across_columns:
            joined = shared(Stacked, tuple(node for _, node in parents))
            everyone = sum((positions for positions, _ in parents), ())
            whole = shared(AcrossColumns, joined, everyone, fitter(everyone))
            return [shared(RowStepNode, node, whole) for _, node in parents]
        nodes = [shared(StepNode, node, fitter(positions)) for positions, node in parents]
        if method.learns_across_columns and isinstance(alone := nodes[0].fitter, LearningFitter):
            pooled = shared(
                LearningFitter, alone.step, alone.rows, alone.operands, shared(Pool, tuple(nodes))
            )
            return [shared(StepNode, node, pooled) for _, node in parents]
        return list(nodes)

    def _fitter(self, index: int) -> Callable[[tuple[int, ...]], LearningFitter | StoredFitter]:
        plan, use, step = self.plan, self.plan.use, self.plan.steps[index].step
        by, reference = plan.active_rows.groups_of(step), plan.active_rows.reference_of(step)
        rows = StepRows.of(self.table, plan, self.sets, by, reference, in_time=step.follows_time)
        self.step_rows[index] = rows
        operands = tuple((key, self._operand(position)) for key, position in step.operands.items())
        if use is None:
            own = self._own_steps
            return lambda positions: shared(
                LearningFitter, own.get(positions[0], {}).get(index, step), rows, operands
            )
        saved, partners = use.recipe.steps[index], {**use.partners, **use.scores}
        theirs = use.recipe.rows.groups_in_use(saved.step)
        places = (
            shared(GroupLookup, rows.groups, use.recipe, theirs) if theirs and rows.groups else None
        )

        def stored(positions: tuple[int, ...]) -> StoredFitter:
            lines = tuple(saved.fit_indices[partners[position].position] for position in positions)
            return shared(StoredFitter, step, rows, operands, saved, lines, places)

        return stored

    def _operand(self, position: int) -> Operand:
        facts = self.plan[position]
        column, codes = (
            with_answers_as_numbers(self.table.columns[position], facts.words),
            facts.missing_codes,
        )
        if self.plan.backwards and self.plan[position].ticked:
            return shared(_InvertedOperand, self.table, self.plan, self.sets, position)
        return (
            shared_by((Column, column, codes), lambda: column.with_missing_codes(codes))
            if codes
            else column
        )


@dataclass(frozen=True, eq=False)
class _InvertedOperand:
    """A step's other column, which is scaled itself, in its original units."""

    table: Table
    plan: Plan
    sets: RowSets
    position: int

    @lazy
    def values(self) -> Floats:
        # To hold a layout, which holds this, would keep both in the cache for ever.
        block, index = BlockLayout.of(self.table, self.plan, self.sets).locate(self.position)
        return block.chain(index).results()

    @property
    def unparsed(self) -> Mask:
        return self.table.columns[self.position].unparsed
