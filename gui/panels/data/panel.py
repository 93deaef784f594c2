"""The data table."""

from functools import partial

import numpy as np
from PySide6.QtCore import QModelIndex, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QButtonGroup, QHeaderView, QMenu, QTableView, QWidget

from core.base.arrays import ALL, Indices, marked_rows
from core.base.messages import phrase
from core.preview.across_rows import row_labels
from core.preview.row_view import Sorting
from gui.kit.tables import table_view
from gui.kit.widgets import LiveField, button, holding, named, row, stack, tooltip
from gui.language.translate import tr
from gui.panels.data.arranging import Arranger
from gui.panels.data.copying import copy_cells
from gui.panels.data.model import NAME_LENGTH, DataModel
from gui.panels.data.picked_bar import PickedBar
from gui.panels.data.slots import Mode, Slot
from gui.state.document import Document

_COLUMNS_FITTED, _CELLS_FITTED, _ROWS_FITTED = 120, 12, 60  # measuring all would take seconds
_CELL_PADDING, _WIDEST_COLUMN = 26, 240  # pixels


class DataPanel(QWidget):
    correction_requested = Signal(int, int)  # a row and a column
    tools_changed = Signal()  # they need another width

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._model = DataModel(document, self)
        self.view = table_view(self._model, tr("Data"))
        header = self.view.horizontalHeader()
        header.sectionClicked.connect(self._choose_column)
        self._widths: dict[tuple[Slot, str], int] = {}  # or each tick would measure all again
        self._arranger = Arranger(document, self._model, self)
        self._is_picking = False  # the selection comes from here, and needs no scrolling to
        self.picked_bar = PickedBar(document)
        self.search = named(LiveField(placeholderText=tr("Search")), tr("Search the rows"))
        self.search.setClearButtonEnabled(True)
        self.search.setMinimumWidth(40)
        self._filtered = button("", self._show_all, "link")
        self._filtered.hide()
        self.menu = QMenu(self)

        self._modes = modes = QButtonGroup(self)
        for mode in Mode:
            choice = button(tr(mode.value), partial(self._model.set_mode, mode), "tight")
            choice.setCheckable(True)
            choice.setChecked(mode is self._model.mode)
            modes.addButton(choice)
        copy = button(tr("Copy"), self.copy, "link")
        copy.setAccessibleName(tr("Copy the data"))
        copy.setToolTip(
            tooltip(tr("Copy the selected cells, or else the whole table, in full precision."))
        )
        bar = row(*modes.buttons(), self.search, copy, spacing=4)
        bar.setStretchFactor(self.search, 1)
        self.tools = holding(bar)  # they stand beside the tabs
        self.setLayout(stack(self.view, self._filtered, self.picked_bar, spacing=4))

        self.search.textChanged.connect(self._search)
        self.picked_bar.filter_requested.connect(
            lambda: self._arranger.change(among=document.picked.rows)
        )
        self.view.selectionModel().selectionChanged.connect(self._pick_selected)
        self.view.doubleClicked.connect(self._correct)
        for part in (self.view, header):
            part.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            part.customContextMenuRequested.connect(partial(self._offer_menu, part))
        self._arranger.changed.connect(self._show_arrangement)
        self._model.modelReset.connect(self._show_arrangement)
        document.picked.changed.connect(self._reveal_picked)
        self._model.rows_changed.connect(self._widths.clear)
        self._model.modelReset.connect(self._fit_columns)
        self._model.headerDataChanged.connect(self._fit_columns)
        document.plan_changed.connect(self._name_modes)
        document.table_changed.connect(self._name_modes)
        document.selection_changed.connect(self._reveal_current)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        QTimer.singleShot(0, self, self._start_at_the_left)  # once it has its size

    def _start_at_the_left(self) -> None:
        self.view.horizontalScrollBar().setValue(0)
        self._reveal_current()

    def copy(self) -> None:
        model, spans = self._model, self.view.selectionModel().selection().toList()
        table, columns = self._document.table, np.full(model.columnCount(), not spans)
        assert table
        for span in spans:
            columns[span.left() : span.right() + 1] = True
        chosen = [(model.title(c), model.slots[c]) for c in np.flatnonzero(columns).tolist()]
        if spans:
            rows = self._selected_rows()
            is_whole = len(rows) == model.rowCount()
        else:  # as an export has them
            kept, is_whole = self._document.preview.rows.kept, True
            rows = marked_rows(kept, table.height)
        is_all = len(rows) == table.height and (model.order is None or not spans)
        copy_cells(self._document, chosen, ALL if is_all else rows, header=is_whole)

    def _selected_rows(self) -> Indices:
        """Give the table's rows that have a selected cell, in their order on show."""
        lines, order = np.zeros(self._model.rowCount(), bool), self._model.order
        for span in self.view.selectionModel().selection().toList():
            lines[span.top() : span.bottom() + 1] = True
        return np.flatnonzero(lines) if order is None else order[lines]

    def _pick_selected(self) -> None:
        spans = self.view.selectionModel().selection().toList()
        height = self._model.rowCount()
        if not spans or (height > 1 and any(span.height() == height for span in spans)):
            return  # whole columns say nothing about rows
        rows, self._is_picking = self._selected_rows(), True
        self._document.picked.pick(lambda: rows, self._model.slots[spans[-1].left()].position)

    def _reveal_picked(self) -> None:
        picked, model = self._document.picked, self._model
        self.view.viewport().update()
        if self._is_picking:
            self._is_picking = False
            return
        self.view.clearSelection()
        if not len(picked.rows):
            return
        lines = (
            picked.rows
            if model.order is None
            else np.flatnonzero(np.isin(model.order, picked.rows))
        )
        if len(lines):
            index = model.index(int(lines[0]), max(self.view.columnAt(0), 0))
            left = self.view.horizontalScrollBar().value()
            self.view.scrollTo(index, QTableView.ScrollHint.PositionAtCenter)
            self.view.horizontalScrollBar().setValue(left)
            self._reveal(self._document.current if picked.position is None else picked.position)

    def _correct(self, index: QModelIndex) -> None:
        position = self._model.slots[index.column()].position
        self.correction_requested.emit(self._model.row_on(index.row()), position)

    def _choose_column(self, column: int) -> None:
        """Make it the current column or, if it is that already, sort by it."""
        slot, sorting = self._model.slots[column], self._arranger.view.sorting
        if slot.position != self._document.current:
            self._document.select(slot.position)
        elif sorting is None or sorting != _by(slot, sorting.descending):
            self._arranger.change(sorting=_by(slot, descending=False))
        else:
            self._arranger.change(
                sorting=None if sorting.descending else _by(slot, descending=True)
            )

    def _offer_menu(self, part: QTableView | QHeaderView, spot: QPoint) -> None:
        column, table = self.view.columnAt(spot.x()), self._document.table
        if column < 0 or table is None:
            return
        slot, change, menu = self._model.slots[column], self._arranger.change, self.menu
        menu.clear()
        menu.addAction(tr("Sort from low to high"), lambda: change(sorting=_by(slot, False)))
        menu.addAction(tr("Sort from high to low"), lambda: change(sorting=_by(slot, True)))
        if self._arranger.view.sorting:
            menu.addAction(tr("Sort as in the file"), lambda: change(sorting=None))
        index = self.view.indexAt(spot)
        if part is self.view and index.isValid() and slot.position < table.width:
            like = table.columns[slot.position], self._model.row_on(index.row())
            menu.addSeparator()
            menu.addAction(tr("Show only the rows with this value"), lambda: change(like=like))
            menu.addAction(tr("Correct this value…"), partial(self._correct, index))
        menu.popup(part.viewport().mapToGlobal(spot))

    def _search(self, text: str) -> None:
        if text.strip() != self._arranger.view.search:
            self._arranger.change(search=text.strip())

    def _show_all(self) -> None:
        self._arranger.change(search="", among=None, like=None)

    def _show_arrangement(self) -> None:
        view, header, table = (
            self._arranger.view,
            self.view.horizontalHeader(),
            self._document.table,
        )
        if self.search.text().strip() != view.search:
            self.search.setText(view.search)
        self._filtered.setVisible(view.filters)
        counts = {"count": self._model.rowCount(), "total": table.height if table else 0}
        self._filtered.setText(tr("{count:,} of {total:,} rows. Show all", **counts))
        slot = view.sorting and Slot(view.sorting.position, view.sorting.scaled, view.sorting.part)
        columns = self._model.slots.between(slot, slot)[slot.part :] if slot else range(0)
        header.setSortIndicatorShown(bool(columns))
        if view.sorting and columns:
            order = (
                Qt.SortOrder.DescendingOrder
                if view.sorting.descending
                else Qt.SortOrder.AscendingOrder
            )
            header.setSortIndicator(columns[0], order)

    def _name_modes(self) -> None:
        backwards = self._document.plan.backwards
        names = (
            (phrase("As opened"), phrase("Turned back"))
            if backwards
            else (Mode.ORIGINAL.value, Mode.SCALED.value)
        )
        for choice, name in zip(self._modes.buttons(), names, strict=False):
            if choice.text() != tr(name):
                choice.setText(tr(name))
                self.tools_changed.emit()

    def _fit_columns(self) -> None:
        """Size columns by their titles and first cells."""
        measure, model = self.fontMetrics().horizontalAdvance, self._model
        lines = range(min(model.rowCount(), _CELLS_FITTED))
        for column in range(min(model.columnCount(), _COLUMNS_FITTED)):
            key = model.slots[column], (title := model.title(column))
            if key not in self._widths:
                cells = (model.index(line, column).data() for line in lines)
                widest = max(measure(text) for text in (title, "-0.000000", *cells))
                self._widths[key] = min(widest + _CELL_PADDING, _WIDEST_COLUMN)
            self.view.setColumnWidth(column, self._widths[key])
        self._fit_row_titles()
        self._reveal_current()

    def _fit_row_titles(self) -> None:
        """Keep one width however the rows are scrolled: that of the longest title there can be."""
        measure, document = self.fontMetrics().horizontalAdvance, self._document
        if (scaling := document.preview.scaling) is None:
            return
        last = scaling.table.cells.index[-1]
        numbers = [str(last), *(tr(title, row=last) for title, _ in self._model.row_parts)]
        names = row_labels(scaling, np.arange(min(scaling.table.height, _ROWS_FITTED)))
        widest = max(measure(f"  {name[:NAME_LENGTH]}".rstrip()) for name in names)
        self.view.verticalHeader().setFixedWidth(max(map(measure, numbers)) + widest + 20)
        self.view.updateGeometries()

    def _reveal_current(self) -> None:
        self._reveal(self._document.current)

    def _reveal(self, position: int) -> None:
        columns = self._model.slots.between(Slot(position, False), Slot(position, True))
        if not columns:
            return
        header, bar = self.view.horizontalHeader(), self.view.horizontalScrollBar()
        left, room = header.sectionPosition(columns[0]), self.view.viewport().width()
        right = header.sectionPosition(columns[-1]) + header.sectionSize(columns[-1])
        if left < bar.value() or right > bar.value() + room:
            first = columns[0]  # start at a column's edge, or short text would be cut off
            while first and right - header.sectionPosition(first - 1) <= room:
                first -= 1
            self.view.updateGeometries()
            bar.setValue(header.sectionPosition(first))


def _by(slot: Slot, descending: bool) -> Sorting:
    return Sorting(slot.position, slot.scaled, descending, slot.part)
