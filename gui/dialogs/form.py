"""What the dialogs share."""

from pathlib import Path

from PySide6.QtWidgets import QDialog, QFileDialog, QHBoxLayout, QPushButton, QWidget

from gui.widgets import STRETCH, ask, button, row


class Dialog(QDialog):
    """A dialog with Cancel and one main button."""

    def __init__(self, parent: QWidget, title: str, action: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.confirm: QPushButton = button(action, self.accept, "primary")
        self.buttons: QHBoxLayout = row(STRETCH, button("Cancel", self.reject), self.confirm)

    def run(self) -> bool:
        """Show the dialog, and tell whether it was confirmed."""
        self.confirm.setDefault(True)
        confirmed = self.exec() == QDialog.DialogCode.Accepted
        self.deleteLater()
        return confirmed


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
