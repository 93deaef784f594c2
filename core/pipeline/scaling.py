"""`fit` and `apply`: the only two ways to get numbers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from core.base.arrays import ALL, Floats, Mask, Rows
from core.base.cache import lazy, shared, shared_by
from core.base.messages import Message, Refusal, error, excerpt
from core.base.pieces import in_parallel
from core.base.progress import Progress, no_progress
from core.pipeline.checkup import looks_unscaled
from core.pipeline.column_result import ColumnNames, ColumnResult
from core.pipeline.fitted_block import FittedBlock
from core.pipeline.layout import NO_BLOCK, BlockLayout
from core.pipeline.nodes import RowStepNode
from core.pipeline.recipe_of import recipe_of
from core.pipeline.rows import RowSets, StepRows
from core.pipeline.score_notices import score_notices
from core.pipeline.screening import may_have_notices
from core.pipeline.step_notices import notices_on_steps, width_error
from core.plan.plan import Plan
from core.plan.recipe_use import RecipeUse
from core.plan.step import Step
from core.recipe.recipe import NO_COLUMN_LEFT, Recipe
from core.table.table import Table

_ROWS_FOR_THREADS = 2000  # over shorter columns, they only fight for Python's lock
NOTHING_TICKED = error("No column is ticked, so there is nothing to scale. Tick one first.")
_TEXT_TERM = error(
    "{column} is made of {term}, which holds text where numbers are needed: {cells}. Correct that, "
    "or choose another column."
)
_NO_TERM = error("{column} has no result, as {term} has none. Mend that one first.")
_GONE = error(
    "{column} needs {term}, which an earlier step drops or replaces. Change that step, or choose "
    "another column."
)
_NEEDS_NUMBERS = error(
    "{column} holds labels, and {method} needs numbers. Remove that step from it."
)
_STILL_SCALED = error(
    "{column} needs the original numbers of {other}, which looks scaled. Turn that back too."
)
_CUT_OFF = error(
    "{column} needs the original numbers of {other}, whose ends a step has cut off. Go back to the "
    "original file."
)
_BECAUSE = error("{column}: {reason}")
_DIVIDES = error("{column} divides the rows, so it stays as it is and takes no steps.")
_NO_SCORE_STEP = error("{column} is a score, which cannot take {method}. Remove that step from it.")


class ColumnResults(Mapping[int, ColumnResult]):
    """For each column of numbers, each ticked one and each score. They are made as they are met."""

    def __init__(self, layout: BlockLayout) -> None:
        self._layout, self._made = layout, dict[int, ColumnResult]()
        self._names = shared(ColumnNames, layout.plan.names[: layout.plan.width])

    def __len__(self) -> int:
        return int(np.count_nonzero(self._layout.locations[:, 0] != NO_BLOCK))

    def __iter__(self) -> Iterator[int]:
        return iter(np.flatnonzero(self._layout.locations[:, 0] != NO_BLOCK).tolist())

    def __contains__(self, position: object) -> bool:
        locations = self._layout.locations
        return (
            isinstance(position, int)
            and 0 <= position < len(locations)
            and locations[position, 0] != NO_BLOCK
        )

    def __getitem__(self, position: int) -> ColumnResult:
        if position not in self._made:
            if position not in self:
                raise KeyError(position)
            plan, (block, index) = self._layout.plan, self._layout.locate(position)
            obstacle = self._obstacle(position, block) if plan[position].ticked else None
            facts = plan[position], obstacle, position in plan.numeric_inputs, self._names
            # The table is no part of the key, or one correction would reach every column.
            make = partial(ColumnResult, block, index, *facts, self._layout.table)
            self._made[position] = shared_by((ColumnResult, block, index, *facts), make)
        return self._made[position]

    def _obstacle(self, position: int, block: FittedBlock) -> Message | None:
        plan = self._layout.plan
        facts, steps = plan[position], [node.fitter.step for node in block.nodes]
        for step in steps:
            method = step.method
            if facts.role.is_text and not (plan.use or method.admits_labels(step.settings)):
                return _NEEDS_NUMBERS.with_values(method=method.label)
            if facts.score and (method.works_across_columns or method.makes_columns):
                return _NO_SCORE_STEP.with_values(method=method.label)
            if step.divides_rows_by(position):
                return _DIVIDES
        if plan.backwards and (stored := plan.recipe_column(position)) and plan.use:
            return self._why_not_back(stored.position, plan.use)
        for index in plan.steps_of(position):
            if (rows := self._layout.step_rows.get(index)) and rows.timeline:
                step = plan.steps[index].step
                if step.follows_time and (doubt := rows.obstacle or _on_times(step, rows, block)):
                    return _BECAUSE.with_values(reason=doubt).with_option(doubt.option)
            for other in plan.steps[index].step.positions:
                if self._is_dropped_before(other, index):
                    return _GONE.with_values(term=excerpt(plan[other].name))
        if facts.score is None:
            return None
        for term in facts.score.positions:
            result, name = self[term], excerpt(plan[term].name)
            if result.is_dropped or (result.facts.ticked and term in plan.encoded):
                return _GONE.with_values(term=name)
            if result.has_failed:
                return _NO_TERM.with_values(term=name)
            cells = result.original
            if not (result.facts.ticked or cells.is_numeric) and cells.unparsed.any():
                return _TEXT_TERM.with_values(term=name, cells=cells.listing(cells.unparsed))
        return facts.score.objection

    def _why_not_back(self, own: int, use: RecipeUse) -> Message | None:
        """Turning back needs the original numbers of any other column that a step used."""
        recipe, plan = use.recipe, self._layout.plan
        others = {p for saved in recipe.steps_of(own) for p in saved.step.operands.values()}
        inverted = [p for p in others if plan[use.inputs[p]].ticked]
        for column in (c for c in recipe.columns if c.position in others) if others else ():
            place, fits = use.inputs[column.position], recipe.steps_of(column.position)
            name, cells = excerpt(plan[place].name), self._layout.table.columns[place]
            if column.position not in inverted and not looks_unscaled(
                cells.sorted_values, column.seen
            ):
                return _STILL_SCALED.with_values(other=name)
            if column.position in inverted and any(s.of(column.position).limits() for s in fits):
                return _CUT_OFF.with_values(other=name)
        return next(filter(None, map(recipe.why_one_way, (own, *inverted))), None)

    def _is_dropped_before(self, position: int, index: int) -> bool:
        plan = self._layout.plan
        if position not in self or not plan[position].ticked:
            return False
        block, place = self._layout.locate(position)
        earlier = block.nodes[: sum(own < index for own in plan.steps_of(position))]
        return bool(earlier and earlier[-1].dropped[place])


@dataclass(frozen=True, eq=False)
class Scaling:
    """A plan on one table. One column's trouble does not stop the others.

    A block is fitted when it is first asked for, and only if no other plan in memory has it too.
    """

    table: Table
    plan: Plan
    rows: RowSets
    layout: BlockLayout
    columns: Mapping[int, ColumnResult]
    _notice_candidates: dict[FittedBlock, list[int]] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, table: Table, plan: Plan, rows: RowSets | None = None) -> "Scaling":
        """Refuse only rules for rows that cannot be followed."""
        if plan.use:
            plan.use.recipe.check_has_numbers()
        layout = BlockLayout.of(table, plan, rows or RowSets.of(table, plan))
        return cls(table, plan, layout.sets, layout, ColumnResults(layout))

    @lazy
    def recipe(self) -> Recipe:
        """The numbers of every ticked column and score. It refuses with the first that has none."""
        return recipe_of(self.accepted().layout)

    @lazy
    def failed(self) -> list[int]:
        """The ticked columns and scores that have no results."""
        return sorted(
            position for block in self.ticked_blocks for position in self.failed_in(block)
        )

    def failed_in(self, block: FittedBlock) -> list[int]:
        positions = block.position_array
        if len(positions) > 1 and not self._shares_an_obstacle(block):
            has_lost = block.has_nothing | (block.lost_counts > 0)
            positions = positions[self._is_unusual[positions] | has_lost]
        return [position for position in positions.tolist() if self.columns[position].has_failed]

    def accepted(self) -> "Scaling":
        """Refuse unless every ticked column and score has its numbers."""
        if not self.plan.results:
            raise Refusal(NOTHING_TICKED)
        if self.failed:
            raise Refusal(self.columns[self.failed[0]].notices[-1])
        if all(block.node.dropped.all() for block in self.ticked_blocks):
            raise Refusal(NO_COLUMN_LEFT)
        if too_wide := width_error(self.layout):
            raise Refusal(too_wide)
        return self

    @property
    def ticked_blocks(self) -> list[FittedBlock]:
        return [block for block in self.layout.blocks if block.is_ticked]

    @property
    def notices(self) -> list[Message]:
        on_columns = (notice for p in self.notice_candidates for notice in self.columns[p].notices)
        return [*self.rows.notices, *self.step_notices, *on_columns]

    @property
    def used(self) -> list[int]:
        """The columns that are scaled or put into a score or a step, and the scores."""
        others = filter(self.columns.__contains__, self.plan.numeric_inputs)
        return sorted({*self.plan.results, *others})

    @lazy
    def notice_candidates(self) -> list[int]:
        """Those of the used columns that may have notices. The others have none."""
        found = [
            position
            for block in self.ticked_blocks
            for position in self.notice_candidates_in(block)
        ]
        return sorted({*found, *filter(self.columns.__contains__, self.plan.numeric_inputs)})

    def notice_candidates_in(self, block: FittedBlock) -> list[int]:
        if block not in self._notice_candidates:
            positions = block.position_array
            if not self._shares_an_obstacle(block):
                positions = positions[self._is_unusual[positions] | may_have_notices(block)]
            self._notice_candidates[block] = positions.tolist()
        return self._notice_candidates[block]

    def _shares_an_obstacle(self, block: FittedBlock) -> bool:
        """Whether the plan may stop all its columns, so that it is not to be fitted."""
        needs_others = self.plan.backwards and self.plan.use and self.plan.use.recipe.operands
        return bool(needs_others or self.columns[block.positions[0]].obstacle)

    @lazy
    def _is_unusual(self) -> Mask:
        """The columns whose facts may give them a notice or an obstacle of their own."""
        marks = self.plan.columns.marks(
            lambda facts: facts.identifies or facts.assumed_codes or not facts.can_be_scaled
        )
        marks[list(self.plan.inputs)] = True
        return marks

    @lazy
    def step_notices(self) -> list[Message]:
        """What there is to say of steps and scores as a whole, and of no one column."""
        on_scores = (score_notices(self.plan, self.columns, p) for p in self.plan.scores)
        return [*notices_on_steps(self.layout), *(n for own in on_scores for n in own)]

    def numbers(self, position: int, rows: Rows = ALL) -> Floats:
        """Give a column's results or, if it is not scaled, its own numbers."""
        if self.plan[position].ticked:
            return apply(self, position, rows)
        return self.columns[position].original.values[rows]


