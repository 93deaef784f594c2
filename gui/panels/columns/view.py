"""The list of columns. A tree view would ask each of 20,000 rows for its children."""

from PySide6.QtCore import (
    QAbstractItemModel,
    QItemSelectionModel,
    QModelIndex,
    QPoint,
    QRect,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QHeaderView, QStyleOptionViewItem, QTableView

from gui.panels.columns.delegate import ARROW_ROOM, ColumnDelegate, Control
from gui.panels.columns.model import NAME, usual_statuses

_ICON_ROOM = 22  # for a notice's sign
_LINE_PADDING = 8
_Move = QTableView.CursorAction


class ColumnView(QTableView):
    control_pressed = Signal(QModelIndex, object, QPoint)  # with the place for its menu
    fold_requested = Signal(QModelIndex, bool)

    def __init__(self, model: QAbstractItemModel) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setModel(model)
        self._delegate = ColumnDelegate(self)
        self.setItemDelegate(self._delegate)
        self.setIconSize(QSize(15, 15))
        self.setTabKeyNavigation(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        lines, across, font = self.verticalHeader(), self.horizontalHeader(), self.fontMetrics()
        for header in (lines, across):
            header.hide()
            # With the view's own selection, a header checks every row on each change.
            header.setSelectionModel(QItemSelectionModel(model, header))
        lines.setDefaultSectionSize(font.height() + _LINE_PADDING)
        widest = max(map(font.horizontalAdvance, usual_statuses()))
        across.setDefaultSectionSize(widest + _ICON_ROOM + ARROW_ROOM)
        across.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        across.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)

    def controls(self, index: QModelIndex) -> dict[Control, QRect]:
        option = QStyleOptionViewItem()
        self.initViewItemOption(option)
        option.rect = self.visualRect(index)
        return self._delegate.controls(option, index) if index.isValid() else {}

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self._press_control(event):
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self._press_control(event):
            super().mouseDoubleClickEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() != QContextMenuEvent.Reason.Mouse:
            self._offer_kinds()
        elif (index := self.indexAt(event.pos())).isValid():
            self.control_pressed.emit(index, Control.KIND, event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, index = event.key(), self.currentIndex()
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._offer_kinds()
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_Right) and index.isValid():
            self.fold_requested.emit(index, (key == Qt.Key.Key_Left) != self.isRightToLeft())
        else:
            super().keyPressEvent(event)

    def moveCursor(
        self, action: QTableView.CursorAction, modifiers: Qt.KeyboardModifier
    ) -> QModelIndex:
        """Move from line to line, and stay on the name, which Space ticks."""
        if action in (_Move.MoveHome, _Move.MoveEnd):
            modifiers |= Qt.KeyboardModifier.ControlModifier
        return super().moveCursor(action, modifiers).siblingAtColumn(NAME)

    def _press_control(self, event: QMouseEvent) -> bool:
        spot, is_plain = event.position().toPoint(), not event.modifiers()
        if not (is_plain and event.button() == Qt.MouseButton.LeftButton):
            return False
        for control, box in self.controls(index := self.indexAt(spot)).items():
            if box.contains(spot):
                self.control_pressed.emit(index, control, self._under(box))
                return True
        return False

    def _offer_kinds(self) -> None:
        index = self.currentIndex().siblingAtColumn(NAME)
        if box := self.controls(index).get(Control.KIND):
            self.control_pressed.emit(index, Control.KIND, self._under(box))

    def _under(self, box: QRect) -> QPoint:
        return self.viewport().mapToGlobal(box.bottomLeft() + QPoint(0, 2))
