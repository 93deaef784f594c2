"""Correcting each guess about a file, with a live preview of all its rows."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QAbstractItemView, QWidget

from core.base.messages import Joined, Refusal
from core.base.progress import Progress
from core.reading.grid import Grid
from core.reading.opening import read_grid
from core.reading.read import table_in
from core.reading.thumbnail import same_cells
from core.table.area import Area
from core.table.how_read import how_read
from core.table.origin import Origin
from core.table.read_options import ReadOptions
from core.table.table import Table
from gui.dialogs.grid_model import GridModel
from gui.dialogs.reading_form import ReadingForm
from gui.kit.fitted_area import FittedArea
from gui.kit.flow import FlowLayout
from gui.kit.notices import NoticeBox
from gui.kit.tables import table_view
from gui.kit.widgets import STRETCH, button, label, row, scroll_area, stack
from gui.language.translate import tr
from gui.state.runner import Requests

_TYPING_PAUSE_MS = 150
_LINES_OF_FACTS = 3
_WIDEST_FORM = 21  # times the height of the font


@dataclass(frozen=True)
class Attempt:
    """How far a reading of the file got."""

    options: ReadOptions
    grid: Grid | None
    result: Table | Refusal | None = None


class ReadingDetails(QWidget):
    table_changed = Signal(object)  # None while there is none to use

    def __init__(
        self, origin: Origin, options: ReadOptions, last: Attempt | None, requests: Requests
    ) -> None:
        super().__init__()
        self._origin, self._last, self._requests = origin, last, requests
        self._model, self._form = GridModel(self), ReadingForm(options)
        self._facts, self.notices = label(look="muted", wrap=True), NoticeBox()
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self.view = table_view(self._model, tr("Preview"))
        self.view.setSelectionMode(QAbstractItemView.SelectionMode.ContiguousSelection)
        self._as_table = button(tr("Use as the table"), self._use_as_table)
        self._as_header = button(tr("Use as the header"), self._use_as_header)

        fields = scroll_area(stack(self._form, STRETCH))
        fields.setMaximumWidth(_WIDEST_FORM * self.fontMetrics().height())
        key = tr(
            "The header is bold. What is struck out is left out. Drag over cells to mark them."
        )
        marking = FlowLayout(self._as_table, self._as_header)
        hint = label(key, "muted", wrap=True)
        facts = FittedArea(self._facts, _LINES_OF_FACTS)
        preview = stack(facts, self.view, hint, marking, self.notices)
        preview.setStretchFactor(self.view, 1)
        both = row(fields, preview, spacing=16)
        both.setStretch(0, 1)
        both.setStretch(1, 1)
        self.setLayout(both)

        self._pause.timeout.connect(self._read)
        self._form.changed.connect(self._changed)
        self.view.selectionModel().selectionChanged.connect(self._offer_marking)
        self._offer_marking()
        self._read()

    def stop(self) -> None:
        self._pause.stop()

    def _selected(self) -> Area | None:
        blocks = self.view.selectionModel().selection()
        return None if blocks.isEmpty() else self._model.area_of(blocks.first())

    def _offer_marking(self) -> None:
        area, grid = self._selected(), self._model.grid
        self._as_table.setEnabled(bool(area and len(area.rows) > 1))
        self._as_header.setEnabled(bool(area and grid and grid.names is None))

    def _use_as_table(self) -> None:
        if area := self._selected():
            self._form.use_as_table(area)
            self.view.clearSelection()

    def _use_as_header(self) -> None:
        if area := self._selected():
            self._form.use_as_header(area.rows)
            self.view.clearSelection()

    def _changed(self) -> None:
        self.table_changed.emit(None)
        self._pause.start()

    def _read(self) -> None:
        self._facts.setText(tr("Reading…"))
        options = self._form.options
        self._requests.make(
            tr("Working"),
            partial(try_reading, self._origin, options, self._last),
            self._show,
            lambda refusal: self._show(Attempt(options, None, refusal)),
        )

    def _show(self, attempt: Attempt) -> None:
        if attempt.options != self._form.options:
            return
        self._last, grid, result = attempt, attempt.grid, attempt.result
        table = result if isinstance(result, Table) else None
        self._model.show(grid, table)
        refusals = [result.message] if isinstance(result, Refusal) else []
        self.notices.show_messages(table.notices if table else refusals)
        self._facts.setText(tr(Joined(how_read(table), "  ·  ")) if table else self._origin.name)
        self.table_changed.emit(table)
        if grid:
            self._form.offer_what_applies(grid)
        if table:
            self._form.name_the_guesses(table)


def try_reading(
    origin: Origin, options: ReadOptions, last: Attempt | None, progress: Progress
) -> Attempt:
    """Read the table, from the last attempt's grid if that serves."""
    known = last.grid if last and same_cells(last.options, options) else None
    grid = known or read_grid(origin, options, progress)
    try:
        return Attempt(options, grid, table_in(grid, options, progress))
    except Refusal as refusal:
        return Attempt(options, grid, refusal)
