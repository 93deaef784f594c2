"""One side of a before-and-after picture."""

import html
import math
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontMetrics
from PySide6.QtWidgets import QStackedWidget, QWidget

from core.numbers.format import figure, without_noise
from core.preview.cloud import Span
from core.preview.summary import Histogram
from gui.kit import theme
from gui.kit.tables import on_one_line
from gui.kit.widgets import SIDES, label, one_line, row, stack
from gui.language.translate import number, tr

Side = Literal["before", "after"]
HEADROOM = 1.06  # a histogram's height, as a multiple of its tallest bar
_TITLE_OVERHANG = 12  # pixels
_PADDING = 0.04  # of a span, at either end
_BAR_GAP = 0.04  # of a bar's width, on either side
_MOST_BARS_APART = 60  # the gaps between more would be thinner than a pixel
_TALLEST_TO_LOWEST = 80


class Pane(QWidget):
    """A heading, a plot or a message in its place, and a caption.

    The texts are Qt labels, because pyqtgraph's own would read a column's name as HTML.
    """

    def __init__(self, side: Side, title: str | None = None) -> None:
        super().__init__()
        self._side, title = side, tr(SIDES[side]) if title is None else title
        self._colours: theme.Colours | None = None
        self._held: dict[str, Span] = {}
        self.subtitle, self.caption = one_line(), one_line("muted")
        self.caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.message = label(look="muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.message.setMargin(24)

        axes = {edge: _NumberAxis(edge) for edge in ("left", "bottom")}
        self.view = pg.PlotWidget(self, background=None, axisItems=axes, enableMenu=False)
        self.view.setAccessibleName(tr("Plot: {side}", side=title))
        self.view.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.view.setAntialiasing(True)
        self.view.setMinimumSize(120, 80)
        self.plot = self.view.getPlotItem()
        for part in (self.view, self.plot):  # axes run that way in every language
            part.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        self.plot.setMouseEnabled(x=False, y=False)
        self.plot.disableAutoRange()
        self.plot.hideButtons()
        self.plot.setContentsMargins(0, 6, 10, 0)

        self._learned = self.add(pg.PlotCurveItem(connect="finite"))
        self._learned.setZValue(10)
        self._references = self.add(pg.ScatterPlotItem(symbol="d", size=10))
        self._references.setZValue(11)
        for marks in (self._learned, self._references):
            marks.hide()  # even an empty item takes time to paint, at each move of a slider

        self._pages = QStackedWidget()
        self._pages.addWidget(self.view)
        self._pages.addWidget(self.message)
        self.name = label(title, side)
        self.heading = heading = row(self.name, self.subtitle, spacing=8)
        heading.setStretch(1, 1)
        layout = stack(heading, self._pages, self.caption, spacing=2)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    @property
    def fill(self) -> QColor:
        return QColor(getattr(theme.colours(), f"{self._side}_fill"))

    @property
    def ink(self) -> QColor:
        return QColor(getattr(theme.colours(), self._side))

    @property
    def shows_plot(self) -> bool:
        return self._pages.currentWidget() is self.view

    def add(self, item: Any) -> Any:
        """Add an item for good. Items are reused, as making them anew is slow."""
        self.plot.addItem(item, ignoreBounds=True)
        return item

    def add_text(self, anchor: tuple[float, float] = (0, 0)) -> Any:
        """Add a text with next to no margin, so that it lines up with the marks."""
        item = self.add(pg.TextItem(anchor=anchor))
        item.textItem.document().setDocumentMargin(1)
        return item

    def name_rows(self, names: Sequence[str], widest: int = 130) -> None:
        """Label the levels 0, -1, -2, … of the left axis."""
        self.name_levels([(-place, name) for place, name in enumerate(names)], widest)

    def name_levels(
        self, names: Sequence[tuple[float, str]], widest: int = 130, step: int = 1
    ) -> None:
        """Label levels of the left axis. With a step, only some of the labels are on screen."""
        metrics, axis = self.fontMetrics(), self.plot.getAxis("left")
        whole = [(level, on_one_line(name)) for level, name in names]
        short = [
            (level, metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, widest))
            for level, name in whole[::step]
        ]
        axis.setTicks([short])
        axis.names = whole  # a figure may have more room
        title = metrics.height() if axis.labelText else 0
        axis.setWidth(max(metrics.horizontalAdvance(name) for _, name in short) + 12 + title)

    def title_axes(self, across: str = "", up: str = "") -> None:
        for edge, title in (("bottom", across), ("left", up)):
            self.plot.getAxis(edge).set_title(on_one_line(title))

    def mark_learned(self, xs: Sequence[float] = (), ys: Sequence[float] = ()) -> None:
        """Outline the range that the scaling was learned from. NaN lifts the pen."""
        if len(xs) or self._learned.isVisible():
            pen = pg.mkPen(theme.colours().learned, width=2, style=Qt.PenStyle.DotLine)
            points = np.array(xs, float), np.array(ys, float)
            self._learned.setData(*points, pen=pen, connect="finite")
            self._learned.setVisible(len(xs) > 0)

    def mark_references(self, xs: Sequence[float], ys: Sequence[float]) -> None:
        if len(xs) or len(self._references.data):
            colours = theme.colours()
            self._references.setData(xs, ys, brush=colours.learned, pen=colours.surface)
            self._references.setVisible(len(xs) > 0)

    def show_message(self, text: str) -> None:
        self.message.setText(text)
        self.caption.setText("")
        self._pages.setCurrentWidget(self.message)

    def show_plot(self, x: Span, y: Span, *, hold: bool = False) -> None:
        """Frame the data. Held axes only grow, so that a drag visibly moves what is drawn."""
        for name, (low, high) in (("x", widened(x)), ("y", widened(y))):
            if hold and name in self._held:
                low, high = min(low, self._held[name][0]), max(high, self._held[name][1])
            self._held[name] = low, high
        self.plot.setRange(xRange=self._held["x"], yRange=self._held["y"], padding=0)
        self.plot.getViewBox().prepareForPaint()  # or it does so in painting, and then paints again
        if (colours := theme.colours()) is not self._colours:
            self._colours = colours
            self.view.setBackground(colours.surface)
            for edge in ("left", "bottom"):
                self.plot.getAxis(edge).setPen(colours.edge)
                self.plot.getAxis(edge).setTextPen(colours.muted)
        self._pages.setCurrentWidget(self.view)


