"""The field in which a cell of the sheet is typed."""

from PySide6.QtCore import QAbstractItemModel, QStringListModel, Qt
from PySide6.QtWidgets import (
    QCompleter,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from core.plan.sheet.sheet import Fact
from gui.kit.tables import Index
from gui.kit.widgets import named, with_look
from gui.language.translate import tr
from gui.panels.sheet.model import FACTS
from gui.state.document import Document


class SheetDelegate(QStyledItemDelegate):
    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self._document = document

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        fact, plan = FACTS[index.column()], self._document.plan
        field = with_look(named(QLineEdit(parent), tr(fact.label)), "cell")
        if fact in (Fact.PER, Fact.PART_OF):
            names = plan.names[: plan.width] if fact is Fact.PER else plan.names[plan.width :]
            completer = QCompleter(QStringListModel(names, field), field)
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            field.setCompleter(completer)
        return field

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        """Leaving a cell as it was must not copy it to the other selected ones."""
        assert isinstance(editor, QLineEdit)
        if editor.isModified() or editor.text() != index.data(Qt.ItemDataRole.EditRole):
            model.setData(index, editor.text())
