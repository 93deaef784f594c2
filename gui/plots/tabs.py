"""The plots, one to a tab."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication, QPixmap, QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from core.base.messages import note
from gui.kit.widgets import button, join_tab_order, named, row
from gui.language.translate import tr
from gui.plots.each_row import EachRowView
from gui.plots.groups import GroupsView
from gui.plots.histograms import HistogramsView
from gui.plots.overview import OverviewView
from gui.plots.qq import QQView
from gui.plots.ranking import RankingView
from gui.plots.scatter import ScatterView
from gui.plots.view import PlotView
from gui.state.document import Document

VIEWS: dict[str, type[PlotView]] = {  # by the ids of their menu entries
    "histograms": HistogramsView,
    "overview": OverviewView,
    "scatter": ScatterView,
    "qq": QQView,
    "groups": GroupsView,
    "each_row": EachRowView,
    "ranking": RankingView,
}
_VIEWS = list(VIEWS.values())


class PlotTabs(QTabWidget):
    save_requested = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setAccessibleName(tr("Plots"))
        self._document = document
        self.views: dict[int, PlotView] = {}  # each is made when it first shows, as that is slow
        self._places = [row() for _ in _VIEWS]
        for kind, place in zip(_VIEWS, self._places, strict=True):
            holder = QWidget()
            holder.setLayout(place)
            self.addTab(holder, tr(kind.title))
        self.currentChanged.connect(self._fill)
        self._offer_views()
        for signal in (document.table_changed, document.plan_changed):
            signal.connect(self._offer_views)
        corner = QWidget(self)
        corner.setLayout(
            row(
                named(button(tr("Copy"), self.copy, "link"), tr("Copy plot")),
                named(button(tr("Save…"), self.save_requested.emit, "link"), tr("Save plot…")),
            )
        )
        self.setCornerWidget(corner, Qt.Corner.TopRightCorner)

    def show_view(self, name: str) -> None:
        self.setCurrentIndex(list(VIEWS).index(name))

    def picture(self) -> QPixmap:
        return self.views[self.currentIndex()].picture()

    def copy(self) -> None:
        QGuiApplication.clipboard().setPixmap(self.picture())
        self._document.report(note("The plot is copied. You can paste it into a document."))

    def refresh(self) -> None:
        for view in self.views.values():
            view.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._fill(self.currentIndex())

    def _offer_views(self) -> None:
        for place, kind in enumerate(_VIEWS):
            if self.isTabVisible(place) != (is_wanted := kind.suits(self._document.plan)):
                if not is_wanted and self.currentIndex() == place:
                    self.setCurrentIndex(0)
                self.setTabVisible(place, is_wanted)

    def _fill(self, index: int) -> None:
        if index not in self.views:
            self.views[index] = _VIEWS[index](self._document)
            self._places[index].addWidget(self.views[index])
            join_tab_order(self.views[index], after=self.tabBar())
            self.views[index].show()
