"""The scroll bar of a plot that draws only the lines that have room."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QScrollBar, QWidget

_WHEEL_NOTCH = 120  # eighths of a degree
_AROUND_THE_LINES = 110  # pixels


class Pager(QScrollBar):
    turned = Signal()  # or its view has another size

    def __init__(self, view: QWidget, name: str, lines_a_notch: int) -> None:
        super().__init__(view)
        self._view, self._lines_a_notch = view, lines_a_notch
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.hide()
        self.valueChanged.connect(self.turned)
        view.installEventFilter(self)

    def page(self, count: int, room: int | None = None) -> range:
        """Give the lines to draw. Unless their room is given, each is a line of text."""
        if room is None:
            room = (self._view.height() - _AROUND_THE_LINES) // (self.fontMetrics().height() + 2)
        lines = min(max(room, 1), count)
        self.setRange(0, count - lines)
        self.setPageStep(lines)
        self.setVisible(count > lines)
        return range(self.value(), self.value() + lines)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.turned.emit()
        elif isinstance(event, QWheelEvent):
            notches = event.angleDelta().y() / _WHEEL_NOTCH
            self.setValue(self.value() - round(notches * self._lines_a_notch))
            return True
        return False
