"""The normal Q-Q plot, for judging a change of shape."""

from collections.abc import Callable

import pyqtgraph as pg
from PySide6.QtCore import Qt

from core.base.arrays import Floats, Indices
from core.base.messages import phrase
from core.preview.column import ColumnPreview
from core.preview.summary import Summary, against_normal
from gui.kit import theme
from gui.kit.widgets import label
from gui.language.translate import tr
from gui.plots.pane import Pane, padded
from gui.plots.view import ColumnView, value_title
from gui.state.document import Document

_KEY = phrase(
    "Bell-shaped data lies along the line. A bend means a long tail, and steps mean ties."
)


class QQView(ColumnView):
    title = phrase("Q-Q plot")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.controls.addWidget(label(tr(_KEY), "muted", wrap=True))
        self.explain(_KEY)
        panes = self.before, self.after
        for pane in panes:
            pane.caption.hide()
        self._lines = {pane: pane.add(pg.PlotCurveItem(antialias=True)) for pane in panes}
        self.dots = {pane: pane.add(pg.ScatterPlotItem(size=6, pen=None)) for pane in panes}

    def draw_column(self, shown: ColumnPreview, before: Summary) -> None:
        for side, pane in enumerate((self.before, self.after)):
            pane.title_axes(tr("Normal quantiles"), value_title(shown, side))
        self._draw_side(self.before, shown.ordered.take, before)
        if shown.after:
            self._draw_side(self.after, shown.ranked_after, shown.after)

    def _draw_side(self, pane: Pane, ranked: Callable[[Indices], Floats], summary: Summary) -> None:
        scores, ranks, line = against_normal(summary.count, summary)
        pen = pg.mkPen(theme.colours().text, width=1.2, style=Qt.PenStyle.DashLine)
        self._lines[pane].setData(scores[[0, -1]], line, pen=pen)
        self.dots[pane].setData(scores, ranked(ranks), brush=pane.fill)
        hold = bool(self.document.gesture) and pane is self.after
        pane.show_plot(padded(*scores[[0, -1]]), padded(summary.min, summary.max, *line), hold=hold)
