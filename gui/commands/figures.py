"""Saving a plot as a figure."""

from PySide6.QtCore import QBuffer, QObject
from PySide6.QtWidgets import QWidget

from core.base.messages import error, phrase
from core.writing.safely import save_bytes
from gui.commands.table import Commands
from gui.dialogs.files import choose_target, kind
from gui.language.translate import tr
from gui.state.document import Document

_PICTURE_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}


class FigureCommands(QObject):
    def __init__(self, window: QWidget, document: Document, commands: Commands) -> None:
        super().__init__(window)
        self._window, self._document, self._commands = window, document, commands

    def save(self, plots: QWidget, title: str = "") -> None:
        """Save all the plots that this widget shows."""
        picture = plots.grab()
        table, suggestion = self._document.table, self._commands.beside_source("_plot.png")
        target = choose_target(
            self._window, tr("Save plot"), suggestion, kind(tr("PNG pictures"), "*.png")
        )
        if not (table and target):
            return
        if (picture_format := _PICTURE_FORMATS.get(target.suffix.lower())) is None:
            wording = phrase("A plot cannot be saved as {suffix}. End the name in .png or .jpg.")
            self._document.report(error(wording, suffix=target.suffix))
            return
        encoded = QBuffer()
        picture.save(encoded, picture_format)
        self._document.report(save_bytes(bytes(encoded.data().data()), target, table.source.origin))
