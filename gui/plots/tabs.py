"""The plots, one to a tab. Those that are less usual, or have no room, are under More."""

from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QTabWidget, QWidget

from core.plan.jobs import Job, job_of
from core.plan.plan import Plan
from core.table.source import Source
from gui.kit.widgets import button, join_tab_order, named, row
from gui.language.translate import tr
from gui.plots.each_row import EachRowView
from gui.plots.groups import GroupsView
from gui.plots.heat import HeatView
from gui.plots.histograms import HistogramsView
from gui.plots.over_time import OverTimeView
from gui.plots.overview import OverviewView
from gui.plots.plates import PlatesView
from gui.plots.qq import QQView
from gui.plots.ranking import RankingView
from gui.plots.row_map import RowMapView
from gui.plots.scatter import ScatterView
from gui.plots.statistics import StatisticsView
from gui.plots.view import PlotView
from gui.state.document import Document

VIEWS: dict[str, type[PlotView]] = {  # by the ids of their menu entries
    "histograms": HistogramsView,
    "overview": OverviewView,
    "plates": PlatesView,
    "scatter": ScatterView,
    "qq": QQView,
    "groups": GroupsView,
    "each_row": EachRowView,
    "ranking": RankingView,
    "row_map": RowMapView,
    "heat": HeatView,
    "over_time": OverTimeView,
    "all_statistics": StatisticsView,
}
_VIEWS = list(VIEWS.values())
_AROUND_A_TITLE = 28  # pixels, as the style sheet pads a tab
_ALWAYS_WANTED = 4  # tabs, for which Copy and Save give way
_NARROWEST = 220  # pixels: one tab, and More


class PlotTabs(QTabWidget):
    save_requested = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setAccessibleName(tr("Plots"))
        self.setUsesScrollButtons(False)
        self._document = document
        self.views: dict[int, PlotView] = {}  # each is made when it first shows, as that is slow
        self._places = [row() for _ in _VIEWS]
        for kind, place in zip(_VIEWS, self._places, strict=True):
            holder = QWidget()
            holder.setLayout(place)
            self.addTab(holder, tr(kind.title))
        self._suited = [kind.suits(Plan(), None) for kind in _VIEWS]
        self._job: Job | None = None
        self._source: Source | None = None

        self.more = QMenu(self)
        self.more.aboutToShow.connect(self._list_more)
        self._more = named(button(f"{tr('More')} ▾", self._open_more, "link"), tr("More plots"))
        self._copy = named(button(tr("Copy"), self.copy, "link"), tr("Copy plot"))
        self._save = named(button(tr("Save…"), self.save_requested.emit, "link"), tr("Save plot…"))
        corner = QWidget(self)
        corner.setLayout(row(self._more, self._copy, self._save, spacing=2))
        self.setCornerWidget(corner, Qt.Corner.TopRightCorner)

        self._arrange()
        self.currentChanged.connect(self._arrange)
        self.currentChanged.connect(self._fill)
        # In a turn of its own, as the one that shows the first table has enough to do.
        QTimer.singleShot(0, self, lambda: self._fill(self.currentIndex()))
        for signal in (document.table_changed, document.plan_changed):
            signal.connect(self._offer_views)

    def show_view(self, name: str) -> None:
        self.setCurrentIndex(list(VIEWS).index(name))

    def copy(self) -> None:
        if view := self.views.get(self.currentIndex()):
            view.copy()

    def refresh(self) -> None:
        for view in self.views.values():
            view.refresh()

    def minimumSizeHint(self) -> QSize:
        """Ask no room for the tabs, which give way, or for the views that are not on show."""
        page = self.currentWidget().minimumSizeHint()
        return QSize(max(page.width(), _NARROWEST), super().minimumSizeHint().height())

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._fill(self.currentIndex())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
        super().resizeEvent(event)

    def _offer_views(self) -> None:
        plan, table, was = self._document.plan, self._document.table, self._suited
        self._suited = [kind.suits(plan, table) for kind in _VIEWS]
        if was[self.currentIndex()] and not self._suited[self.currentIndex()]:
            self.setCurrentIndex(0)
        if was != self._suited:
            self._arrange()
        job, source = job_of(plan), table.source if table else None
        wanted = "plates" if source is not self._source else None
        wanted = (job.view if job and job is not self._job else None) or wanted
        self._job, self._source = job, source
        if wanted and self._suited[list(VIEWS).index(wanted)]:
            self.show_view(wanted)

    def _arrange(self) -> None:
        """Give a tab to the current view, and then to as many of the usual ones as have room."""
        current, metrics = self.currentIndex(), self.tabBar().fontMetrics()
        widths = [metrics.horizontalAdvance(tr(kind.title)) + _AROUND_A_TITLE for kind in _VIEWS]
        room = self.width() - self._more.sizeHint().width()
        links = self._copy.sizeHint().width() + self._save.sizeHint().width() + 4
        usual = [place for place, is_suited in enumerate(self._suited) if is_suited]
        has_links = (
            sum(widths[place] for place in {current, *usual[:_ALWAYS_WANTED]}) + links <= room
        )
        self._copy.setVisible(has_links)
        self._save.setVisible(has_links)
        self._save.setEnabled(_VIEWS[current].is_plot)
        room -= widths[current] + (links if has_links else 0)
        self.setTabVisible(current, True)  # first, or Qt would choose another
        for place, kind in enumerate(_VIEWS):
            if place != current:
                is_wanted = kind.is_usual and self._suited[place]
                room -= widths[place] if is_wanted else 0
                if self.isTabVisible(place) != (is_shown := is_wanted and room >= 0):
                    self.setTabVisible(place, is_shown)
        self.updateGeometry()

    def _open_more(self) -> None:
        self.more.popup(self._more.mapToGlobal(self._more.rect().bottomLeft()))

    def _list_more(self) -> None:
        self.more.clear()
        for place, kind in enumerate(_VIEWS):
            if self._suited[place] and not (kind.is_usual and self.isTabVisible(place)):
                entry = self.more.addAction(tr(kind.title), partial(self.setCurrentIndex, place))
                entry.setCheckable(place == self.currentIndex())
                entry.setChecked(True)
        if self._copy.isHidden():
            self.more.addSeparator()
            for link in (self._copy, self._save):
                self.more.addAction(link.accessibleName(), link.click).setEnabled(link.isEnabled())

    def _fill(self, index: int) -> None:
        if index not in self.views:
            self.views[index] = _VIEWS[index](self._document)
            self._places[index].addWidget(self.views[index])
            join_tab_order(self.views[index], after=self.tabBar())
            self.views[index].show()
