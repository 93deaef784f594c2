"""One column under several methods, side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from core.base.arrays import Flags, Floats, evenly_spaced
from core.base.progress import Progress, part
from core.preview.column import ColumnPreview
from core.preview.table import Preview, preview_of
from core.scaling.plan import NO_STEPS, ColumnPlan
from core.scaling.score_plan import without_scores
from core.scaling.step import Step
from core.table.table import Table

_OUTLIERS_DRAWN = 400
COMPARED = tuple(
    map(Step.read, ("standard", "minmax", "robust", "maxabs", "log", "yeo-johnson", "quantile"))
)


@dataclass(frozen=True, eq=False)
class Variant:
    """The chosen columns under one method."""

    step: Step | None  # None for the data as it is
    columns: tuple[ColumnPreview, ...]
    bulks: Sequence[Floats] = ()  # for each, the range in which all but its outliers end up
    outliers: Floats = field(default_factory=lambda: np.empty(0))  # where the first one's end up

    @property
    def works(self) -> bool:
        return all(own.is_drawable and (self.step is None or own.after) for own in self.columns)

    def measured(self) -> "Variant":
        far = [self.is_outlier(index, own.column.values) for index, own in enumerate(self.columns)]
        results = [shown.results() for shown in self.columns]
        inside = (values[~is_far] for values, is_far in zip(results, far, strict=True))
        bulks = [np.array([np.nanmin(values), np.nanmax(values)]) for values in inside]
        outliers = evenly_spaced(np.sort(results[0][far[0]]), _OUTLIERS_DRAWN)
        return replace(self, bulks=bulks, outliers=outliers)

    def is_outlier(self, index: int, originals: Floats) -> Flags:
        low, high = _whiskers(self.columns[index])
        return np.asarray((originals < low) | (originals > high))


def compare(
    table: Table, preview: Preview, positions: list[int], progress: Progress
) -> Iterator[Variant]:
    plan = without_scores(preview.plan, preview.plan.scores)
    evens_out = plan.row_step is not None  # which takes all the ticked columns
    plan = plan.changed(plan.ticked, lambda c: c.with_steps(NO_STEPS).with_tick(evens_out))
    plan = plan.leaving_blank(positions, agreed=False)
    steps = (None, *COMPARED)
    for done, step in enumerate(steps):
        if step:
            plan = plan.changed(positions, partial(ColumnPlan.with_steps, steps=(step,)))
        own = part(progress, done, len(steps))
        preview = preview_of(table, plan, preview, own)
        variant = Variant(step, tuple(preview.columns[position] for position in positions))
        yield variant.measured() if variant.works else variant


def _whiskers(shown: ColumnPreview) -> Floats:
    assert shown.before
    return np.array(shown.before.whiskers)
