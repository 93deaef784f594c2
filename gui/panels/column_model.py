"""The plan's columns as rows: a tick and a name, then the method or why there is none."""

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor

from core.messages import Message
from core.plan import ColumnPlan
from core.roles import Role
from gui import theme
from gui.document import Document
from gui.notices import severity_icon
from gui.tables import ROOT, Index, on_one_line
from gui.widgets import tooltip

NAME, METHOD = range(2)
_Role = Qt.ItemDataRole


class ColumnModel(QAbstractTableModel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        document.plan_changed.connect(self._refresh)
        document.preview_changed.connect(self._refresh)

    def reset(self) -> None:
        self.beginResetModel()
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._document.plan.columns)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else 2

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        if index.column() == NAME and self._document.plan.can_tick(index.row()):
            flags |= Qt.ItemFlag.ItemIsUserCheckable
        return flags

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        column, is_name = self._document.plan[index.row()], index.column() == NAME
        plan = self._document.plan
        match role:
            case _Role.DisplayRole:
                return on_one_line(column.name) if is_name else _status(column, plan.backwards)
            case _Role.CheckStateRole if is_name and plan.can_tick(index.row()):
                return Qt.CheckState.Checked if column.ticked else Qt.CheckState.Unchecked
            case _Role.DecorationRole if is_name and not plan.can_tick(index.row()):
                return QColor(Qt.GlobalColor.transparent)  # keeps the name in line with the others
            case _Role.DecorationRole if not is_name and (notices := self._notices(index)):
                return severity_icon(max(notice.severity for notice in notices))
            case _Role.ForegroundRole if not column.ticked:
                return QColor(theme.colours().muted)
            case _Role.ForegroundRole if not is_name:
                return QColor(theme.colours().after)
            case _Role.ToolTipRole:
                reason = [] if column.role is Role.MEASUREMENT else [column.role.reason]
                return tooltip("\n".join([column.name, *reason, *map(str, self._notices(index))]))
        return None

    def setData(self, index: Index, value: object, role: int = _Role.EditRole) -> bool:
        """Tick a column, and with it the others that are selected too."""
        if role != _Role.CheckStateRole:
            return False
        ticked, selected = Qt.CheckState(value) == Qt.CheckState.Checked, self._document.selected
        positions = selected if index.row() in selected else [index.row()]
        self._document.edit(
            "tick" if ticked else "untick", positions, lambda c: c.with_tick(ticked)
        )
        return True

    def _notices(self, index: Index) -> tuple[Message, ...]:
        shown = self._document.preview.columns.get(index.row())
        return shown.notices if shown else ()

    def _refresh(self) -> None:
        self.dataChanged.emit(self.index(0, NAME), self.index(self.rowCount() - 1, METHOD))


def _status(column: ColumnPlan, backwards: bool) -> str:
    if backwards and column.can_be_scaled:
        return "undone" if column.ticked else "as it is"
    if column.ticked:
        count = len(column.steps)
        return column.steps[0].method.short_label if count == 1 else f"{count} steps"
    return "not scaled" if column.role is Role.MEASUREMENT else column.role.label
