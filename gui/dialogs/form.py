"""What the dialogs share."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QDialog, QFileDialog, QWidget

from core.messages import Refusal
from core.progress import Progress
from gui.runner import Requests, Runner
from gui.widgets import STRETCH, ask, button, row

_Result = TypeVar("_Result")


class Dialog(QDialog):
    """A dialog with Cancel and one main button."""

    def __init__(self, parent: QWidget, title: str, action: str, way_out: str = "Cancel") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.confirm, self.way_out = (
            button(action, self.accept, "primary"),
            button(way_out, self.reject),
        )
        self.buttons = row(STRETCH, self.way_out, self.confirm)

    def run(self) -> bool:
        """Show the dialog, and tell whether it was confirmed."""
        self.confirm.setDefault(True)
        confirmed = self.exec() == QDialog.DialogCode.Accepted
        self.deleteLater()
        return confirmed


class WorkingDialog(Dialog):
    """A dialog that works out its choices in the background, and cannot be confirmed meanwhile."""

    def __init__(
        self, parent: QWidget, title: str, action: str, runner: Runner, way_out: str = "Cancel"
    ) -> None:
        super().__init__(parent, title, action, way_out)
        self.runner = runner
        self._requests = Requests(runner)

    def work(
        self,
        job: Callable[[Progress], _Result],
        done: Callable[[_Result], None],
        refused: Callable[[Refusal], None] = lambda _: None,
    ) -> None:
        self.confirm.setEnabled(False)
        self._requests.make("Working", job, done, refused)

    def done(self, result: int) -> None:
        self._requests.withdraw()
        super().done(result)


def choose_target(parent: QWidget, title: str, suggestion: Path, kinds: str) -> Path | None:
    """Ask where to save. A name typed without an ending gets the suggestion's."""
    dialog = QFileDialog(parent, title, str(suggestion.parent), kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suggestion.suffix)
    dialog.selectFile(suggestion.name)
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return chosen


def may_replace(parent: QWidget, target: Path) -> bool:
    question = f"“{target.name}” already exists. Replace it?"
    return (
        ask(parent, question, "The older file will be lost.", ["Replace"], risky=True) is not None
    )
