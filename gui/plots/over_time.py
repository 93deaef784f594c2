"""Over time: a line for each column or group, from the earliest row to the latest."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from core.base.arrays import Floats
from core.base.messages import Severity, note, phrase
from core.plan.jobs import job_of
from core.preview.cloud import Colouring, Span
from core.preview.column import ColumnPreview
from core.preview.over_time import TimeAxis, lines_of
from core.preview.sides import input_positions, ticked_inputs
from core.preview.summary import Summary
from core.preview.table import Preview
from gui.kit import theme
from gui.language.translate import tr
from gui.plots.chart import Axis
from gui.plots.cloud import separate_spans
from gui.plots.marks import SHAPES, Polyline
from gui.plots.row_dots import RowDots, RowPoints
from gui.plots.view import PENDING, ColumnPlotView, methods_of, values_title
from gui.state.document import Document

_KEY = phrase("Look for a drift, a jump between batches, or a value that stands alone.")
_UNTIMED = note(
    (
        "1 row is not drawn, as its time cannot be read.",
        "{count:,} rows are not drawn, as their times cannot be read.",
    )
)
_SOME = note("Up to {limit} columns are drawn at once. Click another in the list to see it.")
_MOST_JOINED = 500  # with more rows and no time, a line would only blacken the picture
_MOST_DOTTED = 60  # with more times, dots would hide the line


@dataclass(frozen=True)
class _Side:
    points: RowPoints  # the current column's rows
    lines: list[Floats]


@dataclass(frozen=True)
class _Picture:
    columns: Sequence[ColumnPreview]  # the current one first
    total: int  # with the ticked ones that are not drawn
    axis: TimeAxis
    sides: list[_Side | None]


def _picture_for(
    preview: Preview, shown: ColumnPreview, position: int, others: Sequence[int]
) -> _Picture:
    assert preview.scaling
    axis = TimeAxis.of(preview.scaling, position, len(SHAPES))
    beside = [] if axis.colours else ticked_inputs(preview, others)
    columns = [shown, *(other for other in beside if other.after)]

    def side_of(side: int) -> _Side | None:
        is_joined = axis.name or len(columns) > 1 or len(axis.xs) <= _MOST_JOINED
        lines = list(lines_of(axis, columns, side)) if is_joined else []

        def frame(across: Span, up: Span) -> tuple[Span, Span]:
            ends = np.hstack([[across, up], *lines])
            (left, bottom), (right, top) = np.fmin.reduce(ends, 1), np.fmax.reduce(ends, 1)
            return separate_spans((left, right), (bottom, top))

        points = RowPoints.of(axis.xs, shown.values_on(side), axis.colours, frame)
        return _Side(points, lines) if points else None

    total = len({position, *input_positions(preview)}) if len(columns) > 1 else 1
    return _Picture(columns, total, axis, [side_of(0), side_of(1) if shown.after else None])


class OverTimeView(ColumnPlotView):
    title = phrase("Over time")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._all = self.add_switch(tr("The other ticked columns too"))
        self.clouds = [RowDots(pane, document) for pane in self.sides]
        self._picture: _Picture | None = None
        self._job: str | None = None

    def draw(self) -> None:
        if not self.document.gesture:
            self._requests.withdraw()
        if (plan := self.document.plan).job != self._job:
            self._job, job = plan.job, job_of(plan)
            self._all.setChecked(bool(job and job.starts_from_first_row))
        super().draw()

    def show_message(self, text: str) -> None:
        self._picture = None
        super().show_message(text)

    def draw_column(self, shown: ColumnPreview, before: Summary) -> None:
        document, earlier = self.document, self._picture
        if not (earlier and earlier.columns[0].column is shown.column):
            self._picture = None
            self.before.show_message(tr(PENDING))  # or another column's line would have this name
            self.after.show_message("")
        preview, current = document.plot_data.preview, document.current
        others = [p for p in input_positions(preview)[: len(SHAPES)] if p != current]
        self._all.setVisible(bool(others) and not (earlier and earlier.axis.colours))
        others = others[: len(SHAPES) - 1] if self._all.isChecked() else []
        work = partial(_picture_for, preview, shown, current, others)
        self._requests.make(
            tr("Drawing"), lambda _: work(), self._show, document.refuse, follows=True
        )

    def _show(self, picture: _Picture) -> None:
        self._picture, axis, columns = picture, picture.axis, picture.columns
        doubts = (notice for notice in axis.notices if notice.severity > Severity.NOTE)
        hint = _SOME.with_values(limit=len(SHAPES)) if picture.total > len(SHAPES) else _KEY
        if axis.untimed:  # which a saved figure must say too
            self.explain(_UNTIMED.with_values(count=axis.untimed))
        else:
            self.explain(remark=tr(next(doubts, hint)))
        self._all.setVisible(self._all.isVisible() and not axis.colours)
        names = Colouring([shown.facts.name for shown in columns], np.empty(0, np.int8))
        self.legend.show_groups(names if len(columns) > 1 else axis.colours)
        several = tr("{count:,} columns", count=len(columns))
        if picture.total > len(columns):
            several = tr("{count:,} of {total:,} columns", count=len(columns), total=picture.total)
        self.before.subtitle.setText(several if len(columns) > 1 else tr(columns[0].title))
        self.after.subtitle.setText(methods_of(columns))
        for place, side in enumerate(picture.sides):
            if side:
                self._show_side(picture, place, side)

    def _show_side(self, picture: _Picture, place: int, side: _Side) -> None:
        pane, axis, is_single = self.sides[place], picture.axis, len(side.lines) < 2
        has_dots = not side.lines or (
            len(picture.columns) == 1 and (not axis.name or side.points.cloud.count <= _MOST_DOTTED)
        )
        is_faint = has_dots and not axis.name
        colours: Sequence[str] = theme.GROUP_COLOURS
        if is_single and not axis.colours:
            colours = ("edge" if is_faint else pane.fill,)
        lines = [
            Polyline(xs, ys, colour, 1 if len(xs) > _MOST_JOINED or is_faint else 1.6)
            for (xs, ys), colour in zip(side.lines, colours, strict=False)
        ]
        across, up = side.points.cloud.spans
        times = tr(axis.name) if axis.name else tr("Row in the file")
        self.clouds[place].draw(
            side.points,
            Axis(across, times, is_whole=axis.name is None, is_dated=axis.is_dated),
            Axis(up, values_title(picture.columns, place)),
            lines=lines[::-1],
            has_dots=has_dots,
            position=self.document.current,
        )
