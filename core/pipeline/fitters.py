"""The ways in which a step gets its numbers."""

from dataclasses import dataclass, replace

import numpy as np

from core.base.arrays import Indices
from core.base.cache import lazy
from core.pipeline.bound_step import BoundStep, Operand
from core.pipeline.fitting import fitted
from core.pipeline.nodes import Node, Stacked, StepNode
from core.pipeline.rows import StepRows
from core.plan.step import Step
from core.recipe.recipe import Recipe, RecipeStep
from core.steps import Learned
from core.table.groups import Groups

Operands = tuple[tuple[str, Operand], ...]


@dataclass(frozen=True, eq=False)
class LearningFitter:
    step: Step
    rows: StepRows
    operands: Operands
    pool: "Pool | None" = None

    def bound(self, parent: Node) -> BoundStep:
        fit = fitted(parent, self.step, self.rows, self.pool.minima if self.pool else None)
        is_by_group = self.step.is_learning and self.step.method.applies_by_group
        groups = self.rows.groups if is_by_group else None
        return BoundStep(fit, groups, None, dict(self.operands), self.rows.timeline)


@dataclass(frozen=True, eq=False)
class Pool:
    """The blocks of a step that learns across columns. In each group, their least number wins."""

    alone: tuple[StepNode, ...]

    @lazy
    def minima(self) -> Learned:
        fits = [node.bound.fit for node in self.alone]
        return {
            key: np.fmin.reduce(np.concatenate([fit.learned[key] for fit in fits]))
            for key in fits[0].learned
        }


@dataclass(frozen=True, eq=False)
class GroupLookup:
    """Where each of a table's groups stands among a recipe's."""

    groups: Groups
    recipe: Recipe
    by: tuple[int, ...]  # the recipe's own columns

    @lazy
    def group_indices(self) -> Indices:
        return self.groups.indices_in(self.recipe.groups[self.by])


@dataclass(frozen=True, eq=False)
class StoredFitter:
    step: Step
    rows: StepRows
    operands: Operands
    saved: RecipeStep
    lines: tuple[int, ...]  # of its fit, for the block's columns
    in_recipe: GroupLookup | None

    def bound(self, parent: Node) -> BoundStep:
        lines = np.array(self.lines)
        fit = self.saved.fit.take(lines[parent.is_live] if isinstance(parent, Stacked) else lines)
        groups, places = (
            (self.rows.groups, self.in_recipe.group_indices) if self.in_recipe else (None, None)
        )
        operands = dict(self.operands)
        return BoundStep(replace(fit, step=self.step), groups, places, operands, self.rows.timeline)
