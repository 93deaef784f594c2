"""A fitted step on one table, where each row has its group and its other columns."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol

import numpy as np

from core.base.arrays import ALL, Floats, Indices, Mask, Rows
from core.base.cache import lazy
from core.pipeline.timeline import Timeline
from core.plan.step import Step
from core.recipe.fitted_step import NO_SET, FittedStep, finite
from core.steps import Learned
from core.steps.block import Block
from core.table.groups import Groups


class Operand(Protocol):
    """A step's other column, before any step."""

    @property
    def values(self) -> Floats: ...

    @property
    def unparsed(self) -> Mask: ...


class _Repeated(NamedTuple):
    values: Floats
    unparsed: Mask


@dataclass(frozen=True, eq=False)
class BoundStep:
    fit: FittedStep
    groups: Groups | None = None
    groups_in_fit: Indices | None = None  # each group's index there, if the fit is a recipe's
    operands: Mapping[str, Operand] = field(default_factory=dict)
    timeline: Timeline | None = None
    cell_sets: Indices | None = None  # see `end_to_end`

    @property
    def step(self) -> Step:
        return self.fit.step

    def take(self, column: int) -> "BoundStep":
        return replace(self, fit=self.fit.take(slice(column, column + 1)))

    def end_to_end(self, height: int) -> "BoundStep":
        """Give it for its columns as one long column, each below the one before."""
        width = len(self.fit.known)
        if width == 1:
            return self
        groups = self.groups.codes if self.groups else np.zeros(height, np.intp)
        sets = np.broadcast_to(self.sets_of_groups(groups), (width, height)).ravel()
        operands = {
            key: _Repeated(np.tile(other.values, width), np.tile(other.unparsed, width))
            for key, other in self.operands.items()
        }
        return BoundStep(self.fit, operands=operands, cell_sets=sets)

    def sets_of_groups(self, groups: Indices) -> Indices:
        """Give a line for each column, with the set of each of these groups of the table."""
        starts = np.arange(len(self.fit.known))[:, None] * self.fit.group_count
        if self.groups is None:
            return starts
        places = (
            groups if self.groups_in_fit is None else np.append(self.groups_in_fit, NO_SET)[groups]
        )
        return places[None] if len(starts) == 1 else np.where(places < 0, NO_SET, starts + places)

    def sets(self, rows: Rows = ALL) -> Indices | None:
        """Give each row's set, for a single column. None is the only one."""
        if self.cell_sets is not None:
            return self.cell_sets[rows]
        return None if self.groups is None else self.sets_of_groups(self.groups.codes[rows])[0]

    def others(self, rows: Rows) -> Learned:
        return {key: operand.values[rows] for key, operand in self.operands.items()}

    @lazy
    def blanked_rows(self) -> Mask | None:
        """Where its other column is blank, so that the result is missing too, and not wrong."""
        if not self.operands or self.step.method.works_across_columns:
            return None
        blanks = [np.isnan(other.values) & ~other.unparsed for other in self.operands.values()]
        return np.any(blanks, axis=0) if np.any(blanks) else None

    def apply(self, values: Floats, rows: Rows = ALL) -> Floats:
        """Convert values of a single column, as if they stood in these rows."""
        return self.fit.apply(values, self.sets(rows), self.others(rows))

    def invert(self, values: Floats, rows: Rows = ALL) -> Floats:
        return self.fit.invert(values, self.sets(rows), self.others(rows))

    @np.errstate(all="ignore")
    def apply_block(self, block: Block, rows: Rows = ALL) -> Block:
        fit, method = self.fit, self.step.method
        if not fit.known.any():  # as its settings cannot work, so the method must not see them
            nothing = np.full(block.values.shape, np.nan)
            return replace(block, values=nothing, blank=np.zeros_like(block.blank))
        if self.timeline and self.step.follows_time:
            assert rows is ALL
            block = self.timeline.converted(block, self.step)
            return block.with_values(finite(block.values))
        if method.is_monotonic and len(block.values) == 1:
            return block.with_values(self.apply(block.values[0], rows)[None])
        sets = self.sets_of_groups(self.groups.codes[rows] if self.groups else np.zeros(1, np.intp))
        if method.is_monotonic:
            return block.with_values(fit.apply(block.values, sets))
        learned = {**fit.gathered(sets), **self.others(rows)}
        if self.blanked_rows is not None:
            blanked = self.blanked_rows[rows] & ~np.isnan(block.values)
            block = replace(block, blank=block.blank | blanked)
        block = method.apply_block(block, self.step.settings, learned)
        block = block.with_values(finite(block.values))
        has_result: Mask = fit.knows(sets) & ~fit.dropped[:, None]
        if has_result.all():
            return block
        values = np.where(has_result, block.values, np.nan)
        return replace(block, values=values, blank=block.blank & has_result)


def through(steps: Iterable[BoundStep], values: Floats, rows: Rows = ALL) -> Floats:
    for step in steps:
        values = step.apply(values, rows)
    return values


def clipped(steps: Sequence[BoundStep], values: Floats, rows: Rows = ALL) -> Mask:
    """Mark the values that some step moves onto a limit."""
    beyond = np.zeros(len(values), bool)
    for step in steps if any(step.fit.limits() for step in steps) else ():
        if limits := step.fit.limits(step.sets(rows)):
            beyond |= (values < limits[0]) | (values > limits[1])
        values = step.apply(values, rows)
    return beyond
