"""Correcting how a file is read, with a live preview."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from core.base.messages import Joined, Message, Refusal, phrase
from core.base.progress import Progress
from core.reading.grid import Grid
from core.reading.opening import read_grid
from core.reading.read import table_in
from core.table.column import split_codes
from core.table.how_read import how_read
from core.table.source import DELIMITERS, ENCODINGS, NO_HEADER, ONE_COLUMN, Origin, ReadOptions
from core.table.table import Table
from gui.dialogs.ask_text import CODES_HINT
from gui.dialogs.base import WorkingDialog
from gui.dialogs.grid_model import GridModel
from gui.kit.notices import NoticeBox
from gui.kit.tables import table_view
from gui.kit.widgets import STRETCH, chooser, label, row, stack
from gui.language.translate import tr
from gui.state.runner import Runner

_AUTOMATIC = phrase("Automatic")
_GUESSED = phrase("Automatic: {guess}")
_SEPARATORS = {**DELIMITERS, ONE_COLUMN: phrase("none: one column")}
_MARKS = {".": phrase("point"), ",": phrase("comma")}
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
        self._model = GridModel(self)
        self._facts, self.notices = label(look="muted", wrap=True), NoticeBox()
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._read)

        self._form = QFormLayout(verticalSpacing=8)
        self._sheet = self._choice(tr("Sheet"), {}, options.sheet)
        self._encoding = self._choice(tr("Encoding"), ENCODINGS, options.encoding)
        self._delimiter = self._choice(tr("Separator"), _SEPARATORS, options.delimiter)
        self._decimal = self._choice(tr("Decimal mark"), _MARKS, options.decimal)
        self._header = self._row_number(tr("Header row"), options.header_row)
        self._no_header = self._switch(tr("There is no header"), options.header_row == NO_HEADER)
        self._first = self._row_number(tr("First row of data"), options.first_row)
        self._last_row = self._row_number(tr("Last row of data"), options.last_row)
        self._keep_blank = self._switch(tr("Keep blank rows"), options.keep_blank_rows)
        self._missing = QLineEdit("; ".join(options.missing), placeholderText=tr(CODES_HINT))
        self._missing.textEdited.connect(self._changed)
        self._add(tr("Missing values"), self._missing)
        self._form.setRowVisible(self._sheet, False)

        controls = QWidget()
        controls.setMinimumWidth(370)
        controls.setMaximumWidth(370)
        controls.setLayout(stack(self._form, STRETCH))
        key = label(tr("The header is bold. Rows that are struck out are left out."), "muted")
        preview = stack(self._facts, table_view(self._model, tr("Preview")), key, self.notices)
        self.setLayout(
            stack(row(controls, preview, spacing=16), self.buttons, spacing=12, margin=16)
        )
        self.resize(1060, 560)
        self._read()

    @property
    def table(self) -> Table | None:
        return self._model.table

    def done(self, result: int) -> None:
        self._pause.stop()
        super().done(result)

    def _add(self, name: str, control: QWidget) -> None:
        control.setAccessibleName(name)
        self._form.addRow(name, control)

    def _choice(self, name: str, options: Mapping[str, Message], chosen: str | None) -> QComboBox:
        entries: dict[str | None, str] = {None: tr(_AUTOMATIC)}
        entries.update((value, tr(text)) for value, text in options.items())
        entries.setdefault(chosen, chosen or "")
        choice = chooser(name, ((text, value) for value, text in entries.items()))
        choice.setCurrentIndex(list(entries).index(chosen))
        choice.activated.connect(self._changed)
        self._add(name, choice)
        return choice

    def _row_number(self, name: str, chosen: int | None) -> "_RowNumber":
        number = _RowNumber(maximum=2**31 - 1)
        number.setSpecialValueText(tr(_AUTOMATIC))
        number.setValue(chosen or 0)
        number.valueChanged.connect(self._changed)
        self._add(name, number)
        return number

    def _switch(self, text: str, checked: bool) -> QCheckBox:
        switch = QCheckBox(text)
        switch.setChecked(checked)
        switch.toggled.connect(self._changed)
        self._form.addRow("", switch)
        return switch

    def _options(self) -> ReadOptions:
        return ReadOptions(
            sheet=self._sheet.currentData(),
            encoding=self._encoding.currentData(),
            delimiter=self._delimiter.currentData(),
            decimal=self._decimal.currentData(),
            missing=split_codes(self._missing.text()),
            header_row=NO_HEADER if self._no_header.isChecked() else self._header.value() or None,
            first_row=self._first.value() or None,
            last_row=self._last_row.value() or None,
            keep_blank_rows=self._keep_blank.isChecked(),
        )

    def _changed(self) -> None:
        self.confirm.setEnabled(False)
        self._pause.start()

    def _read(self) -> None:
        self._header.setEnabled(not self._no_header.isChecked())
        self._facts.setText(tr("Reading…"))
        options = self._options()
        self.work(
            partial(_attempt, self._origin, options, self._last),
            self._show,
            lambda refusal: self._show(_Attempt(options, None, refusal)),
        )

    def _show(self, attempt: _Attempt) -> None:
        if attempt.options != self._options():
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
            self._offer_what_applies(grid)
        if table:
            self._name_the_guesses(table)

    def _offer_what_applies(self, grid: Grid) -> None:
        if grid.sheets and self._sheet.count() == 1:
            self._form.setRowVisible(self._sheet, True)
            self._sheet.setFocus()
        for sheet in grid.sheets:
            if self._sheet.findData(sheet) < 0:
                self._sheet.addItem(sheet, sheet)
        self._form.setRowVisible(
            self._encoding, bool(grid.dialect) and isinstance(grid.origin, Path)
        )
        self._form.setRowVisible(self._delimiter, bool(grid.dialect))
        for control in (
            self._header,
            self._no_header,
            self._first,
            self._last_row,
            self._keep_blank,
        ):
            self._form.setRowVisible(control, grid.names is None)

    def _name_the_guesses(self, table: Table) -> None:
        source, dialect = table.source, table.source.dialect
        for choice, guess in (
            (self._sheet, source.sheet),
            (self._encoding, dialect and ENCODINGS.get(dialect.encoding)),
            (self._delimiter, dialect and _SEPARATORS.get(dialect.delimiter)),
            (self._decimal, _MARKS[source.decimal]),
        ):
            if choice.currentIndex() == 0:
                choice.setItemText(0, tr(_GUESSED if guess else _AUTOMATIC, guess=guess))
        self._header.name_guess(source.header_row)
        self._first.name_guess(int(table.cells.index[0]))
        self._last_row.name_guess(int(table.cells.index[-1]))


class _RowNumber(QSpinBox):
    """A row's number, or 0 for our guess. Its arrows start from the guess."""

    _guess = 0

    def name_guess(self, row_number: int) -> None:
        if not self.value():
            self._guess = row_number
            self.setSpecialValueText(tr(_GUESSED, guess=row_number or phrase("none")))

    def stepEnabled(self) -> QSpinBox.StepEnabledFlag:
        return self.StepEnabledFlag.StepUpEnabled | self.StepEnabledFlag.StepDownEnabled

    def stepBy(self, steps: int) -> None:
        self.setValue((self.value() or self._guess) + steps)


def _attempt(
    origin: Origin, options: ReadOptions, last: _Attempt | None, progress: Progress
) -> _Attempt:
    def cutting(own: ReadOptions) -> tuple[str | None, ...]:
        return own.sheet, own.encoding, own.delimiter

    known = last.grid if last and cutting(last.options) == cutting(options) else None
    grid = known or read_grid(origin, options, progress)
    try:
        return _Attempt(options, grid, table_in(grid, options, progress))
    except Refusal as refusal:
        return _Attempt(options, grid, refusal)
