"""The plots, one to a tab."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication, QPixmap
from PySide6.QtWidgets import QTabWidget, QWidget

from core.messages import note
from gui.document import Document
from gui.plots.histograms import HistogramsView
from gui.plots.overview import OverviewView
from gui.plots.qq import QQView
from gui.plots.scatter import ScatterView
from gui.widgets import button, row


class PlotTabs(QTabWidget):
    save_requested = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setAccessibleName("Plots")
        self._document = document
        self.views = [
            kind(document) for kind in (HistogramsView, OverviewView, ScatterView, QQView)
        ]
        for view in self.views:
            self.addTab(view, view.title)
        corner = QWidget(self)
        corner.setLayout(
            row(
                button("Copy plot", self.copy, "link"),
                button("Save plot…", self.save_requested.emit, "link"),
            )
        )
        self.setCornerWidget(corner, Qt.Corner.TopRightCorner)

    def picture(self) -> QPixmap:
        return self.views[self.currentIndex()].picture()

    def copy(self) -> None:
        QGuiApplication.clipboard().setPixmap(self.picture())
        self._document.report(note("The plot is copied. You can paste it into a document."))

    def refresh(self) -> None:
        self.views[self.currentIndex()].refresh()
