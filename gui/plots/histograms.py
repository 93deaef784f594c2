"""Before and after: two histograms of the current column."""

from functools import partial
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QCheckBox, QSpinBox

from core.base.messages import phrase
from core.methods import Landmarks
from core.numbers.format import figure, without_noise
from core.preview.column import ColumnPreview
from core.preview.summary import Histogram, Summary, normal_curve, suggested_bins
from core.scaling.plan import NO_STEPS
from gui.kit import theme
from gui.kit.widgets import label, named, one_line, tooltip
from gui.language.translate import tr
from gui.plots.pane import Pane, bar_options, padded
from gui.plots.view import LEARNED_KEY, REFERENCE_KEY, ColumnView
from gui.state.document import Document

_REFERENCES_DRAWN = 100


class HistogramsView(ColumnView):
    title = phrase("Before and after")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.drawings = [_Drawing(self.before), _Drawing(self.after)]
        self._bins = named(QSpinBox(minimum=2, maximum=200), tr("Number of bars"))
        self._curve = QCheckBox(tr("Normal curve"))
        self._curve.setToolTip(tooltip(tr("Draw the bell curve that has the same mean and SD.")))
        self._verdict = one_line()
        self._verdict.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        for control in (label(tr("Bars")), self._bins, self._curve):
            self.controls.addWidget(control)
        self.controls.addWidget(self._verdict, 1)

        self._suggest_bins()
        self._bins.valueChanged.connect(self.refresh)
        self._curve.toggled.connect(self.refresh)
        document.table_changed.connect(self._suggest_bins)
        for drawing in self.drawings:
            drawing.pane.view.scene().sigMouseMoved.connect(partial(self._hover, drawing))

    def draw(self) -> None:
        shown = self.document.shown
        self._verdict.setText(_verdict(shown) if shown and shown.after else "")
        super().draw()

    def draw_column(self, shown: ColumnPreview, before: Summary) -> None:
        histograms = shown.histograms(self._bins.value())
        landmarks, sd = shown.plan.steps[-1].method.landmarks, self.document.preview.plan.sd
        style = _Style(landmarks, self._curve.isChecked(), sd, hold=False)
        self.drawings[0].draw(histograms[0], before, _Marks.of(shown, 0), style)
        if histograms[1] and shown.after:
            style = style._replace(hold=bool(self.document.gesture))
            self.drawings[1].draw(histograms[1], shown.after, _Marks.of(shown, 1), style)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        for drawing in self.drawings:
            drawing.point_at(None)

    def _suggest_bins(self) -> None:
        if table := self.document.table:
            self._bins.setValue(suggested_bins(table.height))

    def _hover(self, hovered: "_Drawing", place: QPointF) -> None:
        bar = hovered.bar_at(place)
        for drawing in self.drawings:
            drawing.point_at(bar)


def _verdict(shown: ColumnPreview) -> str:
    words = [tr("Same shape, new units.")]
    if shown.plan.steps == NO_STEPS and shown.keeps_shape:
        words = [tr("No step changes it.")]
    elif shown.pools_groups:
        words = [tr("All groups together, each scaled by itself.")]
    elif shown.before and shown.after and not shown.keeps_shape:
        old, new = (figure(round(summary.skew, 2)) for summary in (shown.before, shown.after))
        words = [
            tr("The skew stays at {skew}.", skew=old)
            if old == new
            else tr("New shape: the skew goes from {old} to {new}.", old=old, new=new)
        ]
    if len(shown.references(0, 1)):
        words.append(tr(REFERENCE_KEY))
    elif shown.learned_range(0):
        words.append(tr(LEARNED_KEY))
    elif shown.keeps_shape and shown.before and shown.before.blanks:
        wording = phrase(("1 cell has no number.", "{count:,} cells have no number."))
        words.append(tr(wording, count=shown.before.blanks))
    return " ".join(words)


class _Marks(NamedTuple):
    learned: list[float]
    references: list[float]

    @classmethod
    def of(cls, shown: ColumnPreview, side: int) -> "_Marks":
        return cls(shown.learned_range(side), shown.references(side, _REFERENCES_DRAWN).tolist())


