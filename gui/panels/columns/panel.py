"""The searchable list of columns."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QMenu, QWidget

from core.base.messages import Refusal
from core.plan import edits
from core.plan.step import Step
from core.steps import SCALERS, Method
from gui.kit.widgets import STRETCH, LiveField, button, label, named, row, stack
from gui.language.translate import tr
from gui.panels.columns.delegate import Control
from gui.panels.columns.lines import Lines
from gui.panels.columns.model import METHOD, NAME, ColumnModel
from gui.panels.columns.view import ColumnView
from gui.panels.steps.menu import fill_method_menu
from gui.state.document import Document

_Select = QItemSelectionModel.SelectionFlag


class ColumnsPanel(QWidget):
    menu_requested = Signal(QPoint)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._following = False  # the list is being set from the document, not by the user
        self._model = ColumnModel(document, self)

        self.search = named(LiveField(placeholderText=tr("Search")), tr("Search the columns"))
        self.search.setClearButtonEnabled(True)
        self.menu = QMenu(self)
        self.view = named(ColumnView(self._model), tr("Columns"))
        self.setMinimumWidth(self.fontMetrics().averageCharWidth() * 34)
        self._tally = label(look="muted")
        self._hint = label(tr("Ctrl-click to select several."), "muted", wrap=True)
        self.setLayout(
            stack(
                row(label(tr("Columns"), "heading"), STRETCH, self._tally),
                self.search,
                self.view,
                self._hint,
                row(
                    button(tr("Tick all"), lambda: self._tick(True)),
                    button(tr("Tick none"), lambda: self._tick(False)),
                ),
            )
        )

        self._model.restyled.connect(self.view.viewport().update)
        self._model.outgrown.connect(self._show_scores)
        self.view.control_pressed.connect(self._press)
        self.view.fold_requested.connect(self._fold)
        self.search.returnPressed.connect(self.view.setFocus)
        down = QShortcut(Qt.Key.Key_Down, self.search, self.view.setFocus)
        down.setContext(Qt.ShortcutContext.WidgetShortcut)
        self.search.textChanged.connect(self._filter)
        self.view.selectionModel().selectionChanged.connect(self._pass_selection)
        self.view.selectionModel().currentChanged.connect(self._pass_selection)
        document.table_changed.connect(self._show_table)
        document.plan_changed.connect(self._show_tally)
        document.selection_changed.connect(self._show_selection)

    def set_brief(self, is_brief: bool) -> None:
        self._hint.setVisible(not is_brief)

    def _press(self, index: QModelIndex, control: Control, spot: QPoint) -> None:
        """A menu is for this column and, if it is selected, for the others that are."""
        document, position = self._document, self._model.position(index)
        if control is Control.FOLD:
            self._fold(index, not self._model.lines.is_folded(position))
            return
        document.select(position, document.selected if position in document.selected else ())
        if control is Control.KIND:
            self.menu_requested.emit(spot)
        else:
            self._offer_methods(position, spot)

    def _offer_methods(self, position: int, spot: QPoint) -> None:
        document = self._document
        shown = document.preview.columns.get(position)
        chain = document.plan.chain(position)
        place = next((at for at, step in enumerate(chain) if step.method.is_scaler), len(chain))
        fill_method_menu(
            self.menu,
            SCALERS,
            lambda method: shown.obstacle(Step.of(method), place) if shown else None,
            self._choose,
        )
        self.menu.popup(spot)

    def _choose(self, method: Method) -> None:
        document, plan = self._document, self._document.plan
        positions = [p for p in document.selected if plan[p].can_be_scaled and plan.can_tick(p)]
        chosen = set(positions).difference(plan.skipped_ids(positions))
        try:
            document.adopt(tr("change of method"), edits.with_method(plan, chosen, method))
        except Refusal as refusal:
            document.refuse(refusal)
        else:
            document.tell_of_skipped(positions)

    def _tick(self, ticked: bool) -> None:
        """Tick or untick the columns that the search shows."""
        found = self._model.lines.found.tolist()
        if ticked:
            self._document.tick_many(tr("tick all"), found, lambda column: column.with_tick(True))
        else:
            self._document.edit(tr("tick none"), found, lambda column: column.with_tick(False))

    def _selected(self) -> tuple[int, ...]:
        positions = self._model.lines.positions
        is_selected = np.zeros(len(positions), bool)
        for span in self.view.selectionModel().selection().toList():
            is_selected[span.top() : span.bottom() + 1] = True
        return tuple(np.sort(positions[is_selected]).tolist())

    def _list(self, lines: Lines) -> None:
        """Show other lines. Columns that are hidden must not be changed unseen."""
        self._following = True
        self._model.show(lines)
        self._following = False
        document = self._document
        shown = lines.positions[lines.lines_of(document.selected)].tolist()
        if (kept := shown or lines.positions[:1].tolist()) and len(shown) < len(document.selected):
            document.select(document.current if document.current in kept else kept[0], kept)
        if kept:
            self._show_selection()

    def _filter(self, text: str) -> None:
        if self._following:
            return
        lines = replace(self._model.lines, plan=self._document.plan, search=text)
        self._list(lines if text else lines.revealing([self._document.current]))

    def _fold(self, index: QModelIndex, is_folded: bool) -> None:
        lines, position = self._model.lines, self._model.position(index)
        if lines.is_folded(position) == (not is_folded):
            self._document.move_to(position)
            self._list(lines.folding([position], is_folded))
        elif is_folded and position in lines.outline.parents and not lines.search:
            self._document.select(lines.outline.parents[position])

    def _pass_selection(self) -> None:
        if self._following or not (selected := self._selected()):
            return
        current = self._model.position(self.view.currentIndex())
        self._document.select(current if current in selected else selected[0], selected)

    def _show_table(self) -> None:
        self._show_afresh(Lines(self._document.plan, self._document.table, self.search.text()))

    def _show_scores(self) -> None:
        self._show_afresh(replace(self._model.lines, plan=self._document.plan))

    def _show_afresh(self, lines: Lines) -> None:
        self._following = True
        self._model.show(lines)
        self._following = False
        self._show_tally()
        self._show_selection()

    def _show_tally(self) -> None:
        plan = self._document.plan
        self._tally.setText(
            tr("{count:,} of {total:,} ticked", count=len(plan.ticked), total=plan.width)
        )

    def _show_selection(self) -> None:
        document, lines, model = self._document, self._model.lines, self._model
        if document.table is None or self._selected() == document.selected:
            return
        if max(document.selected) >= lines.outline.size:  # a score is gone, and news of it follows
            return
        self._following = True
        if len(lines.lines_of(document.selected)) < len(document.selected):
            self.search.clear()  # its signals are not blocked, as the clear icon follows them
            model.show(lines := lines.revealing(document.selected))
        chosen, selected = QItemSelection(), lines.lines_of(document.selected)
        for run in np.split(selected, np.flatnonzero(np.diff(selected) > 1) + 1):
            chosen.select(model.index(int(run[0]), NAME), model.index(int(run[-1]), METHOD))
        current = model.index(int(lines.lines_of([document.current])[0]), NAME)
        self.view.selectionModel().setCurrentIndex(current, _Select.NoUpdate)
        self.view.selectionModel().select(chosen, _Select.ClearAndSelect)
        self._following = False
