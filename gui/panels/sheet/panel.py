"""The Columns sheet: typing, pasting and copying the facts about all columns."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QItemSelectionModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QMenu, QWidget

from core.base.messages import phrase
from core.plan.score import SCORES
from core.plan.sheet.sheet import TARGET, Fact
from core.table.kinds import Kind
from gui.kit.kinds import named_icon
from gui.kit.tables import table_view
from gui.kit.widgets import STRETCH, button, holding, named, one_line, row, stack, tooltip
from gui.language.translate import tr
from gui.panels.sheet.delegate import SheetDelegate
from gui.panels.sheet.model import FACTS, TO_PREDICT, SheetModel
from gui.state.clipboard import NO_CELLS
from gui.state.document import Document
from gui.state.sheet_edits import Area, SheetEdits

_HINT = phrase("Type in a cell, or paste from a spreadsheet. Grey ends come from the data.")
_LOCKED = phrase("The recipe in use holds these facts. Choose Learn again to change them.")
_DIGITS = {Fact.KIND: 16, Fact.PER: 14, Fact.PART_OF: 11, Fact.MISSING: 12, Fact.WORDS: 30}
_NAMES_MEASURED, _WIDEST_NAME, _PADDING = 200, 180, 20


class SheetPanel(QWidget):
    open_requested = Signal()
    save_requested = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self._edits = document, SheetEdits(document, FACTS)
        self._model = SheetModel(document, self)
        self.view = view = table_view(self._model, tr("Columns sheet"))
        view.setItemDelegate(SheetDelegate(document, view))
        view.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        view.horizontalHeader().setStretchLastSection(True)
        self.menu = QMenu(self)
        self._open = button(tr("Open…"), self.open_requested.emit, "link")
        self._paste = button(tr("Paste"), self.paste, "link")
        tools = {
            self._open: tr("Open a Columns sheet"),
            button(tr("Save…"), self.save_requested.emit, "link"): tr("Save the Columns sheet"),
            button(tr("Copy"), self._edits.copy_all, "link"): tr("Copy the Columns sheet"),
            self._paste: tr("Paste into the Columns sheet"),
        }
        for tool, name in tools.items():
            named(tool, name).setToolTip(tooltip(name))
        self.tools = holding(row(STRETCH, *tools, spacing=4))
        self._hint = one_line("muted")
        self.setLayout(stack(view, self._hint, spacing=4))

        for keys in (QKeySequence.StandardKey.Delete, Qt.Key.Key_Backspace):
            clearing = QShortcut(keys, view, lambda: self._edits.fill("", self._selected()))
            clearing.setContext(Qt.ShortcutContext.WidgetShortcut)
        for key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):  # F2 renames the column
            QShortcut(key, view, self._edit).setContext(Qt.ShortcutContext.WidgetShortcut)
        view.itemDelegate().closeEditor.connect(self._go_down)
        view.doubleClicked.connect(self._offer_kinds)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(lambda spot: self._offer_kinds(view.indexAt(spot)))
        self._model.typed.connect(self._type)
        self._model.modelReset.connect(self._fit_columns)
        self._model.restyled.connect(self._repaint)
        view.selectionModel().currentRowChanged.connect(self._pass_current)
        document.selection_changed.connect(self._show_current)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._show_current()

    def finish_typing(self) -> None:
        """Take what is being typed. A click in the toolbar does not, as it moves no focus."""
        if field := self.view.indexWidget(self.view.currentIndex()):
            field.clearFocus()

    def copy(self) -> None:
        areas = list(self._selected())
        if areas in ([], [(range(self._model.rowCount()), FACTS)]):
            self._edits.copy_all()
        else:
            self._edits.copy(areas)

    def paste(self) -> None:
        if not (text := QGuiApplication.clipboard().text()):
            self._document.report(NO_CELLS)
            return
        corner = range(self._document.current, self._document.current + 1), FACTS[:1]
        self._edits.paste(text, list(self._selected()) or [corner])

    def _selected(self) -> Iterator[Area]:
        for span in self.view.selectionModel().selection().toList():
            yield range(span.top(), span.bottom() + 1), FACTS[span.left() : span.right() + 1]

    def _edit(self) -> None:
        if (index := self.view.currentIndex()).flags() & Qt.ItemFlag.ItemIsEditable:
            self.view.edit(index)
        else:
            self._offer_kinds(index)

    def _offer_kinds(self, index: QModelIndex) -> None:
        plan, position = self._document.plan, index.row()
        if not index.isValid() or FACTS[index.column()] is not Fact.KIND:
            return
        if plan.use or plan[position].is_rank:
            return
        kinds = [(kind.id, kind.label, kind.id) for kind in Kind] + [
            (TARGET, TO_PREDICT, "predict")
        ]
        if plan[position].score:
            kinds = [(how, title, "score") for how, title in SCORES.items() if how != "rank"]
        self.menu.clear()
        for text, title, icon in kinds:
            choose = partial(self._type, position, Fact.KIND, text)
            self.menu.addAction(named_icon(icon), tr(title), choose)
        self.menu.popup(self.view.viewport().mapToGlobal(self.view.visualRect(index).bottomLeft()))

    def _go_down(self, _: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """After Enter, as a spreadsheet does. A selection of several cells stays."""
        index = self.view.currentIndex()
        below = index.siblingAtRow(index.row() + 1)
        is_alone = [(len(rows), len(facts)) for rows, facts in self._selected()] == [(1, 1)]
        if hint == hint.SubmitModelCache and is_alone and below.isValid():
            self.view.setCurrentIndex(below)

    def _type(self, position: int, fact: Fact, text: str) -> None:
        """What is typed in a selected cell is for the others that are selected under its fact."""
        areas = [(rows, (fact,)) for rows, facts in self._selected() if fact in facts]
        is_among = any(position in rows for rows, _ in areas)
        self._edits.fill(text, areas if is_among else [(range(position, position + 1), (fact,))])

    def _pass_current(self, index: QModelIndex) -> None:
        if index.isValid() and self.view.hasFocus():
            self._document.move_to(index.row())

    def _show_current(self) -> None:
        current, position = self.view.currentIndex(), self._document.current
        if self.isVisible() and current.row() != position:
            index = self._model.index(position, max(current.column(), 0))
            select = QItemSelectionModel.SelectionFlag.ClearAndSelect
            self.view.selectionModel().setCurrentIndex(index, select)

    def _repaint(self) -> None:
        is_free = self._document.plan.use is None
        for tool in (self._open, self._paste):
            tool.setEnabled(is_free)
        self._hint.setText(tr(_HINT if is_free else _LOCKED))
        for part in (self.view, self.view.verticalHeader()):
            part.viewport().update()

    def _fit_columns(self) -> None:
        measure = self.fontMetrics().horizontalAdvance
        for column, fact in enumerate(FACTS):
            widest = max(measure(tr(fact.label)), measure("0" * _DIGITS.get(fact, 0)))
            self.view.setColumnWidth(column, widest + _PADDING)
        names = (column.name for column in self._document.plan.columns[:_NAMES_MEASURED])
        widest = max(map(measure, ("0" * _DIGITS[Fact.PART_OF], *names)))
        self.view.verticalHeader().setFixedWidth(min(widest + _PADDING, _WIDEST_NAME))
        self._repaint()
