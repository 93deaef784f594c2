"""Telling labels, which can become 0/1 columns, from IDs and free text, which cannot."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass, replace
from enum import Enum, auto
from weakref import WeakKeyDictionary

import numpy as np

from core.base.arrays import spaced_indices
from core.plan.edits import interleaved
from core.plan.plan import Plan
from core.plan.rules import MarkedSplit
from core.plan.step import Chain, Step
from core.steps.columns.encode import MAX_LABELS
from core.table.column import Column
from core.table.groups import Groups
from core.table.kinds import Kind
from core.table.roles import Role
from core.table.table import Table

COMMONEST, _ENCODE = Step.read("fill:how=commonest"), Step.read("encode")
_FEW_LABELS = 10  # these need not each repeat, as they cannot in a small table
_ROWS_TRIED_FIRST = 2000


class Content(Enum):
    """What a column is to a model."""

    NUMBERS = auto()
    FLAGS = auto()  # 0 and 1 already
    LABELS = auto()
    DATES = auto()  # that are written as text
    NOISE = auto()  # IDs, free text or nothing


@dataclass(frozen=True)
class _LabelCount:
    cells: int  # that are not blank
    labels: int  # exact only up to `MAX_LABELS`

    @property
    def repeats(self) -> bool:
        is_few = self.labels <= _FEW_LABELS and self.labels < self.cells
        return is_few or 2 * self.labels <= self.cells


_LABEL_COUNTS = WeakKeyDictionary[Column, dict[Hashable, _LabelCount]]()


def content_of(table: Table, plan: Plan, position: int) -> Content:
    facts, kind, split = plan[position], plan.kind_of(position), plan.rows.split
    marks_split = isinstance(split, MarkedSplit) and split.rule.position == position
    if facts.ticked and facts.can_be_scaled and kind is not Kind.LABEL:
        return Content.NUMBERS
    if facts.role.is_empty or kind is Kind.ID or (marks_split and kind is Kind.LABEL):
        return Content.NOISE
    if kind is Kind.TIME and not facts.can_be_scaled:
        return Content.DATES
    if kind is not Kind.LABEL or (facts.ticked and facts.can_be_scaled and plan.scalers(position)):
        return Content.NUMBERS
    if facts.role is Role.FLAG:
        return Content.FLAGS
    counts = _label_count(table, plan, position)
    is_chosen = facts.chosen_kind is Kind.LABEL
    are_labels = counts.labels <= MAX_LABELS and (is_chosen or counts.repeats)
    return Content.LABELS if are_labels else Content.NOISE


def is_encoded(plan: Plan, position: int) -> bool:
    return plan[position].ticked and position in plan.encoded


def with_labels_as_inputs(table: Table, plan: Plan, positions: Collection[int]) -> Plan:
    """Fill labels with their commonest, and encode those that are not 0 and 1 already.

    Where most cells are blank, that is a label of its own, such as "no pool", and gives all 0.
    """

    def chain(position: int) -> Chain:
        if plan[position].role is Role.FLAG:
            return (COMMONEST,)
        is_sparse = 2 * _label_count(table, plan, position).cells < table.height
        return (_ENCODE,) if is_sparse else (COMMONEST, _ENCODE)

    return with_only(plan, {p: chain(p) for p in positions if p != plan.target})


def with_only(plan: Plan, chains: dict[int, Chain]) -> Plan:
    """Give columns just these steps and tick them, with no say in the steps of any other."""
    return plan.with_steps(interleaved(plan.steps, chains, plan.width)).with_ticks(chains)


def unused_labels(table: Table, plan: Plan, target: int | None) -> list[int]:
    """Give the labels that a model could learn from, and that are no inputs yet."""
    if plan.use:  # a recipe has settled the steps
        return []
    return [
        position
        for position, facts in enumerate(plan.columns[: plan.width])
        if facts.kind is Kind.LABEL
        and position != target
        and not (is_encoded(plan, position) or (facts.ticked and facts.can_be_scaled))
        and content_of(table, plan, position) in (Content.LABELS, Content.FLAGS)
    ]


def _label_count(table: Table, plan: Plan, position: int) -> _LabelCount:
    facts = plan[position]
    known = _LABEL_COUNTS.setdefault(table.columns[position], {})
    if (key := (facts.words, facts.missing_codes)) not in known:
        column = plan.numbers(table, position)
        rows = np.flatnonzero(column.filled)
        counts = _LabelCount(len(rows), 0)
        # A few rows settle it for free text, of which all would take seconds.
        for some in (rows[spaced_indices(len(rows), _ROWS_TRIED_FIRST)], rows) if len(rows) else ():
            counts = replace(counts, labels=len(Groups.of([column.take(some)])))
            if counts.labels > MAX_LABELS or len(some) == len(rows):
                break
        known[key] = counts
    return known[key]
