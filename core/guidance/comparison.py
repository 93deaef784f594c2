"""One column under several methods, side by side."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from core.base.arrays import Flags, Floats
from core.base.progress import Progress, part
from core.preview.column import ColumnPreview
from core.preview.table import Preview, preview_of
from core.scaling.plan import ColumnPlan
from core.scaling.step import Step
from core.table.table import Table

COMPARED = tuple(
    map(Step.read, ("standard", "minmax", "robust", "maxabs", "log", "yeo-johnson", "quantile"))
)


@dataclass(frozen=True, eq=False)
class Variant:
    """The chosen columns under one method."""

    step: Step | None  # None for the data as it is
    columns: tuple[ColumnPreview, ...]

    @property
    def works(self) -> bool:
        return all(own.is_drawable and (self.step is None or own.after) for own in self.columns)

    def bulk(self, index: int) -> Floats:
        """Give the range in which all but the original outliers end up."""
        return self.columns[index].scaled(_whiskers(self.columns[index]))

    def is_outlier(self, index: int, originals: Floats) -> Flags:
        low, high = _whiskers(self.columns[index])
        return np.asarray((originals < low) | (originals > high))


def compare(
    table: Table, preview: Preview, positions: list[int], progress: Progress
) -> Iterator[Variant]:
    plan = preview.plan.changed(preview.plan.ticked, lambda column: column.with_tick(False))
    plan = plan.leaving_blank(positions, agreed=False)
    steps = (None, *COMPARED)
    for done, step in enumerate(steps):
        if step:
            plan = plan.changed(positions, partial(ColumnPlan.with_steps, steps=(step,)))
        own = part(progress, done, len(steps))
        preview = preview_of(table, plan, preview, own)
        yield Variant(step, tuple(preview.columns[position] for position in positions))


def _whiskers(shown: ColumnPreview) -> Floats:
    assert shown.before
    return np.array(shown.before.whiskers)
