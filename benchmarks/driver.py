"""Working the real window from a script, with a watch on its event loop."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer
from PySide6.QtWidgets import QWidget

from gui.app import application
from gui.shell.window import MainWindow

_Widget = TypeVar("_Widget", bound=QWidget)


class Timing(NamedTuple):
    seconds: float
    stall: float  # the longest that the event loop went without a turn, in seconds
    cpu: float  # the seconds of all threads, which a busy machine changes less

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, longest stall {1000 * self.stall:.0f} ms"


class Driver:
    def __init__(self, folder: Path) -> None:
        self._app = application()
        self.window = MainWindow(QSettings(str(folder / "window.ini"), QSettings.Format.IniFormat))
        self.window.showNormal()
        self.window.resize(1366, 740)
        self._app.processEvents()
        self.loading = self.watch(lambda: None, lambda: self.window.bench is not None)
        assert self.window.bench
        self.bench = self.window.bench
        self.document, self.space = self.bench.document, self.bench.workspace
        self.document.reported.connect(_stop_at_errors)

    def is_idle(self) -> bool:
        return self.document.is_idle

    def open(self, path: Path) -> Timing:
        # With a record, the file comes back as it was left. Forget it behind the window's back,
        # which would otherwise ask about the corrections that are lost.
        sessions = self.bench.commands.sessions
        sessions.write_now()
        sessions.wait()
        sessions.store.clear()
        self.document.history.setClean()
        timing = self.watch(lambda: self.window.open_file(path))
        assert self.document.table
        assert self.document.table.source.origin == path
        return timing

    def visible(self, kind: type[_Widget], name: str) -> _Widget:
        found = (
            widget for widget in self.window.findChildren(kind) if widget.accessibleName() == name
        )
        return next(widget for widget in found if widget.isVisible())

    def watch(self, act: Callable[[], object], until: Callable[[], bool] | None = None) -> Timing:
        """Do something, and run the window until its jobs are done and it is repainted."""
        loop, has_ended, turns = QEventLoop(), until or self.is_idle, [time.perf_counter()]

        cpu = time.process_time()

        def turn() -> None:
            turns.append(time.perf_counter())
            if has_ended():
                loop.quit()

        pulse = QTimer(loop, interval=1, timerType=Qt.TimerType.PreciseTimer)
        pulse.timeout.connect(turn)
        pulse.start()
        act()
        loop.exec()
        pulse.stop()
        self._app.processEvents()
        turns.append(time.perf_counter())
        stall = max(map(float.__sub__, turns[1:], turns))
        return Timing(turns[-1] - turns[0], stall, time.process_time() - cpu)

    def close(self) -> None:
        self.document.history.setClean()
        self.window.close()


def _stop_at_errors(messages: tuple[object, ...]) -> None:
    """A refused job would be timed as a very quick one."""
    if errors := [str(message) for message in messages if getattr(message, "is_error", False)]:
        sys.exit(" ".join(errors))
