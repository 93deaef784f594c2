"""A small histogram beside each column's name, and an arrow that offers its methods."""

from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from core.base.arrays import Floats
from core.preview.column import ColumnPreview
from core.preview.summary import Histogram
from gui.kit import theme
from gui.kit.tables import Index
from gui.panels.columns.model import HAS_METHODS, NAME, PREVIEW

ARROW_ROOM, _SPARK_ROOM, _LEAST_NAME_ROOM = 16, 36, 100  # pixels
_BARS = 10
_LOWEST_BAR = 0.1  # of the tallest, so that a lone value shows


class ColumnDelegate(QStyledItemDelegate):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._arrow = theme.icon("down")
        self._heights = WeakKeyDictionary[ColumnPreview, Floats]()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        whole, is_name = QRect(option.rect), index.column() == NAME
        room = ARROW_ROOM
        if is_name:
            room = _SPARK_ROOM if whole.width() >= _LEAST_NAME_ROOM + _SPARK_ROOM else 0
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(whole, QColor(theme.colours().selection))
        rest, end = whole.adjusted(0, 0, -room, 0), whole.adjusted(whole.width() - room, 0, 0, 0)
        shorter = QStyleOptionViewItem(option)
        shorter.rect = QStyle.visualRect(option.direction, whole, rest)
        shorter.state &= ~QStyle.StateFlag.State_HasFocus
        super().paint(painter, shorter, index)
        end = QStyle.visualRect(option.direction, whole, end)
        if not is_name and index.data(HAS_METHODS):
            self._arrow.paint(painter, end.adjusted(3, 0, -3, 0), Qt.AlignmentFlag.AlignCenter)
        elif is_name and room and (shown := index.data(PREVIEW)):
            self._paint_histogram(painter, QRectF(end.adjusted(2, 5, -4, -5)), shown)

    def _paint_histogram(self, painter: QPainter, box: QRectF, shown: ColumnPreview) -> None:
        if shown.before is None or not len(shown.ordered) or not shown.is_drawable:
            return
        if shown not in self._heights:
            counts = Histogram.within(shown.ordered, _BARS, shown.before.bulk_range).counts
            shares = np.maximum(counts / counts.max(), _LOWEST_BAR)
            self._heights[shown] = np.where(counts, shares, 0)
        heights, colours = self._heights[shown], theme.colours()
        colour, width = (
            QColor(colours.before_fill if shown.facts.ticked else colours.edge),
            box.width() / len(heights),
        )
        for place, share in enumerate(heights.tolist()):
            height = share * box.height()
            painter.fillRect(
                QRectF(box.left() + place * width, box.bottom() - height, width, height), colour
            )
