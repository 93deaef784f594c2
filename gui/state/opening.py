"""The first rows of the file that is being opened, for as long as that takes."""

from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal

from core.reading.glimpse import Glimpse, glimpse_of
from gui.state.runner import Job, Runner


class Opening(QObject):
    changed = Signal()

    def __init__(self, files: Runner, parent: QObject) -> None:
        super().__init__(parent)
        self.runner = Runner(self)
        self.glimpse: Glimpse | None = None
        self._files = files
        self._job: Job | None = None
        # Queued, so that a table that has opened takes the glimpse's place without a flicker.
        files.changed.connect(self._drop_if_over, Qt.ConnectionType.QueuedConnection)

    def follow(self, path: Path) -> None:
        """Look at the file whose reading has just been started."""
        self._job = job = self._files.newest
        assert job
        self.runner.cancel()
        self.runner.start(job.label, lambda _: glimpse_of(path), self._keep, lambda _: None)

    def _keep(self, glimpse: Glimpse | None) -> None:
        glimpse = glimpse if self._files.newest is self._job else None
        if glimpse is not self.glimpse:
            self.glimpse = glimpse
            self.changed.emit()

    def _drop_if_over(self) -> None:
        if self._job and self._files.newest is not self._job:
            self._job = None
            self.runner.cancel()
            self._keep(None)
