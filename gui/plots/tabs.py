"""The plots, one to a tab. The rarer ones are under More, and their options under ⋯."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QRect, QSize, Qt, Signal
from PySide6.QtGui import (
    QFontInfo,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QMenu, QStyle, QTabWidget, QWidget

from core.base.messages import note
from core.plan.jobs import Job, job_of
from core.plan.plan import Plan
from core.table.source import Source
from gui.kit.widgets import button, icon_button, join_tab_order, named, row
from gui.language.translate import tr
from gui.plots.each_row import EachRowView
from gui.plots.figure import NO_PLOT, Figure
from gui.plots.figure_files import picture_of
from gui.plots.groups import GroupsView
from gui.plots.heat import HeatView
from gui.plots.histograms import HistogramsView
from gui.plots.over_time import OverTimeView
from gui.plots.overview import OverviewView
from gui.plots.page import FigurePage, fitting_height
from gui.plots.plates import PlatesView
from gui.plots.qq import QQView
from gui.plots.ranking import RankingView
from gui.plots.row_map import RowMapView
from gui.plots.scatter import ScatterView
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
}
_VIEWS = list(VIEWS.values())
_AROUND_A_TITLE = 28  # pixels, as the style sheet pads a tab
_COPY_WIDTH, _COPY_DPI = 16, 200  # cm, as the text on an A4 page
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

        self.more, self.options = QMenu(self), QMenu(self, toolTipsVisible=True)
        self.more.aboutToShow.connect(self._list_more)
        self.options.aboutToShow.connect(self._list_options)
        self._more = named(button(f"{tr('More')} ▾", self._open_more, "tab"), tr("More plots"))
        self._more.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the arrow keys reach it as the last tab
        self._more.setShortcut(keys := QKeySequence("Ctrl+0"))
        self._more.setToolTip(keys.toString(QKeySequence.SequenceFormat.NativeText))
        self.tabBar().installEventFilter(self)
        self._dots = icon_button("more", tr("Options of the plot"), self._open_options)
        for part in (self._more, self._dots):  # a corner widget could not follow the last tab
            part.setParent(self)
        QWidget.setTabOrder(self.tabBar(), self._dots)

        self._arrange()
        self.currentChanged.connect(self._arrange)
        self.currentChanged.connect(self._fill)
        for signal in (document.table_changed, document.plan_changed):
            signal.connect(self._offer_views)

    def warm_up(self) -> None:
        self._fill(self.currentIndex())

    def show_view(self, name: str) -> None:
        self.setCurrentIndex(list(VIEWS).index(name))

    def copy(self) -> None:
        """Copy the plot as a figure, on white and without selection marks."""
        view = self.views.get(self.currentIndex())
        if not (view and (figure := Figure.of(view.canvas).without_selection()).lines):
            self._document.report(NO_PLOT)
            return
        family = QFontInfo(self.font()).family()
        page = FigurePage(_COPY_WIDTH, fitting_height(figure), remark=view.footnotes, family=family)
        QGuiApplication.clipboard().setImage(picture_of(figure, page, _COPY_DPI)[0])
        self._document.report(note("The plot is copied. You can paste it into a document."))

    def refresh(self) -> None:
        for view in self.views.values():
            view.refresh()

    def minimumSizeHint(self) -> QSize:
        """Ask no room for the tabs, which give way, or for the views that are not on show."""
        page = self.currentWidget().minimumSizeHint()
        return QSize(max(page.width(), _NARROWEST), super().minimumSizeHint().height())

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._arrange()
        self._fill(self.currentIndex())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
        super().resizeEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            onwards = Qt.Key.Key_Left if self.isRightToLeft() else Qt.Key.Key_Right
            is_last = not any(map(self.isTabVisible, range(self.currentIndex() + 1, self.count())))
            if event.key() == Qt.Key.Key_Down or (event.key() == onwards and is_last):
                self._open_more()
                return True
        return super().eventFilter(watched, event)

    def _offer_views(self) -> None:
        plan, table, was = self._document.plan, self._document.table, self._suited
        self._suited = [kind.suits(plan, table) for kind in _VIEWS]
        job, source, current = job_of(plan), table.source if table else None, self.currentIndex()
        is_old_jobs = self._job and self._job is not job and self._job.view == list(VIEWS)[current]
        is_files = list(VIEWS)[current] == "plates"  # plates open on it under any job
        if (is_old_jobs and not is_files) or (was[current] and not self._suited[current]):
            self.setCurrentIndex(0)
        wanted = "plates" if source is not self._source else None
        wanted = (job.view if job and job is not self._job else None) or wanted
        has_changed = was != self._suited or job is not self._job
        self._job, self._source = job, source
        if has_changed:
            self._arrange()
        if wanted and self._suited[list(VIEWS).index(wanted)]:
            self.show_view(wanted)

    def _arrange(self) -> None:
        """Give a tab to the current view, and then to as many of the usual ones as have room."""
        current, metrics = self.currentIndex(), self.tabBar().fontMetrics()
        widths = [metrics.horizontalAdvance(tr(kind.title)) + _AROUND_A_TITLE for kind in _VIEWS]
        room = self.width() - self._more.sizeHint().width() - self._dots.sizeHint().width()
        room -= widths[current]
        self.setTabVisible(current, True)  # first, or Qt would choose another
        for place, (name, kind) in enumerate(VIEWS.items()):
            if place != current:
                is_own = kind.is_usual or bool(self._job and self._job.view == name)
                is_wanted = is_own and self._suited[place]
                room -= widths[place] if is_wanted else 0
                if self.isTabVisible(place) != (is_shown := is_wanted and room >= 0):
                    self.setTabVisible(place, is_shown)
        bar = self.tabBar().sizeHint()
        more, dots = self._more.sizeHint().width(), self._dots.sizeHint().width()
        last = self.width() - dots
        for part, box in (
            (self._more, QRect(min(bar.width(), last - more), 0, more, bar.height())),
            (self._dots, QRect(last, 2, dots, bar.height() - 4)),
        ):
            part.setGeometry(QStyle.visualRect(self.layoutDirection(), self.rect(), box))
        self.updateGeometry()

    def _open_more(self) -> None:
        _pop_up(self.more, self._more)

    def _open_options(self) -> None:
        _pop_up(self.options, self._dots)

    def _list_more(self) -> None:
        self.more.clear()
        for place, kind in enumerate(_VIEWS):
            if self._suited[place] and not self.isTabVisible(place):
                self.more.addAction(tr(kind.title), partial(self.setCurrentIndex, place))

    def _list_options(self) -> None:
        self.options.clear()
        self.options.addAction(tr("Copy plot"), self.copy)
        self.options.addAction(tr("Save as a figure…"), self.save_requested.emit)
        self.options.addSeparator()
        self.options.addActions(self.views[self.currentIndex()].options)

    def _fill(self, index: int) -> None:
        if index not in self.views:
            self.views[index] = _VIEWS[index](self._document)
            self._places[index].addWidget(self.views[index])
            join_tab_order(self.views[index], after=self._dots)
            self.views[index].show()


def _pop_up(menu: QMenu, under: QWidget) -> None:
    corner = under.rect().bottomRight() if under.isRightToLeft() else under.rect().bottomLeft()
    menu.popup(under.mapToGlobal(corner))
