"""The rows in the order of a score, and what each of its parts adds."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.base.arrays import Floats, Indices, Mask, mask_indices
from core.base.messages import Message, Refusal, note
from core.pipeline.scaling import Scaling
from core.pipeline.scores import ScoreColumn, ranks_of
from core.plan.directions import REVERSE, reverses
from core.plan.plan import Plan
from core.plan.score import ROUNDING_NOISE, Score
from core.plan.score_edits import rank_of, score_in_focus
from core.table.groups import Groups


@dataclass(frozen=True, eq=False)
class Ranking:
    """Group by group, highest first. Rows without a score come last, and left-out ones not at all.

    If the score has a rank column, the ranks and the groups are that column's.
    """

    scaling: Scaling
    position: int
    rows: Indices  # their places in the table
    scores: Floats  # in that order, as are the ranks
    ranks: Floats
    rank: Score | None
    groups: Groups | None

    @classmethod
    def of(cls, scaling: Scaling, position: int, first: int | None = None) -> "Ranking":
        """Refuse a score or a rank that has no results.

        With `first`, give only so many rows that have a score, which keeps up with a slider.
        """
        plan, column = scaling.plan, rank_of(scaling.plan, position)
        for result in (scaling.columns[p] for p in (position, column) if p is not None):
            if result.has_failed:
                raise Refusal(result.notices[-1])
        scores, groups = scaling.numbers(position), None
        if column is None:
            ranks = ranks_of(scores if first is None else _highest(scores, first))
        else:
            ranks, source = scaling.numbers(column), scaling.columns[column].block.source.columns
            groups = (
                source.grouping.groups
                if isinstance(source, ScoreColumn) and source.grouping
                else None
            )
        # One whole number for each row sorts several times as fast as three keys.
        height = len(scores)
        rows = mask_indices(scaling.rows.kept if first is None else ~np.isnan(ranks), height)
        keys = np.nan_to_num(ranks[rows] - 1, nan=height).astype(np.int64) * height + rows
        rows = np.sort(keys) % height
        if groups:
            rows = rows[np.argsort(np.argsort(groups.listed)[groups.codes[rows]], kind="stable")]
        rows = rows[:first]
        rank = None if column is None else plan[column].score
        return cls(scaling, position, rows, scores[rows], ranks[rows], rank, groups)

    @property
    def score(self) -> Score:
        score = self.scaling.plan[self.position].score
        assert score
        return score

    @property
    def is_additive(self) -> bool:
        """Whether the score, as it comes out, is the sum of what its parts add."""
        return self.score.how != "geometric" and not self.scaling.plan.chain(self.position)

    def parts(self, rows: Indices) -> Iterator[tuple[int, Mask, Mask]]:
        """Give each part at any depth, with which of these rows have it, and which lack it.

        A row that lacks a whole score neither has nor lacks the parts of that. Nothing is given
        unless some score allows blanks.
        """
        scores, numbers = self.scaling.plan.score_definitions, self.scaling.numbers
        due = dict.fromkeys(self.score.positions, np.ones(len(rows), bool))
        for position in sorted(scores, reverse=True):  # a score comes after its terms
            if position in due:
                has_it = due[position] & ~np.isnan(numbers(position, rows))
                due |= {
                    p: due[p] | has_it if p in due else has_it for p in scores[position].positions
                }
        if any(scores[p].least for p in (self.position, *due) if p in scores):
            for position, is_due in due.items():
                is_blank = np.isnan(numbers(position, rows))
                yield position, is_due & ~is_blank, is_due & is_blank

    @np.errstate(all="ignore")
    def contributions(self, rows: Indices) -> Floats:
        """Give a line for each term of an additive score, with what it adds in these rows."""
        score = self.score
        values = np.array([self.scaling.numbers(position, rows) for position in score.positions])
        weights = np.array([term.weight for term in score.terms])
        added = np.where(np.isnan(values), 0, values * weights[:, None])
        if score.how == "sum":
            return added
        whole = weights.sum() if score.how == "prorated" else 1
        return np.asarray(added * whole / (weights @ ~np.isnan(values)))


def is_reversed(plan: Plan, position: int) -> bool:
    return plan[position].ticked and sum(map(reverses, plan.chain_with_facts(position))) % 2 == 1


def part_title(plan: Plan, position: int) -> Message | str:
    """Title what a column gives to a score, so that nobody takes it for the column's own values."""
    name, steps = plan[position].name, plan.chain(position) if plan[position].ticked else ()
    is_scaled = position < plan.width and any(
        step.method.family.changes_values and step.method is not REVERSE.method for step in steps
    )
    if not is_reversed(plan, position):
        return note("{name} (scaled)", name=name) if is_scaled else name
    if is_scaled:
        return note("{name} (scaled, reversed)", name=name)
    return note("{name}, reversed", name=name)


def _highest(values: Floats, count: int) -> Floats:
    """Blank all but the highest values, and those that tie with them."""
    present = values[~np.isnan(values)]
    if count >= len(present):
        return values
    lowest = np.partition(present, -count)[-count]
    return np.where(values >= lowest - ROUNDING_NOISE * abs(lowest), values, np.nan)


def score_to_rank(plan: Plan, current: int) -> int | None:
    """Give the current column if it is a score, or else the outermost score that it goes into."""
    position = score_in_focus(plan, current)
    if current not in plan.scores:
        for later in plan.scores:  # a score comes after its terms
            if (score := plan[later].score) and score.how != "rank" and position in score.positions:
                position = later
    return position
