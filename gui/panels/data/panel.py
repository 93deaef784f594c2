"""The data table."""

from functools import partial
from itertools import compress

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QWidget

from core.base.arrays import ALL
from core.base.messages import phrase
from gui.kit.tables import table_view
from gui.kit.widgets import STRETCH, button, label, row, stack, tooltip
from gui.language.translate import tr
from gui.panels.data.model import ROW_TITLES, DataModel, Mode
from gui.state.document import Document
from gui.state.sending import copy_cells

_COLUMNS_FITTED = 300


class DataPanel(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._model = DataModel(document, self)
        self.view = table_view(self._model, tr("Data"))
        header = self.view.horizontalHeader()
        header.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        header.sectionClicked.connect(lambda own: document.select(self._model.slots[own].position))

        self._modes = modes = QButtonGroup(self)
        for mode in Mode:
            choice = button(tr(mode.value), partial(self._model.set_mode, mode))
            choice.setCheckable(True)
            choice.setChecked(mode is self._model.mode)
            modes.addButton(choice)
        copy = button(tr("Copy"), self.copy, "link")
        copy.setAccessibleName(tr("Copy the data"))
        copy.setToolTip(
            tooltip(tr("Copy the selected cells, or else the whole table, in full precision."))
        )
        bar = row(label(tr("Data"), "heading"), *modes.buttons(), STRETCH, copy, spacing=4)
        bar.insertSpacing(1, 6)
        self.setLayout(stack(bar, self.view, spacing=4))

        self._model.modelReset.connect(self._fit_columns)
        self._model.headerDataChanged.connect(self._fit_columns)
        document.plan_changed.connect(self._name_modes)
        document.table_changed.connect(self._name_modes)
        document.selection_changed.connect(self._reveal_current)

    def copy(self) -> None:
        model, spans = self._model, self.view.selectionModel().selection().toList()
        rows = np.full(model.rowCount(), not spans)
        columns = np.full(model.columnCount(), not spans)
        for span in spans:
            rows[span.top() : span.bottom() + 1] = True
            columns[span.left() : span.right() + 1] = True
        chosen = [(model.title(c), *model.slots[c]) for c in np.flatnonzero(columns).tolist()]
        whole = bool(rows.all())
        if (kept := self._document.preview.rows.kept) is not None and not spans:
            rows = kept  # as an export has them
        copy_cells(
            self._document, chosen, ALL if rows.all() else np.flatnonzero(rows), header=whole
        )

    def _name_modes(self) -> None:
        backwards = self._document.plan.backwards
        names = (
            (phrase("As opened"), phrase("Turned back"))
            if backwards
            else (Mode.ORIGINAL.value, Mode.SCALED.value)
        )
        for choice, name in zip(self._modes.buttons(), names, strict=False):
            choice.setText(tr(name))

    def _fit_columns(self) -> None:
        """Size columns by their titles and first cells. Measuring every row would take seconds."""
        measure, model = self.fontMetrics().horizontalAdvance, self._model
        table, rules = self._document.table, self._document.preview.plan.active_rows
        in_use = rules.left_out, rules.split, rules.reference_rules, rules.baseline
        titles = [
            tr(own, row=table.cells.index[-1]) for own in compress(ROW_TITLES, in_use) if table
        ]
        self.view.verticalHeader().setMinimumWidth(max(map(measure, titles), default=0) + 16)
        for column in range(min(model.columnCount(), _COLUMNS_FITTED)):
            cells = (model.index(line, column).data() for line in range(min(model.rowCount(), 12)))
            widest = max(measure(text) for text in (model.title(column), "-0.000000", *cells))
            self.view.setColumnWidth(column, min(widest + 18, 240))
        self._reveal_current()

    def _reveal_current(self) -> None:
        own = [
            c for c, slot in enumerate(self._model.slots) if slot.position == self._document.current
        ]
        for column in reversed(own):
            self.view.scrollTo(self._model.index(max(self.view.rowAt(0), 0), column))
