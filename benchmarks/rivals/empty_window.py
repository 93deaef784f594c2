"""The least that a program with plots can do before its window shows."""

import os

import pyqtgraph  # noqa: F401
from PySide6.QtCore import QTimer
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QApplication, QMainWindow


class Window(QMainWindow):
    def paintEvent(self, event: QPaintEvent) -> None:
        QTimer.singleShot(0, lambda: os._exit(0))


app = QApplication([])
window = Window()
window.resize(1366, 740)
window.show()
app.exec()
