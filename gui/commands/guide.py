"""Showing the guide in the place of the plots."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QStackedWidget, QWidget

from gui.commands.figures import FigureCommands
from gui.guide.panel import Guide
from gui.kit.widgets import join_tab_order
from gui.state.document import Document


class GuideCommands(QObject):
    def __init__(
        self, window: QWidget, document: Document, middle: QStackedWidget, figures: FigureCommands
    ) -> None:
        super().__init__(window)
        self._document, self._middle, self._figures = document, middle, figures
        self.guide: Guide | None = None  # only while it shows
        self._page = 0
        document.table_changed.connect(self._start_afresh)
        document.plan_changed.connect(self._close_if_idle)

    def show_guidance(self) -> None:
        if self.guide is None and self._has_choices():
            self.guide = guide = Guide(self._document, self._page)
            guide.close_requested.connect(self.close_guide)
            guide.save_requested.connect(self._figures.save)
            self._middle.setCurrentIndex(self._middle.addWidget(guide))
            join_tab_order(guide, after=self._middle)
        if self.guide:
            self.guide.setFocus()

    def close_guide(self) -> None:
        guide, self.guide = self.guide, None
        if guide:
            self._page = guide.currentIndex()
            self._middle.removeWidget(guide)
            guide.hide()
            guide.deleteLater()

    def _has_choices(self) -> bool:
        plan = self._document.plan
        return bool(plan.scalable) and plan.use is None

    def _close_if_idle(self) -> None:
        if self.guide and not self._has_choices():
            self.close_guide()

    def _start_afresh(self) -> None:
        self.close_guide()
        self._page = 0
