"""Asking for files."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from gui.widgets import ask

TABLES = (
    "Tables (*.csv *.tsv *.txt *.dat *.data *.xlsx *.xlsm *.xls *.ods *.parquet);;All files (*)"
)


def choose_source(parent: QWidget, title: str, folder: Path, kinds: str) -> Path | None:
    name = QFileDialog.getOpenFileName(parent, title, str(folder), kinds)[0]
    return Path(name) if name else None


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
