"""The part that each row plays, worked out once from the plan's rules."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from core.base.arrays import Flags, Floats, Indices, Rows
from core.base.messages import Joined, Message, Refusal, note, warning
from core.steps import Samples
from core.pipeline.picking import Picker
from core.plan.plan import Plan
from core.table.groups import Groups
from core.table.labels import Details
from core.table.table import Table

_REFERENCE_ROWS = note(("1 reference row", "{count:,} reference rows"))
_BASELINE_ROWS = note(("1 baseline row", "{count:,} baseline rows"))
_NO_REFERENCE = warning("These groups have no reference rows: {groups}.")
_NO_BASELINE = warning("These groups have no baseline rows: {groups}.")
_NO_TRAINING = warning("These groups have no training rows: {groups}.")
_OWN_REFERENCE = warning(
    (
        "This table has 1 reference or baseline row of its own, but gets the recipe's stored "
        "numbers. To compare with its own, learn again.",
        "This table has {count:,} reference or baseline rows of its own, but gets the recipe's "
        "stored numbers. To compare with its own, learn again.",
    )
).settled_by("relearn")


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
    label_details: Mapping[int, Details] = field(default_factory=dict)  # by column

    @classmethod
    def of(cls, table: Table, plan: Plan) -> "RowSets":
        rules, first_picker = plan.active_rows, Picker(table, plan)
        kept, notices = first_picker.kept()
        picker = Picker(table, plan, kept)
        groups = picker.groups()
        if use := plan.use:
            places = groups.places_in(use.recipe.groups) if groups else None
            notices += (*picker.on_spellings(), *own_reference_notices(table, plan))
            return cls(kept, groups=groups, in_recipe=places, notices=tuple(notices))
        training = picker.training(groups)
        open_rows = cls(kept, training).open_rows
        reference = picker.by_all(rules.reference_rules, open_rows)
        baseline = picker.by_all(rules.baseline, open_rows)
        notices += picker.absent_values((*rules.reference_rules, *rules.baseline))
        notices += picker.unlabelled(groups) if groups else []
        picker.labels.update(first_picker.labels | picker.labels)
        notices += picker.on_spellings()
        details = {position: labels.details for position, labels in picker.labels.items()}
        is_first = rules.reference == "first"
        return cls(
            kept, training, groups, reference, baseline, is_first, None, tuple(notices), details
        )

    @property
    def doubts(self) -> list[Message]:
        """The notices that its counts do not give."""
        return [notice for notice in self.notices if "count" not in notice.values]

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

    @cached_property
    def has_tiny_baseline(self) -> bool:
        """Whether some group's baseline is the mean of one or two rows."""
        if self.groups is None or self.baseline is None:
            return False
        return bool(np.isin(np.bincount(self.groups.codes[self.baseline]), (1, 2)).any())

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


def own_reference_notices(table: Table, plan: Plan) -> list[Message]:
    """Warn where stored numbers would stand in for this table's controls or blank wells."""
    assert plan.use
    rules, inputs = plan.use.recipe.rows, plan.use.inputs
    # A test file's own rows must teach nothing, unless they are the controls of its own groups.
    if plan.use.backwards or (rules.split and not rules.groups):
        return []
    picker, own = Picker(table, plan), np.zeros(table.height, bool)
    for wanted in filter(None, (rules.reference_rules, rules.baseline)):
        with suppress(Refusal, KeyError):  # it has no such rows, or not even their column
            moved = [replace(rule, position=inputs[rule.position]) for rule in wanted]
            own |= np.asarray(picker.by_all(moved, None))
    return [_OWN_REFERENCE.about(count=_count(own))] if own.any() else []


def _count(rows: Flags) -> int:
    return int(np.count_nonzero(rows))
