"""A grid of small histograms, each on its own axis."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from core.numbers.format import figure
from core.preview.summary import Histogram, Summary
from gui.kit import theme
from gui.language.translate import tr
from gui.plots.pane import Pane

ACROSS = 3
_LEFT, _RIGHT, _FLOOR, _CEILING = 0.04, 0.92, 0.24, 0.78  # within a tile of size 1


class Tiles:
    """Draws every tile into one plot: dozens of plots of their own could not follow a slider."""

    def __init__(self, pane: Pane) -> None:
        self._pane = pane
        self._bars = pane.add(pg.BarGraphItem(x0=[], x1=[], y0=[], height=[]))
        self._texts: list[pg.TextItem] = []

    def set_visible(self, visible: bool) -> None:
        for item in (self._bars, *self._texts):
            item.setVisible(visible)

    def draw(
        self,
        names: Sequence[str],
        histograms: Sequence[Histogram | None],
        summaries: Sequence[Summary | None],
    ) -> None:
        colours, metrics = theme.colours(), self._pane.fontMetrics()
        room = int(self._pane.width() / ACROSS * (_RIGHT - _LEFT))
        bars, texts = [np.empty((4, 0))], []
        for place, (name, histogram, summary) in enumerate(
            zip(names, histograms, summaries, strict=True)
        ):
            x, y = place % ACROSS, -(place // ACROSS) - 1
            title = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room)
            texts.append((title, colours.text, x + _LEFT, y + _CEILING, 1))
            if histogram is None or summary is None:
                continue
            counts, low, high = histogram.counts, summary.min, summary.max
            edges = x + np.linspace(_LEFT, _RIGHT, len(counts) + 1)
            heights = counts / counts.max() * (_CEILING - _FLOOR)
            bars.append(
                np.array([edges[:-1], edges[1:], np.full(len(counts), y + _FLOOR), heights])
            )
            span = tr("{low} to {high}", low=figure(low, high - low), high=figure(high, high - low))
            span = metrics.elidedText(span, Qt.TextElideMode.ElideRight, room + 12)
            texts.append((span, colours.muted, x + _LEFT, y + _FLOOR, 0))

        x0, x1, y0, height = np.concatenate(bars, axis=1)
        fill = self._pane.fill
        self._bars.setOpts(x0=x0, x1=x1, y0=y0, height=height, brush=fill, pen=fill)
        while len(self._texts) < len(texts):
            self._texts.append(self._pane.add_text())
        for item, (text, colour, at_x, at_y, anchor) in zip(self._texts, texts, strict=False):
            item.setText(text, colour)
            item.setAnchor((0, anchor))
            item.setPos(at_x, at_y)
        for item in self._texts[len(texts) :]:
            item.setText("")
