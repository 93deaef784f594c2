"""The editors of the sheet's cells."""

from PySide6.QtCore import QAbstractItemModel, QStringListModel, Qt, QTimer
from PySide6.QtWidgets import (
    QComboBox,
    QCompleter,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from core.plan.score import SCORES
from core.plan.sheet.sheet import TARGET, Fact
from core.table.kinds import Kind
from gui.kit.kinds import named_icon
from gui.kit.tables import Index
from gui.kit.widgets import chooser, named, with_look
from gui.language.translate import tr
from gui.panels.sheet.model import FACTS, TO_PREDICT
from gui.state.document import Document


class SheetDelegate(QStyledItemDelegate):
    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self._document = document

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        fact, plan = FACTS[index.column()], self._document.plan
        if fact is Fact.KIND:
            return self._kinds(parent, is_score=plan[index.row()].score is not None)
        field = with_look(named(QLineEdit(parent), tr(fact.label)), "cell")
        if fact in (Fact.PER, Fact.PART_OF):
            names = plan.names[: plan.width] if fact is Fact.PER else plan.names[plan.width :]
            completer = QCompleter(QStringListModel(names, field), field)
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            field.setCompleter(completer)
        return field

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if isinstance(editor, QComboBox):
            editor.setCurrentIndex(editor.findData(index.data(Qt.ItemDataRole.EditRole)))
        else:
            super().setEditorData(editor, index)

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        """Leaving a cell as it was must not copy it to the other selected ones."""
        if isinstance(editor, QLineEdit) and (
            editor.isModified() or editor.text() != index.data(Qt.ItemDataRole.EditRole)
        ):
            model.setData(index, editor.text())
        elif isinstance(editor, QComboBox) and (chosen := editor.property("chosen")):
            editor.setProperty("chosen", None)
            model.setData(index, chosen)

    def _kinds(self, parent: QWidget, *, is_score: bool) -> QComboBox:
        box = chooser(tr(Fact.KIND.label))
        box.setParent(parent)
        if is_score:
            for how, title in SCORES.items():
                if how != "rank":
                    box.addItem(tr(title), how)
        else:
            for kind in Kind:
                box.addItem(named_icon(kind.id), tr(kind.label), kind.id)
            box.addItem(named_icon("predict"), tr(TO_PREDICT), TARGET)
        box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 2 * box.iconSize().width())

        def choose() -> None:
            box.setProperty("chosen", box.currentData())
            self.commitData.emit(box)
            self.closeEditor.emit(box)

        box.activated.connect(choose)
        QTimer.singleShot(0, box, box.showPopup)
        return box