def bar_options(histogram: Histogram) -> dict[str, Any]:
    """Give bars with thin gaps, and tall enough that a lone outlier shows."""
    edges, counts = histogram.edges, histogram.counts
    gaps = np.diff(edges) * (_BAR_GAP if len(counts) <= _MOST_BARS_APART else 0)
    heights = np.where(counts, np.maximum(counts, counts.max() / _TALLEST_TO_LOWEST), 0)
    return {
        "x0": edges[:-1] + gaps,
        "x1": edges[1:] - gaps,
        "height": heights,
        "pen": pg.mkPen(None),
    }


def padded(*values: float) -> Span:
    """Give a span that holds all the values, with a little room."""
    low, high = min(values), max(values)
    margin = high * _PADDING - low * _PADDING  # high - low could overflow
    return low - margin, high + margin


def span_of_rows(count: int) -> Span:
    """Give the span that holds the levels 0, -1, -2, … of so many named rows."""
    return 0.4 - count, 0.6


def widened(span: Span) -> Span:
    """Give some length to a span that has none."""
    margin = 0 if span[0] < span[1] else abs(span[0]) / 10 or 1
    return span[0] - margin, span[1] + margin


class _NumberAxis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, edge: str) -> None:
        self.title = ""
        self.names: list[tuple[float, str]] | None = None  # in place of numbers
        super().__init__(edge, maxTickLength=4)
        self.enableAutoSIPrefix(False)  # or an axis up to 0.5 is multiplied by 1,000
        self.setStyle(maxTickLevel=0, tickTextOffset=3)
        self.setTickDensity(1.3)
        self.counts_rows = False

    def set_title(self, title: str) -> None:
        if title != self.title:
            self.title = title
            self._fit_title()
            self.resizeEvent()

    def setTicks(self, ticks: list[list[tuple[float, str]]] | None) -> None:
        super().setTicks(ticks)
        self.names = None if ticks is None else [tick for level in ticks for tick in level]

    def resizeEvent(self, event: object = None) -> None:
        if self.title and self.label is not None:
            self._fit_title()
        super().resizeEvent(event)

    def _fit_title(self) -> None:
        """Shorten the title to the axis, as pyqtgraph would cut off both of its ends."""
        length = self.height() if self.orientation == "left" else self.width()
        room = int(length) + _TITLE_OVERHANG
        text = QFontMetrics(self.font()).elidedText(self.title, Qt.TextElideMode.ElideMiddle, room)
        if self.labelText != html.escape(text):
            self.setLabel(html.escape(text))
            self.showLabel(bool(text))

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        """Keep only as many ticks as have room for their labels."""
        levels = super().tickValues(low, high, size)
        if not levels:
            return []
        spacing, values = levels[0]
        values = [value for value in values if not (self.counts_rows and value % 1)]
        if self.orientation == "bottom" and values:
            labels = self.tickStrings(values, 1, spacing)
            widest = max(map(QFontMetrics(self.font()).horizontalAdvance, labels)) + 10
            values = values[:: math.ceil(widest / (size * (spacing / abs(high - low))))]
        return [(spacing, values)]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        return [number(figure(without_noise(value * scale, spacing), spacing)) for value in values]
