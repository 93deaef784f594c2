"""Showing the guide."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QStackedWidget, QWidget

from gui.commands.figures import FigureCommands
from gui.guide.dialog import GuideDialog
from gui.state.document import Document


class GuideCommands(QObject):
    def __init__(
        self, window: QWidget, document: Document, middle: QStackedWidget, figures: FigureCommands
    ) -> None:
        super().__init__(window)
        self._window, self._document, self._middle, self._figures = (
            window,
            document,
            middle,
            figures,
        )

    def show_guidance(self) -> None:
        document = self._document
        if (table := document.table) and document.plan.scalable:
            document.once_current(lambda: GuideDialog(self._window, document, table).run())
