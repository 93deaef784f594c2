"""Freeing a table's results a few at a time. All at once, a wide one's would stall the window."""

from collections import deque
from collections.abc import Iterable

from PySide6.QtCore import QObject, QTimer

from core.base.pieces import batches
from core.preview.table import Preview

_COLUMNS_AT_ONCE, _INTERVAL_MS = 300, 10


class GradualRelease(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._held = deque[object]()
        self._timer = QTimer(self, interval=_INTERVAL_MS)
        self._timer.timeout.connect(self._release_one)

    def take(self, previews: Iterable[Preview]) -> None:
        """Hold previews that their owner is about to drop. Each goes before its columns."""
        for preview in previews:
            columns = list(preview.computed.values())
            self._held.append(preview)
            self._held += (columns[some] for some in batches(len(columns), _COLUMNS_AT_ONCE))
        self._timer.start()

    def _release_one(self) -> None:
        if self._held:
            self._held.popleft()
        else:
            self._timer.stop()
