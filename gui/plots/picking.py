"""Selecting rows in a plot by a click or a drag, and naming the row under the pointer."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRect, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QRubberBand, QToolTip

from core.base.arrays import Flags, Floats, Indices
from core.base.messages import first_few
from core.preview.across_rows import row_titles
from core.preview.cloud import Span
from gui.kit import theme
from gui.kit.widgets import tooltip
from gui.language.translate import tr
from gui.plots.pane import Pane
from gui.state.document import Document

_REACH = 7  # pixels from a dot's middle
_ROWS_NAMED, MOST_RINGS = 3, 2000


@dataclass(frozen=True, eq=False)
class Dots:
    xs: Floats
    ys: Floats
    rows_of: Callable[[int], Indices]  # the rows that a dot stands for
    position_of: Callable[[int], int | None] = lambda _: None  # the column that it shows


def within(values: Floats, span: Span) -> Flags:
    return (values >= span[0]) & (values <= span[1])


class RowPicker(QObject):
    """Selects the rows of a dot that is clicked. Drags and other clicks are left to the view."""

    dragged = Signal(object, object)  # the spans across and up
    missed = Signal(float, float)  # a click where there is no dot

    def __init__(self, pane: Pane, document: Document) -> None:
        super().__init__(pane)
        self._pane, self._document = pane, document
        self.dots: Dots | None = None
        self._rings = pane.add(pg.ScatterPlotItem(size=11, brush=None))
        self._rings.setZValue(12)
        self._rings.hide()
        self._band = QRubberBand(QRubberBand.Shape.Rectangle, pane.view.viewport())
        self._start: QPoint | None = None
        self._pointed: int | None = None
        pane.view.viewport().installEventFilter(self)
        document.table_changed.connect(self._forget)

    def ring(self, xs: Floats, ys: Floats) -> None:
        """Mark the places of the selected rows."""
        known = np.flatnonzero(~np.isnan(xs) & ~np.isnan(ys))[:MOST_RINGS]
        if len(known) or len(self._rings.data):
            self._rings.setData(xs[known], ys[known], pen=pg.mkPen(theme.colours().text, width=1.6))
            self._rings.setVisible(len(known) > 0)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent):
            return False
        spot, is_left = event.position().toPoint(), event.button() == Qt.MouseButton.LeftButton
        if event.type() == QEvent.Type.MouseButtonPress and is_left:
            self._start = spot
        elif event.type() == QEvent.Type.MouseButtonRelease and is_left and self._start:
            start, self._start = self._start, None
            self._band.hide()
            self._finish(start, spot)
        elif event.type() == QEvent.Type.MouseMove and self._start:
            self._band.setGeometry(QRect(self._start, spot).normalized())
            self._band.show()
        elif event.type() == QEvent.Type.MouseMove:
            self._name_row_at(spot)
        return False

    def _forget(self) -> None:
        if not self._pane.isVisible():  # one on show has been given the new table's dots already
            self.dots = None

    def _finish(self, start: QPoint, end: QPoint) -> None:
        first, last = self._in_plot(start), self._in_plot(end)
        if (end - start).manhattanLength() >= QApplication.startDragDistance():
            xs, ys = sorted([first.x(), last.x()]), sorted([first.y(), last.y()])
            self.dragged.emit(tuple(xs), tuple(ys))
        elif (dots := self.dots) and (dot := self._dot_at(end)) is not None:
            self._document.picked.pick(lambda: dots.rows_of(dot), dots.position_of(dot))
        else:
            self._document.picked.clear()
            self.missed.emit(last.x(), last.y())

    def _name_row_at(self, spot: QPoint) -> None:
        dot, scaling = self._dot_at(spot), self._document.preview.scaling
        if dot == self._pointed:
            return
        self._pointed, names = dot, ""
        if self.dots and dot is not None and scaling:
            rows = self.dots.rows_of(dot)[: _ROWS_NAMED + 1]
            names = tr(first_few(row_titles(scaling, rows), _ROWS_NAMED))
        QToolTip.showText(self._pane.view.mapToGlobal(spot), tooltip(names), self._pane.view)

    def _dot_at(self, spot: QPoint) -> int | None:
        if self.dots is None or not len(self.dots.xs):
            return None
        place, (across, up) = self._in_plot(spot), self._pane.plot.getViewBox().viewPixelSize()
        with np.errstate(all="ignore"):
            gaps = np.hypot((self.dots.xs - place.x()) / across, (self.dots.ys - place.y()) / up)
        nearest = int(np.argmin(np.nan_to_num(gaps, nan=np.inf)))
        return nearest if gaps[nearest] <= _REACH else None

    def _in_plot(self, spot: QPoint) -> QPointF:
        view = self._pane.view
        return QPointF(self._pane.plot.getViewBox().mapSceneToView(view.mapToScene(spot)))
