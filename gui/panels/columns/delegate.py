"""A line of the list: its place in the tree, a small histogram, and the arrow of its methods."""

from enum import Enum, auto
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from core.base.arrays import Floats
from core.preview.column import ColumnPreview
from core.preview.summary import Histogram
from gui.kit import theme
from gui.kit.kinds import named_icon
from gui.kit.long_names import own_part
from gui.kit.tables import Index
from gui.panels.columns.model import DEPTH, HAS_METHODS, IS_FOLDED, NAME, PREVIEW

ARROW_ROOM, _SPARK_ROOM, _BEFORE_NAME = 16, 36, 54  # pixels
_INDENT, _DEEPEST, _TICK_ROOM = 10, 5, 21
_BARS = 10
_LOWEST_BAR = 0.1  # of the tallest, so that a lone value shows


class Control(Enum):
    FOLD = auto()
    KIND = auto()
    METHODS = auto()


class ColumnDelegate(QStyledItemDelegate):
    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        self._view = view
        self._heights = WeakKeyDictionary[ColumnPreview, Floats]()

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        """Indent a name, and keep it in line with the others if it has no tick."""
        super().initStyleOption(option, index)
        if index.column() == NAME:
            has_tick = option.features & QStyleOptionViewItem.ViewItemFeature.HasCheckIndicator
            option.rect = _part(option, _indent(index) + (0 if has_tick else _TICK_ROOM), 0)
            room = option.rect.width() - _BEFORE_NAME
            if option.fontMetrics.horizontalAdvance(option.text) > room:
                near = (index.sibling(index.row() + step, NAME).data() for step in (-1, 1))
                option.text = own_part(option.text, filter(None, near))

    def controls(self, option: QStyleOptionViewItem, index: Index) -> dict[Control, QRect]:
        """Give the places in a cell that answer a click."""
        width = option.rect.width()
        if index.column() != NAME:
            arrow = _part(option, width - ARROW_ROOM - 4, 0)
            return {Control.METHODS: arrow} if index.data(HAS_METHODS) else {}
        styled = QStyleOptionViewItem(option)
        self.initStyleOption(styled, index)
        element = QStyle.SubElement.SE_ItemViewItemDecoration
        icon = QRect(0, 0, _TICK_ROOM, _TICK_ROOM)
        icon.moveCenter(self._view.style().subElementRect(element, styled, self._view).center())
        fold = _part(option, _indent(index), width - _indent(index) - _TICK_ROOM)
        return {Control.KIND: icon} | (
            {} if index.data(IS_FOLDED) is None else {Control.FOLD: fold}
        )

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        width, is_name, colours = option.rect.width(), index.column() == NAME, theme.colours()
        room = ARROW_ROOM
        if is_name:  # the histogram gives way to a name that needs its room
            name = QFontMetrics(
                index.data(Qt.ItemDataRole.FontRole).resolve(option.font)
            ).horizontalAdvance(index.data())
            room = _SPARK_ROOM * (_indent(index) + _BEFORE_NAME + name + _SPARK_ROOM <= width)
        if is_selected := bool(option.state & QStyle.StateFlag.State_Selected):
            painter.fillRect(option.rect, QColor(colours.selection))
        shorter, end = QStyleOptionViewItem(option), _part(option, width - room, 0)
        shorter.rect = _part(option, 0, room)
        shorter.state &= ~QStyle.StateFlag.State_HasFocus
        super().paint(painter, shorter, index)
        if not is_name:
            if index.data(HAS_METHODS):
                named_icon("down").paint(painter, end.adjusted(3, 0, -3, 0))
            return
        if room and (shown := index.data(PREVIEW)):
            self._paint_histogram(painter, QRectF(end.adjusted(2, 5, -4, -5)), shown)
        if (is_folded := index.data(IS_FOLDED)) is not None:
            closed = "left" if self._view.isRightToLeft() else "right"
            box = self.controls(option, index)[Control.FOLD].adjusted(5, 0, -4, 0)
            named_icon(closed if is_folded else "down").paint(painter, box)
        if is_selected:
            _paint_button(painter, self.controls(option, index)[Control.KIND])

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


def _paint_button(painter: QPainter, box: QRect) -> None:
    """Frame an icon, with the corner that marks a menu."""
    colours, corner = theme.colours(), box.bottomRight() - QPoint(1, 1)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QColor(colours.edge))
    painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colours.muted))
    painter.drawPolygon([corner, corner - QPoint(5, 0), corner - QPoint(0, 5)])
    painter.restore()


def _indent(index: Index) -> int:
    return _INDENT * min(int(index.data(DEPTH)), _DEEPEST)


def _part(option: QStyleOptionViewItem, before: int, after: int) -> QRect:
    """Give a cell less some room at its start and its end, whichever way the text runs."""
    whole = option.rect
    return QStyle.visualRect(option.direction, whole, whole.adjusted(before, 0, -after, 0))
