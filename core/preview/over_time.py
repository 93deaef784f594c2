"""Columns as lines over time or, without a time, against the numbers of their rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.base.arrays import Floats, Indices
from core.base.messages import Joined, Message
from core.pipeline.rows import StepRows
from core.pipeline.scaling import Scaling
from core.preview.cloud import Colouring, Span, colouring
from core.preview.column import ColumnPreview

_BUCKETS = 1000  # more than a plot has pixels across
_MOST_SERIES = 200  # with more, lines would only blacken the picture
_TICK_STEPS = (
    *((f"{n}s", n, "%H:%M:%S") for n in (1, 5, 15)),
    *((f"{n}min", 60 * n, "%H:%M") for n in (1, 5, 15)),
    *((f"{n}h", 3600 * n, "%m-%d %H:%M") for n in (1, 3, 6, 12)),
    *((f"{n}D", 86_400 * n, "%Y-%m-%d") for n in (1, 2, 7, 14)),
    *((f"{n}MS", 2_630_000 * n, "%Y-%m") for n in (1, 2, 3, 6)),
    *((f"{n}YS", 31_560_000 * n, "%Y") for n in (1, 2, 5, 10, 20, 50, 100, 500)),
)


@dataclass(frozen=True, eq=False)
class TimeAxis:
    xs: Floats  # for each of the table's rows
    name: Joined | None  # of the column that gives them. None is the rows' numbers in the file.
    is_dated: bool  # then they are seconds since 1970
    series: list[Indices]  # each group's rows, in time order
    untimed: int  # how many rows they lack, as those have no time
    colours: Colouring | None
    notices: Sequence[Message]
    rows: StepRows  # which stays in the cache while it is held

    @classmethod
    def of(cls, scaling: Scaling, position: int, colour_count: int) -> "TimeAxis":
        """Follow the groups of that column's steps, or else the plan's."""
        table, plan = scaling.table, scaling.plan
        own = map(plan.active_rows.groups_of, plan.chain(position) if plan[position].ticked else ())
        by = next(filter(None, own), plan.active_rows.groups)
        rows = StepRows.of(table, plan, scaling.rows, by, (), in_time=True)
        timeline = rows.timeline
        times, series = timeline and timeline.times, list[Indices]()
        untimed = 0
        if timeline:
            order, groups = timeline.order, timeline.groups
            if times:
                has_time = ~np.isnan(times.numbers[order])
                order, groups, untimed = order[has_time], groups[has_time], int((~has_time).sum())
            if not rows.groups or len(rows.groups) <= _MOST_SERIES:
                series = np.split(order, np.flatnonzero(np.diff(groups)) + 1)
        colours = colouring(table.columns[by[0]], colour_count, scaling.rows.kept) if by else None
        rest = series, untimed, colours, [rows.obstacle] if rows.obstacle else rows.notices, rows
        if not (timeline and times):
            return cls(np.asarray(table.cells.index, float), None, False, *rest)
        is_dated = times.seconds is not None
        xs = times.numbers if times.seconds is None else times.seconds
        return cls(xs, timeline.column, is_dated, *rest)

    def line(self, values: Floats, colour: int | None = None) -> Floats:
        """Give the x and y of each group's line, or of those of one colour, with NaN between."""
        members = self.colours.members if self.colours and colour is not None else None
        parts = (
            np.append(_thinned(self.xs[rows], values[rows]), np.full((2, 1), np.nan), axis=1)
            for rows in self.series
            if members is None or members[rows[0]] == colour
        )
        return np.hstack([np.empty((2, 0)), *parts])


def lines_of(axis: TimeAxis, columns: Sequence[ColumnPreview], side: int) -> Iterator[Floats]:
    """Give a line for each colour: that of a column or, for a single one, that of its groups."""
    if len(columns) == 1 and axis.colours:
        values = columns[0].values_on(side)
        return (axis.line(values, colour) for colour in range(len(axis.colours.labels)))
    return (axis.line(shown.values_on(side)) for shown in columns)


def date_ticks(span: Span, most: int) -> list[tuple[float, str]]:
    """Give round dates within a span of seconds, each with its label."""
    fitting = (step for step in _TICK_STEPS if (span[1] - span[0]) / step[1] < most)
    frequency, _, spelling = next(fitting, _TICK_STEPS[-1])
    start, end = (pd.Timestamp(int(seconds), unit="s") for seconds in span)
    origin = start.normalize()
    if frequency.endswith("S"):  # the starts of months or years
        years = int(frequency[:-2]) if frequency.endswith("YS") else 1
        origin = origin.replace(year=max(start.year - start.year % years, 1), month=1, day=1)
    ticks = pd.date_range(origin, end, freq=frequency, unit="s")
    return [(tick.timestamp(), tick.strftime(spelling)) for tick in ticks[ticks >= start]]


def _thinned(xs: Floats, ys: Floats) -> Floats:
    """Keep each short stretch's lowest and highest point, which draw the same picture."""
    if (size := -(-len(ys) // _BUCKETS)) <= 2:
        return np.array([xs, ys])
    stretches = np.append(ys, np.full(-len(ys) % size, np.nan)).reshape(-1, size)
    is_blank = np.isnan(stretches)
    lows = np.where(is_blank, np.inf, stretches).argmin(axis=1)
    highs = np.where(is_blank, -np.inf, stretches).argmax(axis=1)
    kept = (np.sort([lows, highs], axis=0) + size * np.arange(len(stretches))).T.ravel()
    return np.array([xs[kept], ys[kept]])
