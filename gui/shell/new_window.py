"""Another window, in a process of its own: it neither waits for this one nor falls with it."""

import sys
from pathlib import Path

from PySide6.QtCore import QProcess, QProcessEnvironment

_PACKAGES = Path(__file__).parents[2]


def start_new_window() -> bool:
    process = QProcess()
    process.setProgram(sys.executable)
    if getattr(sys, "frozen", False):
        environment = QProcessEnvironment.systemEnvironment()
        environment.insert("PYINSTALLER_RESET_ENVIRONMENT", "1")  # or it counts as our worker
        process.setProcessEnvironment(environment)
    else:
        process.setArguments(["-m", "main"])
        process.setWorkingDirectory(str(_PACKAGES))  # Python imports from there first
    started = process.startDetached()
    return bool(started[0] if isinstance(started, tuple) else started)
