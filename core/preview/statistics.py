"""One table of every numeric column's figures, before and after."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.base.arrays import Floats
from core.preview.summary import STATISTICS, Summary
from core.preview.table import Preview


@dataclass(frozen=True, eq=False)
class StatisticsRow:
    name: str
    side: int  # before (0) or after (1)
    summary: Summary  # with the SD over N


def statistics_lines(
    preview: Preview, sides: Sequence[int] = (0, 1), group: int | None = None
) -> list[StatisticsRow]:
    """List the columns in the table's order. One that is not scaled has no line for after."""
    columns = (whole.of_group(group) for _, whole in preview.each(preview.columns))
    return [
        StatisticsRow(str(shown.title), side, summary)
        for shown in columns
        for side in sides
        if (summary := (shown.before, shown.after)[side])
    ]


def statistics_of(lines: Sequence[StatisticsRow], sd: str | None) -> list[Floats]:
    """Give each of the FIGURES, for all the lines."""
    summaries = [line.summary.with_sd(sd) for line in lines]
    return [np.array([getattr(summary, key) for summary in summaries], float) for key in STATISTICS]
