"""One histogram: its bars, its centre and spread, and what lies beyond its edges."""

from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor

from core.base.arrays import Floats
from core.base.messages import phrase
from core.numbers.format import figure, without_noise
from core.preview.column import ColumnPreview
from core.preview.summary import Histogram, Summary, normal_curve
from core.steps import Landmarks
from gui.kit import theme
from gui.language.translate import tr
from gui.plots.pane import HEADROOM, Pane, bar_options, padded

_REFERENCES_DRAWN = 100
_ROOM_FOR_MARKERS, _MARKER_LEVEL = 1.15, 0.93  # of the plot's height, to stand above every bar
_BAND_ALPHA = 40  # of 255, so that the bars stand out from it
_TALLEST_TO_PICKED = 40  # at most, so that a single selected row shows
_BEYOND = (
    phrase(("1 low value: {value}", "{count:,} values down to {value}")),
    phrase(("1 high value: {value}", "{count:,} values up to {value}")),
)
_SIGNS = "◀ {}", "{} ▶"


class Marks(NamedTuple):
    learned: list[float]
    references: list[float]

    @classmethod
    def of(cls, shown: ColumnPreview, side: int) -> "Marks":
        return cls(shown.learned_range(side), shown.references(side, _REFERENCES_DRAWN).tolist())


class Style(NamedTuple):
    landmarks: Landmarks
    curve: bool
    sd: str | None
    hold: bool


class Bars:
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
        self._picked = pane.add(pg.BarGraphItem(x0=[], x1=[], height=[]))
        self.markers = [pane.add(pg.TextItem(anchor=(end, 0.5))) for end in (0, 1)]
        self._centre = pane.add(pg.InfiniteLine())
        self._curve = pane.add(pg.PlotCurveItem(antialias=True))

    def draw(self, histogram: Histogram, summary: Summary, marks: Marks, style: Style) -> None:
        (landmarks, curve, sd, hold), (learned, references) = style, marks
        edges, counts, colours = histogram.edges, histogram.counts, theme.colours()
        drawn = summary, edges.tolist(), marks, style, colours
        if drawn == self._drawn and self.pane.shows_plot:  # as Before is, all through a drag
            return
        self.histogram, self._drawn = histogram, drawn
        self._bars.setOpts(**bar_options(histogram), brush=self.pane.fill)

        centre, band, self._caption = _landmarks(summary.matching(sd), landmarks)
        tint = QColor(self.pane.fill)
        tint.setAlpha(_BAND_ALPHA)
        self._band.setBrush(tint)
        self._band.setRegion(band)
        self._centre.setPen(pg.mkPen(colours.text, width=1.5, style=Qt.PenStyle.DashLine))
        self._centre.setValue(centre)

        xs, ys = normal_curve(summary, histogram) if curve else (np.empty(0), np.empty(0))
        self._curve.setVisible(curve)
        if curve:
            self._curve.setData(xs, ys, pen=pg.mkPen(colours.text, width=1.5))
        top = HEADROOM * max(counts.max(), ys.max(initial=0))
        span = padded(edges[0], edges[-1], *(() if any(histogram.beyond) else learned))
        if any(histogram.beyond):
            top *= _ROOM_FOR_MARKERS
        self.pane.show_plot(span, (0, top), hold=hold)
        for end, (count, value) in enumerate(
            zip(histogram.beyond, (summary.min, summary.max), strict=True)
        ):
            marker, words = self.markers[end], tr(_BEYOND[end], count=count, value=figure(value))
            marker.setVisible(count > 0)
            if count:
                marker.setText(_SIGNS[end].format(words), self.pane.ink)
                marker.fill = pg.mkBrush(colours.surface)
                marker.setZValue(20)
                marker.setPos(span[end], top * _MARKER_LEVEL)
        self.pane.mark_learned(np.repeat(learned, 3).tolist(), [0, top, np.nan] * len(learned))
        self.pane.mark_references(references, [top / 25] * len(references))
        self.point_at(None)

    def mark_picked(self, values: Floats, weight: int) -> None:
        """Darken the selected rows' part of each bar. Each value stands for `weight` rows."""
        self._picked.setVisible(len(values) > 0)
        if self.histogram is None or not len(values):
            return
        counts = np.histogram(values[~np.isnan(values)], self.histogram.edges)[0] * weight
        options, tallest = bar_options(self.histogram), self.histogram.counts.max()
        heights = np.where(counts, np.clip(counts, tallest / _TALLEST_TO_PICKED, tallest), 0)
        self._picked.setOpts(**options | {"height": heights}, brush=theme.colours().text)

    def span_at(self, x: float, y: float) -> tuple[float, float] | None:
        """Give the values that a marker or a bar at that place stands for."""
        if self.histogram is None:
            return None
        edges, place = (
            self.histogram.edges,
            self.pane.plot.getViewBox().mapViewToScene(QPointF(x, y)),
        )
        low, high = self._markers_at(place)
        if low or high:
            return (
                (-np.inf, np.nextafter(edges[0], -np.inf))
                if low
                else (np.nextafter(edges[-1], np.inf), np.inf)
            )
        bar = self.bar_at(place)
        if bar is None or bar >= len(edges) - 1:
            return None
        is_last = bar == len(edges) - 2  # only it includes its upper edge
        return edges[bar], edges[bar + 1] if is_last else np.nextafter(edges[bar + 1], -np.inf)

    def _markers_at(self, place: QPointF) -> list[bool]:
        return [m.isVisible() and m.sceneBoundingRect().contains(place) for m in self.markers]

    def bar_at(self, place: QPointF) -> int | None:
        box = self.pane.plot.getViewBox()
        if any(self._markers_at(place)):
            return None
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
