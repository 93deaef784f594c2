"""The searchable list of columns."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from PySide6.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QObject,
    QRect,
    QSortFilterProxyModel,
    Qt,
)
from PySide6.QtGui import QMouseEvent, QShortcut
from PySide6.QtWidgets import QMenu, QStyle, QWidget

from core.base.messages import Refusal
from core.plan import edits
from core.plan.plan import Plan
from core.plan.step import Step
from core.steps import METHODS, Method
from gui.kit.widgets import STRETCH, LiveField, button, label, named, row, stack
from gui.language.translate import tr
from gui.panels.columns.delegate import ARROW_ROOM
from gui.panels.columns.model import HAS_METHODS, METHOD, NAME, ColumnModel
from gui.panels.columns.view import ColumnView
from gui.panels.steps.menu import fill_method_menu
from gui.state.document import Document

_Select = QItemSelectionModel.SelectionFlag


class ColumnsPanel(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._following = False  # the list is being set from the document, not by the user
        self._model = ColumnModel(document, self)
        self._found = QSortFilterProxyModel(self)
        self._found.setFilterCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self._found.setDynamicSortFilter(False)
        self._found.setSourceModel(self._model)

        self.search = named(LiveField(placeholderText=tr("Search")), tr("Search the columns"))
        self.search.setClearButtonEnabled(True)
        self.menu = QMenu(self)
        self.view = named(ColumnView(self._found), tr("Columns"))
        self.view.viewport().installEventFilter(self)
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
        self._model.outgrown.connect(self._show_table)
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

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonPress:
            spot = event.position().toPoint()
            index = self.view.indexAt(spot)
            cell = self.view.visualRect(index)
            arrow = QStyle.visualRect(
                self.layoutDirection(), cell, cell.adjusted(cell.width() - ARROW_ROOM - 4, 0, 0, 0)
            )
            if index.column() == METHOD and index.data(HAS_METHODS) and arrow.contains(spot):
                self._offer_methods(self._position(index.row()), cell)
                return True
        return False

    def _offer_methods(self, position: int, cell: QRect) -> None:
        """The choice is for this column and, if it is selected, for the others that are."""
        document = self._document
        document.select(position, document.selected if position in document.selected else ())
        shown = document.preview.columns.get(position)
        chain = document.plan.chain(position)
        place = next((at for at, step in enumerate(chain) if step.method.is_scaler), len(chain))
        fill_method_menu(
            self.menu,
            (method for method in METHODS.values() if method.is_scaler),
            lambda method: shown.obstacle(Step.of(method), place) if shown else None,
            self._choose,
        )
        self.menu.popup(self.view.viewport().mapToGlobal(cell.bottomLeft()))

    def _choose(self, method: Method) -> None:
        document, plan = self._document, self._document.plan
        positions = [p for p in document.selected if plan[p].can_be_scaled and plan.can_tick(p)]
        chosen = set(positions).difference(plan.skipped_ids(positions))
        try:
            document.adopt(tr("change of method"), _with_scaler(plan, chosen, method))
        except Refusal as refusal:
            document.refuse(refusal)
        else:
            document.tell_of_skipped(positions)

    def _tick(self, ticked: bool) -> None:
        """Tick or untick the columns that the search shows."""
        found = self._positions(range(self._found.rowCount()))
        if ticked:
            self._document.tick_many(tr("tick all"), found, lambda column: column.with_tick(True))
        else:
            self._document.edit(tr("tick none"), found, lambda column: column.with_tick(False))

    def _positions(self, lines: Iterable[int]) -> list[int]:
        is_whole = self._found.rowCount() == self._model.rowCount()  # mapping 20,000 would stall
        return list(lines if is_whole else map(self._position, lines))

    def _position(self, line: int) -> int:
        return self._found.mapToSource(self._found.index(line, NAME)).row()

    def _selected(self) -> tuple[int, ...]:
        spans = self.view.selectionModel().selection().toList()
        lines = {line for span in spans for line in range(span.top(), span.bottom() + 1)}
        return tuple(sorted(self._positions(lines)))

    def _filter(self, text: str) -> None:
        self._following = True
        self._found.setFilterFixedString(text)
        self._following = False
        if self._found.rowCount() and self._document.current not in self._selected():
            self.view.setCurrentIndex(self._found.index(0, NAME))
        self._pass_selection()  # columns that the search hides must not be changed unseen

    def _pass_selection(self) -> None:
        if self._following or not (selected := self._selected()):
            return
        current = self._position(self.view.currentIndex().row())
        self._document.select(current if current in selected else selected[0], selected)

    def _show_table(self) -> None:
        self._following = True
        self._model.reset()
        self._following = False
        self._show_tally()
        self._show_selection()

    def _show_tally(self) -> None:
        plan = self._document.plan
        self._tally.setText(
            tr("{count:,} of {total:,} ticked", count=len(plan.ticked), total=plan.width)
        )

    def _show_selection(self) -> None:
        if self._document.table is None or self._selected() == self._document.selected:
            return
        self._following = True
        current = self._found.mapFromSource(self._model.index(self._document.current, NAME))
        if current.isValid() and len(self._document.selected) == 1:
            selected: Sequence[int] = [current.row()]  # the search can stay
        else:
            self.search.blockSignals(True)
            self.search.clear()
            self.search.blockSignals(False)
            self._found.setFilterFixedString("")
            selected = self._document.selected
            current = self._found.index(self._document.current, NAME)
        chosen = QItemSelection()
        for _, run in groupby(enumerate(selected), lambda pair: pair[1] - pair[0]):
            lines = [line for _, line in run]
            chosen.select(self._found.index(lines[0], NAME), self._found.index(lines[-1], METHOD))
        self.view.selectionModel().setCurrentIndex(current, _Select.NoUpdate)
        self.view.selectionModel().select(chosen, _Select.ClearAndSelect)
        self._following = False


def _with_scaler(plan: Plan, positions: set[int], method: Method) -> Plan:
    """Make a method the only scaler of these columns, with the settings that it last had."""
    theirs = [
        (index, planned)
        for index, planned in enumerate(plan.steps)
        if planned.step.method.is_scaler and not planned.columns.isdisjoint(positions)
    ]
    step = theirs[-1][1].using(method) if theirs else Step.of(method)
    if len(theirs) == 1 and positions <= theirs[0][1].columns:
        return edits.replaced(plan, theirs[0][0], step, positions).ticking(positions)
    return edits.with_scalers(plan, dict.fromkeys(positions, (step,)))
