"""What the guide has found out about the open table. It outlasts the guide's pages."""

from PySide6.QtCore import QObject

from core.guidance.trials import Trial
from gui.state.runner import Runner


class Findings(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.runner = Runner(self)
        self.trial: Trial | None = None

    def forget(self) -> None:
        self.runner.cancel()
        self.trial = None
