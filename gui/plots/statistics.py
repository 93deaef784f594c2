"""All statistics: one table of every numeric column's figures."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QColor, QGuiApplication

from core.base.messages import Message, note, phrase
from core.base.progress import Progress
from core.preview.statistics import Line, figures_as_text, statistics_lines
from core.preview.summary import FIGURES
from core.preview.table import Preview
from core.table.table import Table
from core.writing.clipboard import clipboard_mark
from core.writing.plain_table import cells_as_text
from gui.kit import theme
from gui.kit.tables import FOR_NUMBERS, ROOT, Index, on_one_line, table_view
from gui.kit.widgets import SIDES, chooser, one_line, tooltip
from gui.language.qt_texts import system_decimal
from gui.language.translate import number, tr, without_right_to_left_marks
from gui.plots.view import PENDING, PlotView
from gui.state.document import Document
from gui.state.runner import Requests
from gui.state.sending import start_job

_KEYS, _SIDES = list(FIGURES), list(SIDES)
_CHOICES = {(0, 1): phrase("Before and after"), (0,): SIDES["before"], (1,): SIDES["after"]}
_SD_OVER_N = phrase("The SD divides by N, as STDEV.P.")
_SD_OVER_ONE_LESS = phrase("The SD divides by N − 1, as STDEV.S.")
_NAME_ROOM = 150  # pixels
_LINES_MEASURED = 60
_Role = Qt.ItemDataRole


class _Model(QAbstractTableModel):
    """Writes only the cells that are on show."""

    def __init__(self, parent: PlotView) -> None:
        super().__init__(parent)
        self.lines: list[Line] = []
        self.sd: str | None = None

    def show(self, lines: list[Line], sd: str | None) -> None:
        if len(lines) != len(self.lines):
            self.beginResetModel()
            self.lines, self.sd = lines, sd
            self.endResetModel()
        elif lines:  # a reset would scroll to the top at every step of a slider
            self.lines, self.sd = lines, sd
            self.dataChanged.emit(self.index(0, 0), self.index(len(lines) - 1, len(_KEYS)))
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, len(lines) - 1)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.lines)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else 1 + len(_KEYS)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        line, place = self.lines[index.row()], index.column()
        if role == _Role.DisplayRole and place:
            return number(line.summary.matching(self.sd).shown(_KEYS[place - 1]))
        if role == _Role.DisplayRole:
            return tr(SIDES[_SIDES[line.side]])
        if role == _Role.TextAlignmentRole and place:
            return FOR_NUMBERS
        if role == _Role.ForegroundRole and not place:
            return QColor(getattr(theme.colours(), _SIDES[line.side]))
        return None

    def headerData(self, place: int, way: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if way == Qt.Orientation.Horizontal:
            return tr(FIGURES[_KEYS[place - 1]]) if role == _Role.DisplayRole and place else None
        if role == _Role.DisplayRole:
            return on_one_line(self.lines[place].name)
        return tooltip(self.lines[place].name) if role == _Role.ToolTipRole else None


class StatisticsView(PlotView):
    title = phrase("All statistics")
    is_usual = is_plot = shows_any_step = False

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.before.hide()
        self.after.hide()
        self._model = _Model(self)
        self.view = table_view(self._model, tr(self.title))
        self.view.horizontalHeader().setResizeContentsPrecision(_LINES_MEASURED)
        self.view.verticalHeader().setMaximumWidth(_NAME_ROOM)
        self.view.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.view.clicked.connect(self._select)
        self.panes.addWidget(self.view, 1)
        self._sides = chooser(tr("Show"), ((name, None) for name in _CHOICES.values()))
        self._sides.activated.connect(self.refresh)
        self._key = one_line("muted")
        self.controls.addWidget(self._sides, 1)
        self.controls.addWidget(self._key, 3)
        self._shown: tuple[object, ...] = ()
        self._requests = Requests(document.drawing)

    def draw(self) -> None:
        document, preview, sides = self.document, self.document.preview, self._chosen_sides
        shown = preview, sides, theme.colours()
        if not document.gesture:
            self._requests.withdraw()
            self._key.setText(tr(_key(preview) if shown == self._shown else PENDING))
        if shown == self._shown or (preview.pending and document.gesture):
            return

        def show(lines: list[Line]) -> None:
            self._shown = shown
            self._key.setText(tr(_key(preview)))
            self._model.show(lines, preview.plan.sd)
            self.view.resizeColumnsToContents()

        self._requests.make(
            tr("Drawing"),
            lambda _: statistics_lines(preview, sides),
            show,
            document.refuse,
            follows=True,
        )

    def copy(self) -> None:
        """Copy every figure in full, once all the columns are worked out."""
        sides, system = self._chosen_sides, system_decimal()
        titles = [tr("Column"), "", *map(tr, FIGURES.values())]
        side_names = [tr(SIDES[side]) for side in _SIDES]

        def written(table: Table, preview: Preview, _: Progress) -> str:
            lines = statistics_lines(preview, sides)
            labels = [[line.name for line in lines], [side_names[line.side] for line in lines]]
            figures = figures_as_text(lines, preview.plan.sd, clipboard_mark(table, system))
            return cells_as_text(titles, labels, figures)

        def done(text: str) -> None:
            QGuiApplication.clipboard().setText(without_right_to_left_marks(text))
            self.document.report(note("The statistics are copied."))

        if self.document.table:
            start_job(self.document, tr("Copying"), written, done)

    @property
    def _chosen_sides(self) -> tuple[int, ...]:
        return list(_CHOICES)[self._sides.currentIndex()]

    def _select(self, index: QModelIndex) -> None:
        self.document.select(self._model.lines[index.row()].position)


def _key(preview: Preview) -> Message:
    if preview.pending:
        return PENDING
    return _SD_OVER_ONE_LESS if preview.plan.sd == "sample" else _SD_OVER_N