def fit(table: Table, plan: Plan, progress: Progress = no_progress) -> Scaling:
    """Work out all the ticked columns and scores, with their notices."""
    scaling = Scaling.of(table, plan)
    own = [block for block in scaling.ticked_blocks if block.positions[0] < plan.width]

    def work(block: FittedBlock) -> None:
        # Now, while its sorted values are still at hand.
        for position in scaling.notice_candidates_in(block):
            _ = scaling.columns[position].notices

    for node in (node for block in own for node in block.nodes if isinstance(node, RowStepNode)):
        _ = node.whole.results  # or two threads would each work it out
    each = in_parallel if table.height >= _ROWS_FOR_THREADS else map
    for done, _ in enumerate(each(work, own), 1):
        progress(done / len(own))
    return scaling


def apply(scaling: Scaling, position: int, rows: Rows = ALL) -> Floats:
    """Give a column's results, and NaN for every cell that has none."""
    return scaling.columns[position].results(rows)


def _on_times(step: Step, rows: StepRows, block: FittedBlock) -> Message | None:
    """Say why a step cannot tell how far apart the rows are, if that changes a result."""
    doubt = rows.timeline.doubt if rows.timeline else None
    matters = doubt and step.method.needs_times(step.settings) and block.source.block().blank.any()
    return doubt if matters else None
