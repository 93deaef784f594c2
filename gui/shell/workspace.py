"""The panels' places around the plots."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from core.scaling.jobs import job_of
from gui.kit.widgets import stack
from gui.panels.columns.panel import ColumnsPanel
from gui.panels.data.panel import DataPanel
from gui.panels.method.panel import MethodPanel
from gui.panels.recipe_bar import RecipeBar
from gui.panels.stages.blanks import BlanksStage
from gui.panels.stages.evening import EveningStage
from gui.panels.stages.rows import RowsPanel
from gui.panels.stages.scores import ScoresStage
from gui.panels.statistics import StatisticsPanel
from gui.plots.tabs import PlotTabs
from gui.state.document import Document


class Workspace(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.columns = ColumnsPanel(document)
        self.plots = PlotTabs(document)
        self.data = DataPanel(document)
        self.statistics = StatisticsPanel(document)
        self.method = MethodPanel(document)
        self.rows = RowsPanel(document)
        self.blanks, self.evening = BlanksStage(document), EveningStage(document)
        self.scores = ScoresStage(document)
        stages = QWidget()
        in_order = stack(self.rows, self.blanks, self.evening, self.method, self.scores, spacing=4)
        in_order.setStretchFactor(self.method, 1)
        stages.setLayout(in_order)
        across, down = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
        tables = _split("tables", across, {self.data: 540, self.statistics: 240}, self.data)
        middle = _split("middle", down, {self.plots: 380, tables: 260}, self.plots)
        self.middle = QStackedWidget()  # the guide can take the place of the plots and the data
        self.middle.addWidget(middle)
        sizes = {self.columns: 260, self.middle: 790, stages: 280}
        whole = _split("whole", across, sizes, self.middle)
        self.splitters = tables, middle, whole
        self.recipe_bar = RecipeBar(document)
        layout = stack(self.recipe_bar, whole)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._document = document
        document.files.changed.connect(self._lock_while_loading)
        self._job: str | None = None
        document.table_changed.connect(self._open_stages)
        document.plan_changed.connect(self._follow_job)

    def copy(self) -> None:
        """Copy from the part that has the focus, or else from the data."""
        focus = self.focusWidget()
        parts = self.statistics, self.plots
        next((part for part in parts if part.isAncestorOf(focus)), self.data).copy()

    def _follow_job(self) -> None:
        if self._document.plan.job != self._job:
            self._open_stages()

    def _open_stages(self) -> None:
        """Open the stages that matter to the job, and fold the others."""
        self._job, job = self._document.plan.job, job_of(self._document.plan)
        self.blanks.set_open(bool(job and job.fill and not job.row_step))
        self.evening.set_open(bool(job and job.row_step))
        self.scores.set_open(bool(job and job.has_scores))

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
