"""The searchable list of columns, kept in step with the document's selection."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QFrame

from core.base.arrays import consecutive_runs
from gui.kit.widgets import ENTER_KEYS, LiveField, for_search, named, stack
from gui.language.translate import tr
from gui.panels.columns.delegate import Control
from gui.panels.columns.lines import Lines
from gui.panels.columns.model import NAME, STATUS, ColumnModel
from gui.panels.columns.summary import ColumnSummary
from gui.panels.columns.view import ColumnListView
from gui.state.document import Document

_Select = QItemSelectionModel.SelectionFlag
_MARGIN = 4  # pixels


class ColumnListing(QFrame):
    menu_requested = Signal(QPoint)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._following = False  # the list is being set from the document, not by the user
        self._is_searching = False  # the search box was asked for
        self.model = ColumnModel(document, self)
        search = LiveField(placeholderText=tr("Find a column"))
        self.search = for_search(search, tr("Search the columns"))
        search.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # Ctrl+F leads to it
        self.view = named(ColumnListView(self.model), tr("Columns"))
        self._summary = ColumnSummary(document, self.model)
        self.above = stack(search, self.view, spacing=_MARGIN, margin=_MARGIN)
        self.setLayout(stack(self.above, self._summary, spacing=0))

        self.model.restyled.connect(self.view.viewport().update)
        self.model.outgrown.connect(self._show_scores)
        self.view.control_pressed.connect(self._press)
        self.view.fold_requested.connect(self._fold)
        # The selection does not change if the column was current already.
        self.view.pressed.connect(lambda: document.limit_to_selection(True))
        search.textChanged.connect(self._filter)
        self.view.selectionModel().selectionChanged.connect(self._pass_selection)
        self.view.selectionModel().currentChanged.connect(self._pass_selection)
        document.table_changed.connect(self._show_table)
        document.selection_changed.connect(self._show_selection)

    def start_search(self) -> None:
        self._is_searching = True
        self._fit()
        self.search.setFocus()
        self.search.selectAll()

    def end_search(self) -> None:
        self._is_searching = False
        self.search.clear()
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Take the keys that the search box and the list leave over."""
        keys = Qt.Key
        if self.search.hasFocus() and event.key() in (keys.Key_Down, *ENTER_KEYS):
            self.view.setFocus()
        elif event.key() == keys.Key_Escape and self.window().windowType() != Qt.WindowType.Popup:
            self.view.setFocus()
            self.end_search()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        """Give each column two lines while all fit, and else one line and a search box."""
        room = self.contentsRect().height() - self._summary.sizeHint().height() - 2 * _MARGIN
        is_roomy = self.view.fit(self.model.lines.outline.size, room)
        self.search.setVisible(not is_roomy or self._is_searching or bool(self.search.text()))

    def _press(self, index: QModelIndex, control: Control, spot: QPoint) -> None:
        """A menu is for this column and, if it is selected, for the others that are."""
        document, position = self._document, self.model.position(index)
        if control is Control.TICK:
            role, states = Qt.ItemDataRole.CheckStateRole, Qt.CheckState
            is_ticked = document.plan[position].ticked
            self.model.setData(index, states.Unchecked if is_ticked else states.Checked, role)
        elif control is Control.FOLD:
            self._fold(index, not self.model.lines.is_folded(position))
        else:
            document.select(position, document.selected if position in document.selected else ())
            self.menu_requested.emit(spot)

    def _selected(self) -> tuple[int, ...]:
        positions = self.model.lines.positions
        is_selected = np.zeros(len(positions), bool)
        for span in self.view.selectionModel().selection().toList():
            is_selected[span.top() : span.bottom() + 1] = True
        return tuple(np.sort(positions[is_selected]).tolist())

    def _list(self, lines: Lines) -> None:
        """Show other lines. Columns that are hidden must not be changed unseen."""
        self._following = True
        self.model.show(lines)
        self._following = False
        document = self._document
        shown = lines.positions[lines.lines_of(document.selected)].tolist()
        if (kept := shown or lines.positions[:1].tolist()) and len(shown) < len(document.selected):
            document.select(document.current if document.current in kept else kept[0], kept)
        if kept:
            self._show_selection()

    def _filter(self, text: str) -> None:
        self._fit()
        if self._following:
            return
        lines = replace(self.model.lines, plan=self._document.plan, search=text)
        self._list(lines if text else lines.revealing([self._document.current]))

    def _fold(self, index: QModelIndex, is_folded: bool) -> None:
        lines, position = self.model.lines, self.model.position(index)
        if lines.is_folded(position) == (not is_folded):
            self._document.move_to(position)
            self._list(lines.folding([position], is_folded))
        elif is_folded and position in lines.outline.parents and not lines.search:
            self._document.select(lines.outline.parents[position])

    def _pass_selection(self) -> None:
        if self._following or not (selected := self._selected()):
            return
        current = self.model.position(self.view.currentIndex())
        self._document.select(current if current in selected else selected[0], selected)

    def _show_table(self) -> None:
        self._is_searching = False
        self._show_afresh(Lines(self._document.plan, self._document.table, self.search.text()))

    def _show_scores(self) -> None:
        self._show_afresh(replace(self.model.lines, plan=self._document.plan))

    def _show_afresh(self, lines: Lines) -> None:
        self._following = True
        self.model.show(lines)
        self._following = False
        self._fit()
        self._show_selection()

    def _show_selection(self) -> None:
        document, lines, model = self._document, self.model.lines, self.model
        if document.table is None or self._selected() == document.selected:
            return
        if max(document.selected) >= lines.outline.size:  # a score is gone, and news of it follows
            return
        self._following = True
        if len(lines.lines_of(document.selected)) < len(document.selected):
            self.search.clear()  # its signals are not blocked, as the clear icon follows them
            model.show(lines := lines.revealing(document.selected))
        chosen, selected = QItemSelection(), lines.lines_of(document.selected)
        for run in consecutive_runs(selected):
            chosen.select(model.index(int(run[0]), NAME), model.index(int(run[-1]), STATUS))
        current = model.index(int(lines.lines_of([document.current])[0]), NAME)
        self.view.selectionModel().setCurrentIndex(current, _Select.NoUpdate)
        self.view.selectionModel().select(chosen, _Select.ClearAndSelect)
        self._following = False
