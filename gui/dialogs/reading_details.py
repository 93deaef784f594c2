"""Correcting how a file is read, with a live preview."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QAbstractItemView, QWidget

from core.base.messages import Joined, Refusal
from core.base.progress import Progress
from core.reading.grid import Grid
from core.reading.opening import read_grid
from core.reading.read import table_in
from core.table.area import Area
from core.table.how_read import how_read
from core.table.source import Origin, ReadOptions
from core.table.table import Table
from gui.dialogs.base import WorkingDialog
from gui.dialogs.grid_model import GridModel
from gui.dialogs.reading_form import ReadingForm
from gui.kit.notices import NoticeBox
from gui.kit.tables import table_view
from gui.kit.widgets import STRETCH, button, label, row, stack
from gui.language.translate import tr
from gui.state.runner import Runner

_TYPING_PAUSE_MS = 150


@dataclass(frozen=True)
class _Attempt:
    options: ReadOptions
    grid: Grid | None
    result: Table | Refusal


class ReadingDialog(WorkingDialog):
    def __init__(
        self, parent: QWidget, origin: Origin, options: ReadOptions, runner: Runner
    ) -> None:
        super().__init__(parent, tr("How the file is read"), tr("Use this reading"), runner)
        self._origin = origin
        self._last: _Attempt | None = None
        self._model, self._form = GridModel(self), ReadingForm(options)
        self._facts, self.notices = label(look="muted", wrap=True), NoticeBox()
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._view = table_view(self._model, tr("Preview"))
        self._view.setSelectionMode(QAbstractItemView.SelectionMode.ContiguousSelection)
        self._as_table = button(tr("Use as the table"), self._use_as_table)
        self._as_header = button(tr("Use as the header"), self._use_as_header)

        self._form.setFixedWidth(370)
        key = tr(
            "The header is bold. What is struck out is left out. Drag over cells to mark them."
        )
        marking = row(label(key, "muted", wrap=True), self._as_table, self._as_header)
        marking.setStretch(0, 1)
        preview = stack(self._facts, self._view, marking, self.notices)
        both = row(stack(self._form, STRETCH), preview, spacing=16)
        both.setStretch(1, 1)
        self.setLayout(stack(both, self.buttons, spacing=12, margin=16))
        self.resize(1160, 620)

        self._pause.timeout.connect(self._read)
        self._form.changed.connect(self._changed)
        self._view.selectionModel().selectionChanged.connect(self._offer_marking)
        self._offer_marking()
        self._read()

    @property
    def table(self) -> Table | None:
        return self._model.table

    def done(self, result: int) -> None:
        self._pause.stop()
        super().done(result)

    def _selected(self) -> Area | None:
        blocks = self._view.selectionModel().selection()
        return None if blocks.isEmpty() else self._model.area_of(blocks.first())

    def _offer_marking(self) -> None:
        area, grid = self._selected(), self._model.grid
        self._as_table.setEnabled(bool(area and len(area.rows) > 1))
        self._as_header.setEnabled(bool(area and grid and grid.names is None))

    def _use_as_table(self) -> None:
        if area := self._selected():
            self._form.use_as_table(area)
            self._view.clearSelection()

    def _use_as_header(self) -> None:
        if area := self._selected():
            self._form.use_as_header(area.rows)
            self._view.clearSelection()

    def _changed(self) -> None:
        self.confirm.setEnabled(False)
        self._pause.start()

    def _read(self) -> None:
        self._facts.setText(tr("Reading…"))
        options = self._form.options
        self.work(
            partial(_attempt, self._origin, options, self._last),
            self._show,
            lambda refusal: self._show(_Attempt(options, None, refusal)),
        )

    def _show(self, attempt: _Attempt) -> None:
        if attempt.options != self._form.options:
            return
        self._last, grid, result = attempt, attempt.grid, attempt.result
        table = result if isinstance(result, Table) else None
        self._model.show(grid, table)
        self.notices.show_messages(
            result.notices if isinstance(result, Table) else [result.message]
        )
        self._facts.setText(tr(Joined(how_read(table), "  ·  ")) if table else self._origin.name)
        self.confirm.setEnabled(table is not None)
        if grid:
            self._form.offer_what_applies(grid)
        if table:
            self._form.name_the_guesses(table)


def _attempt(
    origin: Origin, options: ReadOptions, last: _Attempt | None, progress: Progress
) -> _Attempt:
    def cutting(reading: ReadOptions) -> tuple[str | None, ...]:
        return reading.sheet, reading.encoding, reading.delimiter

    known = last.grid if last and cutting(last.options) == cutting(options) else None
    grid = known or read_grid(origin, options, progress)
    try:
        return _Attempt(options, grid, table_in(grid, options, progress))
    except Refusal as refusal:
        return _Attempt(options, grid, refusal)
