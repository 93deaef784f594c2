"""The panels' places around the plots."""

from PySide6.QtCore import QByteArray, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from gui.kit.widgets import stack
from gui.panels.columns.panel import ColumnsPanel
from gui.panels.recipe_bar import RecipeBar
from gui.panels.steps.panel import StepsPanel
from gui.plots.tabs import PlotTabs
from gui.shell.tables import Tables
from gui.state.document import Document

_SIDE, _STEPS = 290, 324  # pixels
_NARROW, _NARROWEST = 1120, 640  # pixels: where three columns no longer fit in every language


class Workspace(QWidget):
    narrowed = Signal(bool)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.columns = ColumnsPanel(document)
        self.plots = PlotTabs(document)
        self.tables = tables = Tables(document)
        self.data, self.statistics, self.sheet = tables.data, tables.statistics, tables.sheet
        self.steps = StepsPanel(document)
        across, down = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
        middle = _split("middle", down, {self.plots: 390, tables: 250}, self.plots)
        self.middle = QStackedWidget()  # the guide can take the place of the plots and the data
        self.middle.addWidget(middle)
        self._side = _split("side", down, {self.columns: 1}, self.columns)
        sizes: dict[QWidget, int] = {self._side: _SIDE, self.middle: 720, self.steps: _STEPS}
        self._whole = whole = _split("whole", across, sizes, self.middle)
        self._splitters = middle, whole
        self._wide_state: QByteArray | None = None  # while the window is narrow
        self._is_enlarged = False
        self.setMinimumWidth(_NARROWEST)
        self.middle.setMinimumWidth(_NARROWEST // 2)
        tables.enlarged.connect(self._enlarge_data)
        self.recipe_bar = RecipeBar(document)
        layout = stack(self.recipe_bar, whole)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._document = document
        document.files.changed.connect(self._lock_while_loading)
        self._show_parts()
        # The selection does not change if the column was current already.
        self.columns.view.pressed.connect(lambda: document.narrow(True))  # a tick box takes its own

    @property
    def splitters(self) -> tuple[QSplitter, ...]:
        """Those whose sizes are worth remembering."""
        return () if self._wide_state is not None or self._is_enlarged else self._splitters

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a narrow window, the steps go under the columns."""
        super().resizeEvent(event)
        is_narrow = self.width() < _NARROW
        if is_narrow == (self._wide_state is not None):
            return
        if self._wide_state is None:
            self._wide_state = self._whole.saveState()
            self._side.addWidget(self.steps)
            self._side.setStretchFactor(1, 1)
            self._side.setSizes([self.height() * share // 5 for share in (2, 3)])
            self._whole.setSizes([_SIDE, self.width() - _SIDE])
        else:
            self._whole.addWidget(self.steps)
            self._whole.restoreState(self._wide_state)
            self._wide_state = None
        self._show_parts()
        self.narrowed.emit(is_narrow)

    def _enlarge_data(self, is_enlarged: bool) -> None:
        self._is_enlarged = is_enlarged
        self._show_parts()

    def _show_parts(self) -> None:
        is_narrow, has_room = self._wide_state is not None, not self._is_enlarged
        for part in (self._side, self.steps, self.plots):
            part.setVisible(has_room)
        self.columns.set_brief(is_narrow)

    def copy(self) -> None:
        """Copy from the part that has the focus, or else from the table on show."""
        (self.plots if self.plots.isAncestorOf(self.focusWidget()) else self.tables).copy()

    def _lock_while_loading(self) -> None:
        if self.isEnabled() == self._document.is_loading:
            self.setEnabled(not self._document.is_loading)
            self.columns.view.setFocus()

    def redraw(self) -> None:
        """Take up a new theme in the parts that keep colours of their own."""
        self.plots.refresh()
        self.statistics.refresh()


def _split(
    name: str, orientation: Qt.Orientation, sizes: dict[QWidget, int], growing: QWidget
) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=10)
    splitter.setObjectName(name)
    for part in sizes:
        splitter.addWidget(part)
    splitter.setStretchFactor(splitter.indexOf(growing), 1)
    splitter.setSizes(list(sizes.values()))
    return splitter
