"""The controls that correct a reading. Each shows what was guessed, until the user sets it."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import get_args

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSpinBox, QWidget

from core.base.messages import Message, phrase
from core.reading.grid import Grid
from core.table.area import Area
from core.table.column import split_codes
from core.table.read_options import (
    DELIMITERS,
    ENCODINGS,
    NO_HEADER,
    ONE_COLUMN,
    GridMode,
    ReadOptions,
)
from core.table.table import Table
from gui.dialogs.ask_text import CODES_HINT
from gui.dialogs.samples import SamplesDialog
from gui.kit.widgets import LARGEST_QT_INT, combo_box, form
from gui.kit.wrapping import Button, CheckBox
from gui.language.translate import tr

_AUTOMATIC = phrase("Automatic")
_GUESSED = phrase("Automatic: {guess}")
_SEPARATORS = {**DELIMITERS, ONE_COLUMN: phrase("none: one column")}
_MARKS = {".": phrase("point"), ",": phrase("comma")}
_GRIDS = {
    "wells": phrase("wells of plates"),
    "plates": phrase("wells, each grid a plate"),
    "readings": phrase("wells, all readings of one plate"),
    "table": phrase("a table"),
}
_LONGEST_NAMES = 2**21  # Qt would cut a pasted line at 32,767 characters


class ReadingForm(QWidget):
    changed = Signal()

    def __init__(self, options: ReadOptions) -> None:
        super().__init__()
        self._given = options
        self._read: Table | None = None
        self._form = form()
        self.setLayout(self._form)
        self._sheet = self._choice(tr("Sheet"), {}, options.sheet)
        self._encoding = self._choice(tr("Encoding"), ENCODINGS, options.encoding)
        self._delimiter = self._choice(tr("Separator"), _SEPARATORS, options.delimiter)
        self._decimal = self._choice(tr("Decimal mark"), _MARKS, options.decimal)
        self._table = combo_box(tr("Table"))
        self._table.activated.connect(self._start_afresh)
        self._add(tr("Table"), self._table)
        self._area = self._field(tr("Cells"), str(options.area or ""), tr("All, or like B5:F20"))
        asked = options.grids or ("wells" if options.plates else None)
        self._grids = self._choice(
            tr("Read grids as"), _GRIDS, "table" if options.plates is False else asked
        )
        self._grids.activated.connect(self._leave_rows_to_plates)
        self._header = self._row_number(tr("Header row"), options.header_row)
        self._height = QSpinBox(minimum=1, value=options.header_height)
        self._height.valueChanged.connect(self.changed)
        self._add(tr("Rows in the header"), self._height)
        self._no_header = self._switch(tr("There is no header"), options.header_row == NO_HEADER)
        hint = tr("Type or paste them all, with commas")
        self._names = self._field(tr("Names"), "\t".join(options.names), hint)
        self._first = self._row_number(tr("First row of data"), options.first_row)
        self._last = self._row_number(tr("Last row of data"), options.last_row)
        self._keep_blank = self._switch(tr("Keep blank rows"), options.keep_blank_rows)
        self._keep_totals = self._switch(tr("Keep rows of totals"), options.keep_totals)
        self._skip_hidden = self._switch(tr("Leave hidden rows out"), options.skip_hidden_rows)
        self._transpose = self._switch(tr("Swap rows and columns (transpose)"), options.transpose)
        self._transpose.setToolTip(tr("Its columns become rows."))
        self._samples = Button(tr("Choose the samples…"), self._choose_samples, "link")
        self._form.addRow(self._samples)
        self._transpose.toggled.connect(self._forget_samples)
        missing = "; ".join(options.missing)
        self._missing = self._field(tr("Missing values"), missing, tr(CODES_HINT))
        for control in (self._sheet, self._table, self._names, self._skip_hidden, self._samples):
            self._form.setRowVisible(control, False)
        self._sheet.activated.connect(self._table.clear)
        self._sheet.activated.connect(self._start_afresh)
        self._sheet.activated.connect(self._forget_samples)
        self.changed.connect(self._show_header_controls)
        self._show_header_controls()

    @property
    def options(self) -> ReadOptions:
        is_first_try = not self._table.count() and self._sheet.currentData() == self._given.sheet
        grids = self._grids.currentData()
        return replace(
            self._given,
            plates=grids and grids != "table",
            grids=grids if grids in get_args(GridMode) else None,
            sheet=self._sheet.currentData(),
            encoding=self._encoding.currentData(),
            delimiter=self._delimiter.currentData(),
            decimal=self._decimal.currentData(),
            missing=split_codes(self._missing.text()),
            table=self._given.table if is_first_try else self._table.currentData(),
            area=Area.read(self._area.text().strip()),
            header_row=NO_HEADER if self._no_header.isChecked() else self._header.value() or None,
            header_height=self._height.value(),
            first_row=self._first.value() or None,
            last_row=self._last.value() or None,
            keep_blank_rows=self._keep_blank.isChecked(),
            keep_totals=self._keep_totals.isChecked(),
            skip_hidden_rows=self._skip_hidden.isChecked(),
            transpose=self._transpose.isChecked(),
            names=_split_names(self._names.text()),
        )

    def use_as_table(self, area: Area) -> None:
        self._start_afresh()
        self._area.setText(str(area))

    def use_as_header(self, rows: range) -> None:
        if (area := self.options.area) and rows.start < area.rows.start:
            self._area.setText(str(replace(area, rows=range(rows.start, area.rows.stop))))
        self._no_header.setChecked(False)
        self._first.setValue(0)
        self._header.setValue(rows.start)
        self._height.setValue(len(rows))
        self.changed.emit()

    def offer_what_applies(self, grid: Grid) -> None:
        if grid.sheets and not self._form.isRowVisible(self._sheet):
            self._form.setRowVisible(self._sheet, True)
            self._sheet.setFocus()
        for sheet in grid.sheets:
            if self._sheet.findData(sheet) < 0:
                self._sheet.addItem(sheet, sheet)
        is_text, show = bool(grid.dialect), self._form.setRowVisible
        show(self._encoding, is_text and isinstance(grid.origin, Path))
        show(self._delimiter, is_text)
        show(self._skip_hidden, bool(grid.formatting and len(grid.formatting.hidden_rows)))
        row_controls = self._header, self._first, self._last, self._keep_blank, self._keep_totals
        for control in (*row_controls, self._no_header, self._grids):
            show(control, grid.names is None)

    def name_the_guesses(self, table: Table) -> None:
        source, dialect = table.source, table.source.dialect
        for choice, guess in (
            (self._sheet, source.sheet),
            (self._encoding, dialect and ENCODINGS.get(dialect.encoding)),
            (self._delimiter, dialect and _SEPARATORS.get(dialect.delimiter)),
            (self._decimal, _MARKS[source.decimal]),
            (self._grids, _GRIDS["wells" if source.plates else "table"]),
        ):
            if choice.currentIndex() == 0:
                choice.setItemText(0, tr(_GUESSED if guess else _AUTOMATIC, guess=guess))
        self._read = table
        self._form.setRowVisible(self._samples, source.transposed is not None)
        self._header.name_guess(min(source.header_rows, default=NO_HEADER))
        self._first.name_guess(int(source.rows[0]))
        self._last.name_guess(int(source.rows[-1]))
        self._form.setRowVisible(self._names, table.header is None)
        if source.tables:
            self._table.clear()
            for number, rows in enumerate(source.tables, 1):
                title = tr(
                    "{number}: rows {first} to {last}", number=number, first=rows[0], last=rows[-1]
                )
                self._table.addItem(title, number if number > 1 else None)
            self._table.setCurrentIndex((source.options.table or 1) - 1)
            self._form.setRowVisible(self._table, True)

    def _start_afresh(self) -> None:
        """Forget the rows and cells that were meant for another table."""
        self._area.clear()
        for number in (self._header, self._height, self._first, self._last):
            number.setValue(0)
        self._form.setRowVisible(self._table, self._table.count() > 0)
        self.changed.emit()

    def _choose_samples(self) -> None:
        assert self._read
        dialog = SamplesDialog(self, self._read)
        if dialog.run():
            self._choose(dialog.options)

    def _forget_samples(self) -> None:
        self._choose(ReadOptions())

    def _choose(self, chosen: ReadOptions) -> None:
        self._given = replace(
            self._given, samples=chosen.samples, drop_features=chosen.drop_features, turns_all=False
        )
        self.changed.emit()

    def _leave_rows_to_plates(self) -> None:
        """Plates are read whole, so forget what was said of a table's rows."""
        if self.options.asks_for_plates:
            self._table.clear()
            self._form.setRowVisible(self._table, False)
            for switch in (self._no_header, self._transpose):
                switch.setChecked(False)
            for number in (self._header, self._height, self._first, self._last):
                number.setValue(0)
            self.changed.emit()

    def _show_header_controls(self) -> None:
        self._header.setEnabled(not self._no_header.isChecked())
        self._form.setRowVisible(self._height, bool(self.options.header_row))

    def _add(self, name: str, control: QWidget) -> None:
        control.setAccessibleName(name)
        self._form.addRow(name, control)

    def _choice(self, name: str, options: Mapping[str, Message], chosen: str | None) -> QComboBox:
        entries: dict[str | None, str] = {None: tr(_AUTOMATIC)}
        entries.update((value, tr(text)) for value, text in options.items())
        entries.setdefault(chosen, chosen or "")
        choice = combo_box(name, ((text, value) for value, text in entries.items()))
        choice.setCurrentIndex(list(entries).index(chosen))
        choice.activated.connect(self.changed)
        self._add(name, choice)
        return choice

    def _field(self, name: str, text: str, hint: str) -> QLineEdit:
        field = QLineEdit(text, placeholderText=hint, maxLength=_LONGEST_NAMES)
        field.textEdited.connect(self.changed)
        self._add(name, field)
        return field

    def _row_number(self, name: str, chosen: int | None) -> "_RowNumber":
        number = _RowNumber(maximum=LARGEST_QT_INT)
        number.setSpecialValueText(tr(_AUTOMATIC))
        number.setValue(chosen or 0)
        number.valueChanged.connect(self.changed)
        self._add(name, number)
        return number

    def _switch(self, text: str, checked: bool) -> QCheckBox:
        switch = CheckBox(text)
        switch.setChecked(checked)
        switch.toggled.connect(self.changed)
        self._form.addRow(switch)
        return switch


class _RowNumber(QSpinBox):
    """A row's number, or 0 for our guess. Its arrows start from the guess."""

    _guess = 0

    def name_guess(self, row_number: int) -> None:
        if not self.value():
            self._guess = row_number
            self.setSpecialValueText(tr(_GUESSED, guess=row_number or phrase("none")))
            self.updateGeometry()

    def stepEnabled(self) -> QSpinBox.StepEnabledFlag:
        return self.StepEnabledFlag.StepUpEnabled | self.StepEnabledFlag.StepDownEnabled

    def stepBy(self, steps: int) -> None:
        self.setValue((self.value() or self._guess) + steps)


def _split_names(text: str) -> tuple[str, ...]:
    """Split a typed list, or a pasted row or column of cells, whose names may hold commas."""
    separator = next((sign for sign in (r"\t", r"\r?\n", ";") if re.search(sign, text)), "[,،]")
    return tuple(map(str.strip, re.split(separator, text.rstrip()))) if text.strip() else ()
