"""A chart as pyqtgraph's items. The screen and a figure differ only in the frame."""

import html
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QTextOption
from PySide6.QtWidgets import QGraphicsRectItem

from gui.kit.tables import on_one_line
from gui.plots.axes import TICK, far_boxes, ticks_across, ticks_up
from gui.plots.chart import Axis, Chart, Ticks
from gui.plots.marks import ACROSS_THE_PLOT, Frame, Mark, Text

_OVERHANG = 80  # pixels by which a tick's label may pass the end of its axis


class ChartView(pg.GraphicsView):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(background=None)
        # Marks come in pixels, so a PlotItem would add nothing but 10 ms for its making.
        self._up, self._across = _AxisItem("left"), _AxisItem("bottom")
        self._box = QGraphicsRectItem()
        self._box.setFlag(QGraphicsRectItem.GraphicsItemFlag.ItemClipsChildrenToShape)
        self._box.setPen(Qt.PenStyle.NoPen)
        self._items: dict[type, list[Any]] = defaultdict(list)  # reused, as making them is slow
        for part in (self._box, self._up, self._across):
            self.addItem(part)
        self.setAntialiasing(True)
        self.setLayoutDirection(Qt.LayoutDirection.LeftToRight)  # as axes run in every language

    def draw(self, chart: Chart, frame: Frame, room: QRectF) -> bool:
        """Show it in its frame, with the axes in the room around. Tell whether all of it fits."""
        box = frame.box
        across = ticks_across(chart.x_axis, frame, room) if chart.x_axis.is_shown else ()
        up = ticks_up(chart.y_axis, frame, room) if chart.y_axis.is_shown else ()
        self._box.setRect(box.adjusted(0, 0, 0.5, 0.5))
        self._across.place(
            chart.x_axis, QRectF(box.bottomLeft(), QPointF(box.right(), room.bottom()))
        )
        self._up.place(chart.y_axis, QRectF(QPointF(room.left(), box.top()), box.bottomLeft()))
        fits = self._across.show_axis(chart.x_axis, across, frame, box.width())
        fits &= self._up.show_axis(chart.y_axis, up, frame, box.height())
        self._show_marks([*chart.marks, *chart.selection, *_far_labels(chart, frame)], frame)
        return fits and len(up) >= len(chart.y_axis.names or ())

    def viewRect(self) -> QRectF:
        """pyqtgraph leaves out the dots beyond it, and a figure may be larger than this widget."""
        return self._box.rect()

    def _show_marks(self, marks: list[Mark], frame: Frame) -> None:
        spare = {kind: items[::-1] for kind, items in self._items.items()}
        for depth, mark in enumerate(part for whole in marks for part in whole.parts(frame)):
            if spare.get(kind := type(mark)):
                item = spare[kind].pop()
            else:
                self._items[kind].append(item := mark.new_item())
                if mark.is_clipped:
                    item.setParentItem(self._box)
                else:
                    self.addItem(item)
            item.show()
            item.setZValue(depth + 1)
            mark.set_up(item, frame)
        for items in spare.values():
            for item in items:
                item.hide()


def _far_labels(chart: Chart, frame: Frame) -> Iterator[Text]:
    sides = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight
    for text, box, side in zip(chart.far_values, far_boxes(chart, frame), sides, strict=True):
        if box:
            down = round((box.bottom() - frame.box.top()) / frame.text_style.line)
            yield Text(text, *ACROSS_THE_PLOT, frame.y_span[1], side=side, lines_down=down)


class _AxisItem(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, edge: str) -> None:
        super().__init__(edge, maxTickLength=TICK)
        self._look: object = None
        self.enableAutoSIPrefix(False)
        self.setStyle(tickTextOffset=2, hideOverlappingLabels=_OVERHANG)
        self.label.document().setDefaultTextOption(QTextOption(Qt.AlignmentFlag.AlignHCenter))

    def place(self, axis: Axis, strip: QRectF) -> None:
        self.setVisible(axis.is_shown)
        if self.orientation == "left":
            self.setWidth(strip.width())
            self.setRange(strip.bottom(), strip.top())
        else:
            self.setHeight(strip.height())
            self.setRange(strip.left(), strip.right())
        self.setGeometry(strip)

    def show_axis(self, axis: Axis, ticks: Ticks, frame: Frame, length: float) -> bool:
        """Tell whether its title has room."""
        text_style, is_screen = frame.text_style, frame.medium == "screen"
        length += text_style.line
        lines = text_style.wrapped(on_one_line(axis.title), length)
        short = [text_style.shortened(line, length) for line in lines]
        if (look := (short, frame.colours, text_style.font.key())) != self._look:
            self._look = look
            pen = QPen(frame.colour("edge" if is_screen else "text"), 1 if is_screen else 0.8)
            self.setPen(pen)
            self.setTextPen(frame.colour("muted" if is_screen else "text"))
            self.setTickFont(text_style.font)
            self.label.setFont(text_style.font)
            self.label.setTextWidth(
                max(map(text_style.width, short), default=0) + 2 * text_style.line
            )
            self.setLabel("<br>".join(map(html.escape, short)))
            self.resizeEvent()  # which places the title
        self.setTicks([ticks])
        return short == lines

    def boundingRect(self) -> QRectF:
        return QRectF(super().boundingRect().adjusted(-TICK, 0, 0, TICK))  # or it drops a label

    def paint(self, painter: QPainter, *_: object) -> None:
        """Paint directly. Qt would scale pyqtgraph's recorded picture by a file's resolution."""
        painter.setClipRect(self.boundingRect())  # or Qt's SVG keeps the clip of the item before
        if specs := self.generateDrawSpecs(painter):
            self.drawPicture(painter, *specs)
