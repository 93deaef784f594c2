"""Importing the slow libraries, on a worker, while the start page already answers."""

import gc
from typing import TYPE_CHECKING

from PySide6 import QtCore, QtGui, QtWidgets

from core.base.progress import Progress

if TYPE_CHECKING:
    from gui.shell.workbench import Workbench


def make_qt_classes() -> None:
    """PySide makes each class on first use, and crashes if two threads do that at once."""
    for module in (QtCore, QtGui, QtWidgets):
        for name in dir(module):
            getattr(module, name)


def load_libraries(progress: Progress) -> "type[Workbench]":
    from gui.shell.workbench import Workbench

    progress(0.5)
    import sklearn.preprocessing  # noqa: F401  # the first table would have to wait for it

    gc.freeze()  # searching their objects for garbage would stall the window
    return Workbench
