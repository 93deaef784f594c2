"""One table of every numeric column's figures, before and after."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.base.arrays import Texts
from core.numbers.format import write_numbers
from core.numbers.marks import DecimalMark
from core.preview.summary import FIGURES, Summary
from core.preview.table import Preview


@dataclass(frozen=True, eq=False)
class Line:
    position: int
    name: str
    side: int  # before (0) or after (1)
    summary: Summary  # with the SD over N


def statistics_lines(preview: Preview, sides: Sequence[int] = (0, 1)) -> list[Line]:
    """List the columns in the table's order. One that is not scaled has no line for after."""
    return [
        Line(position, shown.facts.name, side, summary)
        for position, shown in preview.each(preview.columns)
        for side in sides
        if (summary := (shown.before, shown.after)[side])
    ]


def figures_as_text(lines: Sequence[Line], sd: str | None, decimal: DecimalMark) -> list[Texts]:
    """Write each of the FIGURES in full, for all the lines."""
    summaries = [line.summary.matching(sd) for line in lines]
    return [
        write_numbers(np.array([getattr(summary, key) for summary in summaries], float), decimal)
        for key in FIGURES
    ]
