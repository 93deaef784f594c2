"""The tabs under the plots: the data, the Columns sheet and, where room is short, statistics."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QSplitter, QTabBar, QToolButton, QWidget

from gui.kit import theme
from gui.kit.widgets import holding, named, row, stack, tooltip, with_look
from gui.language.translate import tr
from gui.panels.data.panel import DataPanel
from gui.panels.sheet.panel import SheetPanel
from gui.panels.statistics import StatisticsPanel
from gui.state.document import Document

_DATA, _STATISTICS, _SHEET = range(3)
_GAP = 4  # pixels


class Tables(QWidget):
    enlarged = Signal(bool)
    page_changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.data, self.sheet = DataPanel(document), SheetPanel(document)
        self.statistics = StatisticsPanel(document)
        self.tabs = named(QTabBar(drawBase=False, expanding=False), tr("Tables"))
        self.tabs.setUsesScrollButtons(False)
        for title in (tr("Data"), tr("Statistics"), tr("Columns")):
            self.tabs.addTab(title)
        self._enlarge = with_look(named(QToolButton(), tr("Let the data fill the window")), "icon")
        self._enlarge.setCheckable(True)
        self._enlarge.setIcon(theme.icon("enlarge"))
        self._enlarge.setToolTip(tooltip(self._enlarge.accessibleName()))
        self._tools = row(self.data.tools, self.sheet.tools, spacing=0)
        self._bar = row(self.tabs, self._tools, spacing=_GAP)
        self._bar.setStretch(1, 1)
        self._bar.setAlignment(self.tabs, Qt.AlignmentFlag.AlignLeading)
        top = row(self._bar, self._enlarge, spacing=_GAP)
        top.setStretch(0, 1)
        top.setAlignment(self._enlarge, Qt.AlignmentFlag.AlignTop)
        self._pages = stack(top, self.data, self.sheet, self.statistics, spacing=_GAP)
        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=10)
        self._splitter.addWidget(holding(self._pages))
        self._splitter.setStretchFactor(0, 1)
        self.setLayout(stack(self._splitter))
        # It makes do with the width that it gets, so it must not ask for what it last used.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

        self.tabs.currentChanged.connect(self._arrange)
        self.tabs.currentChanged.connect(self.page_changed)
        self.data.tools_changed.connect(self._arrange)
        self._enlarge.toggled.connect(self._arrange)
        self._enlarge.toggled.connect(self.enlarged)
        self._arrange()

    @property
    def shows_sheet(self) -> bool:
        return self.tabs.currentIndex() == _SHEET

    def show_sheet(self) -> None:
        self.tabs.setCurrentIndex(_SHEET)
        self.sheet.view.setFocus()

    def copy(self) -> None:
        is_wanted = self.statistics.isAncestorOf(self.window().focusWidget())
        pages = self.data, self.statistics, self.sheet
        pages[_STATISTICS if is_wanted else self.tabs.currentIndex()].copy()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._arrange()

    def _arrange(self) -> None:
        """Statistics stand beside the data while both fit, and the tools beside the tabs."""
        tabs = [
            self.tabs.fontMetrics().horizontalAdvance(self.tabs.tabText(t)) + 28 for t in range(3)
        ]
        bar = (
            self.data.tools.minimumSizeHint().width() + self._enlarge.sizeHint().width() + 2 * _GAP
        )
        beside = self._splitter.handleWidth() + self.statistics.minimumWidth()
        fits_both = self.width() >= tabs[_DATA] + tabs[_SHEET] + bar + beside
        if fits_both and self.tabs.currentIndex() == _STATISTICS:
            self.tabs.setCurrentIndex(_DATA)
        self.tabs.setTabVisible(_STATISTICS, not fits_both)
        self.tabs.updateGeometry()  # or it keeps the room of a hidden tab
        is_one_line, ways = fits_both or self.width() >= sum(tabs) + bar, QBoxLayout.Direction
        self._bar.setDirection(ways.LeftToRight if is_one_line else ways.TopToBottom)
        self._bar.setStretch(1, is_one_line)
        if fits_both and self._splitter.count() == 1:
            self._splitter.addWidget(self.statistics)
            self._splitter.setSizes([self.width(), 1])
        elif not fits_both and self._splitter.count() > 1:
            self._pages.addWidget(self.statistics)
        page = self.tabs.currentIndex()
        for panel, own in ((self.data, _DATA), (self.sheet, _SHEET)):
            panel.setVisible(page == own)
            panel.tools.setVisible(page == own)
        is_beside = fits_both and page == _DATA and not self._enlarge.isChecked()
        self.statistics.setVisible(is_beside or page == _STATISTICS)
