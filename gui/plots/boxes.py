"""Box plots of several columns on one shared axis."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg

from core.base.messages import phrase
from core.preview.cloud import Span
from core.preview.summary import Summary
from gui.kit import theme
from gui.plots.pane import Pane

BOX_KEY = phrase("Box: the middle half. Line: the median. Dots: outliers.")
_HALF_BOX = 0.3


class Boxes:
    """Draws the first column at the top. A few items draw all the boxes, which keeps it quick."""

    def __init__(self, pane: Pane) -> None:
        self._pane = pane
        self._whiskers = pane.add(pg.PlotCurveItem(connect="pairs"))
        self._boxes = pane.add(pg.BarGraphItem(x0=[], x1=[], y0=[], y1=[]))
        self._medians = pane.add(pg.PlotCurveItem(connect="pairs"))
        self._outliers = pane.add(pg.ScatterPlotItem(size=4, pen=None))
        self._arrows = [
            pane.add(pg.ScatterPlotItem(size=10, pen=None, symbol=s)) for s in ("t3", "t2")
        ]
        self.values = self.xs = self.levels = np.empty(0)  # of the outliers
        self.span: Span = -np.inf, np.inf

    def set_visible(self, visible: bool) -> None:
        for item in (self._whiskers, self._boxes, self._medians, self._outliers, *self._arrows):
            item.setVisible(visible)

    def draw(self, summaries: Sequence[Summary | None], span: Span = (-np.inf, np.inf)) -> None:
        """Outliers beyond the span become arrows at its ends."""
        drawn = [summary for summary in summaries if summary]
        levels = -np.flatnonzero([summary is not None for summary in summaries]).astype(float)
        ink = pg.mkPen(self._pane.ink, width=1.2)
        self._whiskers.setData(
            np.ravel([s.whiskers for s in drawn]), np.repeat(levels, 2), pen=ink, connect="pairs"
        )
        self._boxes.setOpts(
            x0=[summary.q1 for summary in drawn],
            x1=[summary.q3 for summary in drawn],
            y0=levels - _HALF_BOX,
            y1=levels + _HALF_BOX,
            brush=self._pane.fill,
            pen=ink,
        )
        self._medians.setData(
            np.repeat([summary.median for summary in drawn], 2),
            np.ravel([levels - _HALF_BOX, levels + _HALF_BOX], order="F"),
            pen=pg.mkPen(theme.colours().text, width=1.5),
            connect="pairs",
        )
        self.values = np.concatenate([[], *(summary.outliers for summary in drawn)])
        self.levels = np.repeat(levels, np.array([len(summary.outliers) for summary in drawn], int))
        self.span, self.xs = span, self.values.clip(*span)
        is_within = self.xs == self.values
        self._outliers.setData(self.xs[is_within], self.levels[is_within], brush=self._pane.ink)
        for arrows, beyond in zip(
            self._arrows, (self.values < span[0], self.values > span[1]), strict=True
        ):
            lines = np.unique(self.levels[beyond])
            arrows.setData(np.resize(self.xs[beyond], len(lines)), lines, brush=self._pane.ink)