class _Style(NamedTuple):
    landmarks: Landmarks
    curve: bool
    sd: str | None
    hold: bool


class _Drawing:
    """A histogram with its centre, its spread and the bar under the pointer."""

    def __init__(self, pane: Pane) -> None:
        self.pane = pane
        self.histogram: Histogram | None = None
        self._caption = ""
        self._drawn: tuple[object, ...] = ()
        pane.plot.getAxis("left").counts_rows = True
        self._band = pane.add(pg.LinearRegionItem(movable=False, pen=pg.mkPen(None)))
        self._bars = pane.add(pg.BarGraphItem(x0=[], x1=[], height=[]))
        self._pointed = pane.add(pg.BarGraphItem(x0=[], x1=[], height=[]))
        self._centre = pane.add(pg.InfiniteLine())
        self._curve = pane.add(pg.PlotCurveItem(antialias=True))

    def draw(self, histogram: Histogram, summary: Summary, marks: _Marks, style: _Style) -> None:
        (landmarks, curve, sd, hold), (learned, references) = style, marks
        edges, counts, colours = histogram.edges, histogram.counts, theme.colours()
        drawn = summary, edges.tolist(), marks, style, colours
        if drawn == self._drawn and self.pane.shows_plot:  # as Before is, all through a drag
            return
        self.histogram, self._drawn = histogram, drawn
        self._bars.setOpts(**bar_options(histogram), brush=self.pane.fill)

        centre, band, self._caption = _landmarks(summary.matching(sd), landmarks)
        tint = QColor(self.pane.fill)
        tint.setAlpha(40)
        self._band.setBrush(tint)
        self._band.setRegion(band)
        self._centre.setPen(pg.mkPen(colours.text, width=1.5, style=Qt.PenStyle.DashLine))
        self._centre.setValue(centre)

        xs, ys = normal_curve(summary, histogram) if curve else (np.empty(0), np.empty(0))
        self._curve.setData(xs, ys, pen=pg.mkPen(colours.text, width=1.5))
        top = 1.06 * max(counts.max(), ys.max(initial=0))
        self.pane.show_plot(padded(edges[0], edges[-1], *learned), (0, top), hold=hold)
        self.pane.mark_learned(np.repeat(learned, 3).tolist(), [0, top, np.nan] * len(learned))
        self.pane.mark_references(references, [top / 25] * len(references))
        self.point_at(None)

    def bar_at(self, place: QPointF) -> int | None:
        box = self.pane.plot.getViewBox()
        if self.histogram is None or not box.sceneBoundingRect().contains(place):
            return None
        bar = int(np.searchsorted(self.histogram.edges, box.mapSceneToView(place).x())) - 1
        return bar if bar >= 0 else None

    def point_at(self, bar: int | None) -> None:
        if self.histogram is None or not self.pane.shows_plot:
            return
        if bar is None or bar >= len(self.histogram.counts):
            self._pointed.hide()
            self.pane.caption.setText(self._caption)
            return
        (low, high), count = self.histogram.edges[bar : bar + 2], self.histogram.counts[bar]
        self._pointed.setOpts(x0=[low], x1=[high], height=[count], brush=self.pane.ink, pen=None)
        self._pointed.show()
        wording = phrase(("1 row from {low} to {high}", "{count:,} rows from {low} to {high}"))
        width = high - low
        start, end = (figure(without_noise(edge, width), 10 * width) for edge in (low, high))
        self.pane.caption.setText(tr(wording, count=count, low=start, high=end))


def _landmarks(summary: Summary, kind: Landmarks) -> tuple[float, tuple[float, float], str]:
    """Give the centre, the band around it, and the words for both."""
    mean, sd = summary.mean, summary.sd
    if kind is Landmarks.MEAN_AND_SD:
        return (
            mean,
            (mean - sd, mean + sd),
            tr("Mean {mean} (line), SD {sd} (band)", mean=summary.shown("mean"), sd=figure(sd)),
        )
    median, q1, q3 = map(summary.shown, ("median", "q1", "q3"))
    return (
        summary.median,
        (summary.q1, summary.q3),
        tr("Median {median}, middle half {q1} to {q3}", median=median, q1=q1, q3=q3),
    )
