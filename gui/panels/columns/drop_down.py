"""The current column on one line. It opens the whole list, where there is no room for that."""

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QWidget

from gui.kit.drop_down import DropDown
from gui.kit.kinds import kind_icon
from gui.kit.tables import on_one_line
from gui.state.document import Document

_LINES_HIGH, _LETTERS_WIDE = 28, 44
_MOVES = Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown


class ColumnDropDown(DropDown):
    opened = Signal()

    def __init__(self, document: Document, view: QWidget) -> None:
        super().__init__()
        self._document, self._view = document, view
        self.addItem("")
        for signal in (document.table_changed, document.plan_changed, document.selection_changed):
            signal.connect(self._refresh)

    def showPopup(self) -> None:
        self.opened.emit()

    def room_below(self) -> QRect:
        """Give the place on the screen for the list."""
        font, screen = self.fontMetrics(), self.screen().availableGeometry()
        width = max(self.width(), _LETTERS_WIDE * font.averageCharWidth())
        corner = QPoint(self.width() - width if self.isRightToLeft() else 0, self.height() + 2)
        box = QRect(0, 0, width, min(_LINES_HIGH * font.height(), screen.height()))
        box.moveTopLeft(self.mapToGlobal(corner))
        box.moveBottom(min(box.bottom(), screen.bottom()))
        box.moveLeft(max(min(box.left(), screen.right() - width), screen.left()))
        return box

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _MOVES and not event.modifiers() & Qt.KeyboardModifier.AltModifier:
            QApplication.sendEvent(self._view, event)
        else:
            super().keyPressEvent(event)

    def _refresh(self) -> None:
        plan, current = self._document.plan, self._document.current
        if current < len(plan.columns):
            self.setItemText(0, on_one_line(plan[current].name))
            self.setItemIcon(0, kind_icon(plan, current))
