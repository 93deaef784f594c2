"""Files from Finder and the Dock, which macOS sends as events instead of as arguments."""

from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from gui.shell.window import MainWindow

_RETRY_MS = 200


class FileOpener(QObject):
    def __init__(self, app: QCoreApplication, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._waiting: Path | None = None  # of several, the last, as one table is open at a time
        self._retry = QTimer(self, singleShot=True, interval=_RETRY_MS)
        self._retry.timeout.connect(self._open)
        app.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent) or not event.file():
            return False
        self._waiting = Path(event.file())
        self._retry.start()
        return True

    def _open(self) -> None:
        if QApplication.activeModalWidget():  # its table must not change under a dialog
            self._retry.start()
        elif path := self._waiting:
            self._window.take_file(path)
