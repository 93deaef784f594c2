"""Start ScaleLab as a user does, and leave as soon as its start page is on the screen."""

import os

from PySide6.QtCore import QTimer

from cli import main
from gui.shell.start import StartPage

StartPage.paintEvent = lambda *_: QTimer.singleShot(0, lambda: os._exit(0))  # type: ignore[method-assign]
main([])
