"""Row order: the current column's values from the first row to the last."""

from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg

from core.base.messages import phrase
from core.preview.cloud import colouring
from core.preview.column import ColumnPreview
from core.preview.in_order import in_order
from core.preview.summary import Summary
from core.table.column import Column
from gui.kit import theme
from gui.kit.widgets import one_line
from gui.language.translate import tr
from gui.plots.cloud import SHAPES, Legend
from gui.plots.row_dots import Placed, RowDots
from gui.plots.view import PENDING, ColumnView, value_title
from gui.state.document import Document
from gui.state.runner import Requests

_KEY = phrase("Look for a drift, a jump between batches, or a value that stands alone.")
_MOST_JOINED = 500  # with more dots, a line would only blacken the picture


@dataclass(frozen=True)
class _Picture:
    shown: ColumnPreview
    placed: list[Placed | None]


def _picture_for(shown: ColumnPreview, labels: Column | None) -> _Picture:
    kept = shown.result.rows.kept if shown.result else None
    groups = colouring(labels, len(SHAPES), kept) if labels else None
    sides = (0, 1) if shown.after else (0,)
    return _Picture(shown, [Placed.of(*in_order(shown, side), groups) for side in sides])


class InOrderView(ColumnView):
    title = phrase("Row order")
    is_usual = False

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        key = one_line("muted")
        key.setText(tr(_KEY))
        self.controls.addWidget(key)
        self.legend = Legend()
        self.canvas_layout.addWidget(self.legend)
        panes = self.before, self.after
        self._lines = [pane.add(pg.PlotCurveItem(antialias=True)) for pane in panes]
        self.clouds = [RowDots(pane, document) for pane in panes]
        for pane in panes:
            pane.caption.hide()
            pane.plot.getAxis("bottom").counts_rows = True
        self._picture: _Picture | None = None
        self._requests = Requests(document.drawing)

    def draw(self) -> None:
        if not self.document.gesture:
            self._requests.withdraw()
        super().draw()

    def show_message(self, text: str) -> None:
        self._picture = None
        self.legend.hide()
        super().show_message(text)

    def draw_column(self, shown: ColumnPreview, before: Summary) -> None:
        document, earlier = self.document, self._picture
        if earlier and earlier.shown is shown:
            self._show(earlier)
            return
        if not (earlier and earlier.shown.column is shown.column):
            self.before.show_message(tr(PENDING))  # or another column's dots would have this name
            self.after.show_message("")
        assert document.table
        groups = document.plotted.preview.plan.active_rows.groups if shown.pools_groups else ()
        labels = document.table.columns[groups[0]] if groups else None
        self._requests.make(
            tr("Drawing"),
            lambda _: _picture_for(shown, labels),
            self._show,
            document.refuse,
            follows=True,
        )

    def _show(self, picture: _Picture) -> None:
        self._picture, shown = picture, picture.shown
        for side, placed in enumerate(picture.placed):
            if placed is None:
                continue
            pane, cloud = (self.before, self.after)[side], placed.cloud
            is_joined = cloud.count <= _MOST_JOINED and placed.groups is None
            xs, ys = (cloud.xs, cloud.ys) if is_joined else (np.empty(0), np.empty(0))
            self._lines[side].setData(xs, ys, pen=pg.mkPen(theme.colours().edge))
            self.legend.show_groups(placed.groups)
            pane.title_axes(tr("Row in the file"), value_title(shown, side))
            hold = bool(self.document.gesture)
            self.clouds[side].draw(placed, self.document.current, hold=hold)
