"""The part that each row plays, worked out once from the plan's rules."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.base.arrays import Flags, Floats, Indices, Rows
from core.base.messages import Joined, Message, note, warning
from core.methods import Samples
from core.scaling.picking import Picker
from core.scaling.plan import Plan
from core.table.groups import Groups
from core.table.table import Table

_REFERENCE_ROWS = note(("1 reference row", "{count:,} reference rows"))
_BASELINE_ROWS = note(("1 baseline row", "{count:,} baseline rows"))
_NO_REFERENCE = warning("These groups have no reference rows: {groups}.")
_NO_BASELINE = warning("These groups have no baseline rows: {groups}.")
_NO_TRAINING = warning("These groups have no training rows: {groups}.")


@dataclass(frozen=True, eq=False)
class RowSets:
    """None stands for a part that is not in use. No set has a row that is left out."""

    kept: Flags | None = None
    training: Flags | None = None
    groups: Groups | None = None
    reference: Flags | None = None
    baseline: Flags | None = None
    first_is_reference: bool = False
    in_recipe: Indices | None = None  # each group's place in the recipe that is in use
    notices: tuple[Message, ...] = ()

    @classmethod
    def of(cls, table: Table, plan: Plan) -> "RowSets":
        rules, picker = plan.active_rows, Picker(table, plan)
        kept, notices = picker.kept()
        groups = picker.groups(kept)
        if plan.use and groups:
            places = groups.places_in(plan.use.recipe.groups)
            return cls(kept, groups=groups, in_recipe=places, notices=tuple(notices))
        training = picker.training(kept, groups)
        open_rows = cls(kept, training).open_rows
        reference = picker.by_all(rules.reference_rules, open_rows)
        baseline = picker.by_all(rules.baseline, open_rows)
        notices += picker.absent_values((*rules.reference_rules, *rules.baseline))
        notices += picker.unlabelled(groups) if groups else []
        is_first = rules.reference == "first"
        return cls(kept, training, groups, reference, baseline, is_first, None, tuple(notices))

    @property
    def open_rows(self) -> Flags | None:
        """The rows that may be learned from. None is all of them."""
        return self.kept if self.training is None else self.training

    @property
    def has_reference(self) -> bool:
        return self.first_is_reference or self.reference is not None

    @cached_property
    def entries(self) -> Indices | None:
        """Each row's entry in a chain, which has one for each group that it learned from."""
        if self.groups is None:
            return None
        return self.groups.codes if self.in_recipe is None else self.in_recipe[self.groups.codes]

    def for_each_row(self, numbers: Floats, height: int) -> Floats:
        """Give each row its group's number, and NaN if it has no group."""
        if self.entries is None:
            return np.broadcast_to(numbers, height)
        return np.where(self.entries < 0, np.nan, numbers[self.entries])

    def entry_of(self, group: int) -> int:
        return group if self.in_recipe is None else int(self.in_recipe[group])

    def counts(self, height: int) -> Message:
        """Say how many rows play each part."""
        kept = height if self.kept is None else _count(self.kept)
        parts = [note(("1 row", "{count:,} rows"), count=kept)]
        if self.groups:
            parts.append(note(("1 group", "{count:,} groups"), count=len(self.groups)))
        if self.training is not None:
            training = _count(self.training)
            parts.append(
                note("{train:,} to train, {test:,} to test", train=training, test=kept - training)
            )
        for wording, rows in ((_REFERENCE_ROWS, self.reference), (_BASELINE_ROWS, self.baseline)):
            parts += [] if rows is None else [wording.about(count=_count(rows))]
        parts += [] if self.kept is None else [note("{count:,} left out", count=height - kept)]
        return Message("{parts}", {"parts": Joined(parts, "  ·  ")})

    def gaps(self) -> Iterator[Message]:
        """Name the groups that lack reference, baseline or training rows."""
        needs = {
            _NO_REFERENCE: self.reference,
            _NO_BASELINE: self.baseline,
            _NO_TRAINING: self.training,
        }
        for wording, rows in needs.items():
            if self.groups and rows is not None:
                counts = np.bincount(self.groups.codes[rows], minlength=len(self.groups))
                if not counts.all():
                    yield wording.about(groups=self.groups.listing(np.flatnonzero(counts == 0)))

    def training_only(self, rows: Flags | None) -> Flags | None:
        if rows is None or self.training is None:
            return self.training if rows is None else rows
        return rows & self.training

    def references_in(self, values: Floats) -> Flags | None:
        """Mark the rows that a column's steps learn from. None is all of them."""
        if not self.first_is_reference:
            return self.training_only(self.reference)
        usable = ~np.isnan(values) if self.training is None else ~np.isnan(values) & self.training
        rows = np.flatnonzero(usable)
        if self.groups:
            firsts = np.full(len(self.groups), len(values))
            np.minimum.at(firsts, self.groups.codes[rows], rows)
        else:
            firsts = rows[:1]
        marked = np.zeros(len(values), bool)
        marked[firsts[firsts < len(values)]] = True
        return marked

    def samples(self, values: Floats, rows: Flags | None) -> Samples:
        """Gather the numbers in these rows, group by group."""
        usable = ~np.isnan(values) if rows is None else ~np.isnan(values) & rows
        if self.groups is None:
            return Samples.one(np.sort(values[usable]))
        order, sizes = self.groups.order, self.groups.sizes
        if not usable.all():
            order = order[usable[order]]
            sizes = np.bincount(self.groups.codes[order], minlength=len(sizes))
        return Samples.sorting(values[order], sizes)

    def take(self, rows: Rows) -> "RowSets":
        kept, training, reference, baseline = (
            None if flags is None else flags[rows]
            for flags in (self.kept, self.training, self.reference, self.baseline)
        )
        groups = self.groups and replace(self.groups, codes=self.groups.codes[rows])
        return RowSets(
            kept, training, groups, reference, baseline, self.first_is_reference, self.in_recipe
        )


def _count(rows: Flags) -> int:
    return int(np.count_nonzero(rows))
